//! LaTeX in ASCII, which a paper can `\input` with no package, and which also compiles alone.

use super::Sheet;

/// LaTeX makes `\@nodocument` mean `\relax` once a document has begun.
const OPENING: &str = r"% \input this file, or compile it as it is.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\bincurvebegin{}\def\bincurveend{}
\else
  \def\bincurvebegin{\documentclass{article}\usepackage[a3paper,landscape,margin=1cm]{geometry}\begin{document}}
  \def\bincurveend{\end{document}}
\fi
\bincurvebegin
";

/// A `tabular` cannot cross pages, so a long one is cut into several.
const ROWS_TO_A_PAGE: usize = 48;

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        escaped += &match c {
            '#' | '%' | '&' | '_' => format!(r"\{c}"),
            '$' | '{' | '}' => format!(r"$\{c}$"),
            '<' | '>' | '|' => format!("${c}$"),
            // After `\\` these would be its options. The rest form ligatures.
            '[' | ']' | '*' | '`' => format!("{{{c}}}"),
            '-' if escaped.ends_with('-') => "{}-".into(),
            '^' | '~' => format!(r"\{c}{{}}"),
            '"' => r#"\texttt{"}"#.into(),
            '\\' => r"$\backslash$".into(),
            ' '..='~' => c.into(),
            _ => symbol(c).map_or_else(|| format!("{{[}}U+{:04X}]", u32::from(c)), String::from),
        };
    }
    escaped
}

/// The lab's own symbols. No font that every LaTeX has covers the rest of Unicode.
fn symbol(c: char) -> Option<&'static str> {
    Some(match c {
        '§' => r"$\S$",
        'µ' => r"$\mu$",
        'λ' => r"$\lambda$",
        'τ' => r"$\tau$",
        'ω' => r"$\omega$",
        '·' => r"$\cdot$",
        '−' => "$-$",
        '–' => "--",
        '′' => "$'$",
        '⁻' => "$^-$",
        '¹' => "$^1$",
        '²' => "$^2$",
        'ä' => r#"\"a"#,
        'ó' => r"\'o",
        _ => return None,
    })
}

fn tabular(sheet: &Sheet, rows: &[Vec<String>]) -> String {
    let lines = |lines: &[Vec<String>]| -> String {
        let cells = |line: &Vec<String>| line.iter().map(|cell| escape(cell)).collect::<Vec<_>>();
        lines
            .iter()
            .map(|line| cells(line).join(" & ") + " \\\\\n")
            .collect()
    };
    let alignment = |i| if sheet.worded.contains(&i) { 'l' } else { 'r' };
    format!(
        "\\noindent\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\\par\\medskip\n",
        (0..sheet.lines[0].len()).map(alignment).collect::<String>(),
        lines(&sheet.lines[..sheet.heads]),
        lines(rows),
    )
}

pub(crate) fn latex(sheets: impl IntoIterator<Item = Sheet>) -> String {
    let mut text = String::from(OPENING);
    for sheet in sheets {
        text += &format!(
            "{{\\footnotesize\n\\noindent\\textbf{{{}}}\\par\\nobreak\\medskip\n",
            escape(&sheet.title)
        );
        for rows in sheet.lines[sheet.heads..].chunks(ROWS_TO_A_PAGE) {
            text += &tabular(&sheet, rows);
        }
        for note in &sheet.notes {
            text += &format!("\\noindent {}\\par\n", escape(note));
        }
        text += "}\\bigskip\n";
    }
    text + "\\bincurveend\n"
}
