//! LaTeX in ASCII, which a paper can `\input` with no package, and which also compiles alone.

use super::Sheet;

/// LaTeX makes `\@nodocument` mean `\relax` once a document has begun.
const OPENING: &str = r"% \input this file, or compile it as it is.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\bincurvebegin{}\def\bincurveend{}
\else
  \def\bincurvebegin{\documentclass{article}\begin{document}}
  \def\bincurveend{\end{document}}
\fi
\bincurvebegin
";

/// Widths in points, in `\footnotesize` of a 10-point document: the text of a plain article, the room
/// between two columns, and the most for a cell on one line.
const PAGE: f64 = 340.0;
const GAP: f64 = 6.0;
const WIDEST: f64 = 115.0;

/// A `tabular` cannot cross pages, so a long one is cut into several.
const LINES_TO_A_PAGE: usize = 40;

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

/// A little more than the text's width in Computer Modern.
fn width(text: &str) -> f64 {
    let of = |c: char| match c {
        'i' | 'l' | 'j' | 'f' | 't' | 'r' | 's' | 'I' | ' ' | '.' | ',' | ':' | '-' | '(' | ')' => {
            3.4
        }
        'm' | 'w' | 'M' | 'W' => 8.0,
        '0'..='9' => 4.3,
        'a'..='z' => 4.8,
        ' '..='~' => 7.0,
        _ if symbol(c).is_some() => 7.0,
        _ => 45.0,
    };
    text.chars().map(of).sum()
}

/// Heads may break between words, and so may long cells.
fn column_width(sheet: &Sheet, column: usize) -> f64 {
    let needed = |(i, line): (usize, &Vec<String>)| {
        let longest_word = line[column].split(' ').map(width).fold(0.0, f64::max);
        if i < sheet.heads {
            longest_word
        } else {
            width(&line[column]).min(WIDEST).max(longest_word)
        }
    };
    sheet
        .lines
        .iter()
        .enumerate()
        .map(needed)
        .fold(0.0, f64::max)
        .ceil()
}

/// Some of the columns, each with its width, for some of the rows.
fn tabular(sheet: &Sheet, columns: &[(usize, f64)], rows: &[Vec<String>]) -> String {
    let lines = |lines: &[Vec<String>], position: char| -> String {
        let cell = |text: &str, &(i, room): &(usize, f64)| {
            let side = if sheet.worded.contains(&i) {
                "right"
            } else {
                "left"
            };
            match escape(text) {
                escaped if width(text) <= room => escaped,
                escaped => format!(
                    r"\parbox[{position}]{{{room}pt}}{{\ragged{side}\strut {escaped}\strut}}"
                ),
            }
        };
        let cells = |line: &Vec<String>| {
            columns
                .iter()
                .map(|column| cell(&line[column.0], column))
                .collect::<Vec<_>>()
        };
        lines
            .iter()
            .map(|line| cells(line).join(" & ") + " \\\\\n")
            .collect()
    };
    let alignment = |(i, _): &(usize, f64)| if sheet.worded.contains(i) { 'l' } else { 'r' };
    format!(
        "\\noindent\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\\par\\medskip\n",
        columns.iter().map(alignment).collect::<String>(),
        lines(&sheet.lines[..sheet.heads], 'b'),
        lines(rows, 't'),
    )
}

/// The sheet in pieces that each fit a page. Every piece repeats the columns that name a row.
fn pieces(sheet: &Sheet) -> Vec<String> {
    let columns: Vec<_> = (0..sheet.lines[0].len())
        .map(|i| (i, column_width(sheet, i)))
        .collect();
    let (keys, others) = columns.split_at(sheet.keys);
    let mut groups = vec![keys.to_vec()];
    for &column in others {
        let last = groups.len() - 1;
        let total: f64 = groups[last]
            .iter()
            .chain([&column])
            .map(|(_, room)| room + GAP)
            .sum();
        if total > PAGE && groups[last].len() > keys.len() {
            groups.push([keys, &[column]].concat());
        } else {
            groups[last].push(column);
        }
    }
    let mut pieces = vec![];
    for group in &groups {
        let height = |line: &Vec<String>| {
            let lines = group
                .iter()
                .map(|&(i, room)| (width(&line[i]) / room.max(1.0)).ceil() as usize);
            lines.max().unwrap_or(1)
        };
        let mut used = 0;
        let same_page = |line: &Vec<String>, _: &Vec<String>| {
            used += height(line);
            used < LINES_TO_A_PAGE || std::mem::take(&mut used) == 0
        };
        pieces.extend(
            sheet.lines[sheet.heads..]
                .chunk_by(same_page)
                .map(|rows| tabular(sheet, group, rows)),
        );
    }
    pieces
}

/// Each sheet is a numbered table with a caption. None floats, so any number can follow each other.
pub(crate) fn latex(sheets: impl IntoIterator<Item = Sheet>) -> String {
    let mut text = String::from(OPENING);
    for sheet in sheets {
        let mut pieces = pieces(&sheet).into_iter();
        text += &format!(
            "{{\\par\\footnotesize\\sloppy\\tabcolsep=3pt\\expandafter\\def\\csname @captype\\endcsname{{table}}\n\
             \\noindent\\begin{{minipage}}{{\\linewidth}}\\sloppy\n\\caption{{{}}}\\smallskip\n{}\\end{{minipage}}\\par\\medskip\n",
            escape(&sheet.title),
            pieces.next().unwrap_or_default(),
        );
        text.extend(pieces);
        text += &format!(
            "\\noindent {}\\par}}\\bigskip\n",
            escape(&sheet.notes.join(" "))
        );
    }
    text + "\\bincurveend\n"
}
