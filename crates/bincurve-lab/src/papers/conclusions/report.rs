//! The verdicts, and their forms as text, Markdown and HTML.

use std::fmt::{self, Write};

use serde::Serialize;

use super::work::Figure;
use crate::base::render::Sheet;
use crate::base::value::{Value, duration};

/// Whether a claim holds on this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The ratio is on the paper's side of the bound.
    Holds,
    /// It is so near the bound that other code or another run could move it across.
    Level,
    /// It is on the other side.
    Fails,
    /// The machine was too busy, had too little time, or cannot run one of the methods.
    Unjudged,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Holds => "holds",
            Self::Level => "level",
            Self::Fails => "fails",
            Self::Unjudged => "unjudged",
        })
    }
}

/// One claim of a paper, measured.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Conclusion {
    /// The first author, and a word or two.
    pub name: &'static str,
    /// The paper.
    pub paper: &'static str,
    /// What it claims.
    pub claim: &'static str,
    /// Whether that holds here.
    pub verdict: Verdict,
    /// The first figure over the second.
    pub ratio: Option<f64>,
    /// How the claim has the ratio compare with `bound`: `≥`, `≤` or `=`.
    pub relation: &'static str,
    /// See `relation`.
    pub bound: f64,
    /// How near the ratio may come to its bound, as a fraction, before it is level.
    pub margin: f64,
    /// The two figures, or none if this CPU cannot run a method.
    pub figures: Vec<Figure>,
    /// The [`table`](crate::table) with more of the same.
    pub table: &'static str,
}

/// Every headline claim of the papers, measured on this machine.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Conclusions {
    /// The code behind the times on binary curves, in words.
    pub arithmetic: String,
    /// The claims, paper by paper.
    pub conclusions: Vec<Conclusion>,
}

impl Figure {
    fn amount(&self) -> String {
        let amount = match self.unit {
            "ns" => duration(self.value),
            unit => format!("{} {unit}", Value::from(self.value))
                .trim_end()
                .into(),
        };
        let spread = self
            .spread
            .map(|spread| format!(", spread {:.0}%", 100.0 * spread));
        amount + &spread.unwrap_or_default() + if self.noisy { ", noisy" } else { "" }
    }
}

impl Conclusion {
    fn shown_ratio(&self) -> String {
        self.ratio.map_or("-".into(), |ratio| format!("{ratio:.2}"))
    }

    fn needs(&self) -> String {
        format!(
            "{} {:.2} ± {:.0}%",
            self.relation,
            self.bound,
            100.0 * self.margin
        )
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

const PAGE: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Which conclusions hold on this machine</title>
<style>
:root { color-scheme: light dark; }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
section { border-top: 1px solid #8884; padding: .6rem 0; }
h3 { font-size: 1rem; margin: 0; }
section p { font-size: .85rem; margin: .3rem 0; }
b { color: #fff; background: #666; border-radius: .25rem; padding: .1rem .45rem; margin-right: .5rem; }
.holds b { background: #276749; } .fails b { background: #b02a2a; } .level b { background: #8a5a00; }
svg { display: block; width: 100%; } rect { fill: #4a86c5; }
</style>
<h1>Which conclusions hold on this machine</h1>
"#;

impl Conclusions {
    fn notes(&self) -> Vec<String> {
        vec![
            "The ratio is the first figure over the second. A time is the best round's, of the fastest method tried.".into(),
            "A ratio within the margin of its bound is level. A claim is unjudged if its times stayed noisy, or had under 5 rounds.".into(),
            format!("Arithmetic on binary curves, unless a claim names the paper's: {}.", self.arithmetic),
        ]
    }

    fn papers(&self) -> impl Iterator<Item = &[Conclusion]> {
        self.conclusions.chunk_by(|a, b| a.paper == b.paper)
    }

    /// A table for each paper, in Markdown.
    pub fn to_markdown(&self) -> String {
        let table = |paper: &[Conclusion]| {
            let mut text = format!(
                "## {}\n\n| Claim | Verdict | Ratio | Needs | Of | Table |\n|---|---|--:|---|---|---|\n",
                paper[0].paper
            );
            for one in paper {
                let figure = |figure: &Figure| format!("{} ({})", figure.label, figure.amount());
                let figures: Vec<_> = one.figures.iter().map(figure).collect();
                let (ratio, needs, figures) =
                    (one.shown_ratio(), one.needs(), figures.join(" over "));
                _ = writeln!(
                    text,
                    "| {} | **{}** | {ratio} | {needs} | {figures} | `{}` |",
                    one.claim, one.verdict, one.table
                );
            }
            text
        };
        self.papers().map(table).collect::<Vec<_>>().join("\n")
    }

    /// One page that needs no other file, with a chart for each claim.
    pub fn to_html(&self) -> String {
        let mut page = format!("{PAGE}<p>{}</p>\n", escape(&self.notes().join(" ")));
        for paper in self.papers() {
            _ = writeln!(page, "<h2>{}</h2>", paper[0].paper);
            for one in paper {
                let Conclusion {
                    name,
                    verdict,
                    table,
                    ..
                } = one;
                _ = writeln!(
                    page,
                    r#"<section class="{verdict}" id="{name}"><h3><b>{verdict}</b>{}</h3>"#,
                    escape(one.claim)
                );
                let most = one
                    .figures
                    .iter()
                    .map(|figure| figure.value)
                    .fold(f64::MIN_POSITIVE, f64::max);
                for figure in &one.figures {
                    let (label, amount, percent) = (
                        escape(&figure.label),
                        figure.amount(),
                        100.0 * figure.value / most,
                    );
                    _ = writeln!(
                        page,
                        r#"<p>{label}: {amount}</p><svg height="10" aria-hidden="true"><rect width="{percent:.1}%" height="10"/></svg>"#
                    );
                }
                let (ratio, needs) = (one.shown_ratio(), one.needs());
                _ = writeln!(
                    page,
                    "<p>The ratio is {ratio}, and the claim needs {needs}. More in <code>bincurve lab table {table}</code>.</p></section>"
                );
            }
        }
        page + "</html>\n"
    }
}

impl fmt::Display for Conclusions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for paper in self.papers() {
            let mut lines = vec![];
            for one in paper {
                let claim = format!(
                    "{}: {}, needs {}",
                    one.claim,
                    one.shown_ratio(),
                    one.needs()
                );
                lines.push(vec![one.verdict.to_string(), claim]);
                let figure = |figure: &Figure| {
                    vec![
                        String::new(),
                        format!("  {}: {}", figure.label, figure.amount()),
                    ]
                };
                lines.extend(one.figures.iter().map(figure));
            }
            let sheet = Sheet {
                title: paper[0].paper.into(),
                heads: 0,
                keys: 1,
                lines,
                worded: vec![0, 1],
                notes: vec![],
            };
            writeln!(f, "{sheet}\n")?;
        }
        f.write_str(&self.notes().join("\n"))
    }
}
