//! A comparison as a chart: for each kind of method, a panel of bars or of lines against the window.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Area, Drawn, Plotted, WIDTH, text};
use super::layout::MARK_NOTE;
use super::sweep;
use super::{Comparison, ComparisonRow, LibraryTime};
use crate::base::error::{Error, Result};
use crate::base::method::Kind;
use crate::base::render::NOISY_NOTE;
use crate::base::value::duration;

const HEADER: u32 = 124;
const BAR: u32 = 19;
/// What a panel needs besides its bars: the caption and the axis.
const FRAME: u32 = 84;

const PANELS: [(Kind, &str, RGBColor); 3] = [
    (
        Kind::Mul,
        "Point multiplication, kP",
        RGBColor(0x2b, 0x6c, 0xb0),
    ),
    (
        Kind::DoubleMul,
        "Double multiplication, kP + lQ",
        RGBColor(0x2f, 0x85, 0x5a),
    ),
    (Kind::Field, "Field operations", RGBColor(0xc0, 0x6a, 0x1c)),
];

const LIBRARY: RGBColor = RGBColor(0xc5, 0x30, 0x30);

/// The values span decades, so the axis is logarithmic and each bar states its value.
fn panel(
    area: &Area<'_>,
    caption: &str,
    (colour, plotted): (RGBColor, Plotted),
    rows: &[&ComparisonRow],
    library: Option<&LibraryTime>,
) -> Drawn {
    let decade = |value: f64| value.max(1.0).log10();
    let values = rows
        .iter()
        .map(|row| plotted.of(row))
        .chain(library.map(|library| library.timing.ns_per_op));
    let (least, to) = values
        .map(decade)
        .fold((f64::INFINITY, 0f64), |(least, most), d| {
            (least.min(d), most.max(d))
        });
    let from = (least - 0.1).floor();
    let (left, right, top) = (250, WIDTH as i32 - 90, 40);
    let bottom = top + (BAR * rows.len() as u32) as i32;
    let x = |decade: f64| left + (f64::from(right - left) * (decade - from) / (to - from)) as i32;
    area.draw_text(caption, &text(19, HPos::Left), (20, 20))?;
    let steps: &[f64] = if to - from > 2.5 {
        &[1.0]
    } else {
        &[1.0, 2.0, 5.0]
    };
    let ticks = (from as i32..=to as i32)
        .flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)));
    for tick in ticks.filter(|tick| tick.log10() <= to) {
        let x = x(tick.log10());
        area.draw(&PathElement::new(
            [(x, top - 4), (x, bottom + 4)],
            BLACK.mix(0.12),
        ))?;
        area.draw_text(
            &plotted.show(tick),
            &text(14, HPos::Center),
            (x, bottom + 16),
        )?;
    }
    for (row, y) in rows
        .iter()
        .zip((top + BAR as i32 / 2..).step_by(BAR as usize))
    {
        let window = row
            .window
            .map(|window| format!(" ({window})"))
            .unwrap_or_default();
        let end = x(decade(plotted.of(row)));
        area.draw_text(
            &format!("{}{window}{}", row.method, row.mark()),
            &text(15, HPos::Right),
            (left - 8, y),
        )?;
        area.draw(&Rectangle::new(
            [(left, y - 6), (end, y + 6)],
            colour.filled(),
        ))?;
        area.draw_text(
            &plotted.show(plotted.of(row)),
            &text(15, HPos::Left),
            (end + 6, y),
        )?;
    }
    if let Some(LibraryTime { backend, timing }) = library {
        let x = x(decade(timing.ns_per_op));
        area.draw(&PathElement::new(
            [(x, top - 10), (x, bottom + 4)],
            LIBRARY.stroke_width(2),
        ))?;
        let label = format!(
            "Red line: the library in constant time, {} on {backend}",
            duration(timing.ns_per_op)
        );
        area.draw_text(
            &label,
            &text(15, HPos::Right).color(&LIBRARY),
            (WIDTH as i32 - 20, 20),
        )?;
    }
    Ok(())
}

impl Comparison {
    /// The times as a chart in SVG.
    pub fn to_svg(&self) -> String {
        self.draw(Plotted::Time)
    }

    /// A chart in SVG. A sweep of windows is drawn as lines against the window, and anything else
    /// as bars.
    pub fn plot(&self, plotted: Plotted) -> Result<String> {
        if plotted == Plotted::Cost && self.weights.is_none() {
            return Err(Error::invalid("value to plot", "a cost needs weights"));
        }
        Ok(self.draw(plotted))
    }

    fn draw(&self, plotted: Plotted) -> String {
        let panels = PANELS.map(|(kind, caption, colour)| {
            let mut rows: Vec<_> = self.rows.iter().filter(|row| row.kind == kind).collect();
            rows.sort_by(|a, b| plotted.of(a).total_cmp(&plotted.of(b)));
            let height = if rows.is_empty() {
                0
            } else if let Some(height) = sweep::height(&rows) {
                height
            } else {
                FRAME + BAR * rows.len() as u32
            };
            (
                caption,
                colour,
                rows,
                self.library
                    .as_ref()
                    .filter(|_| kind == Kind::Mul && plotted == Plotted::Time),
                height,
            )
        });
        let height = HEADER + panels.iter().map(|(.., height)| height).sum::<u32>();
        let mut svg = String::new();
        let mut draw = || -> Drawn {
            let root = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
            root.fill(&WHITE)?;
            root.draw_text(
                &format!("{} of each method on {}", plotted.name(), self.curve),
                &text(25, HPos::Left),
                (20, 24),
            )?;
            let subtitle = "Less is better. Bars are on a logarithmic scale, with the window or other parameter in brackets.";
            let arithmetic = self
                .arithmetic
                .as_ref()
                .map(|words| format!("Arithmetic: {words}."));
            let marked = self.rows.iter().any(|row| row.untimed.is_some());
            let lines = [
                Some(subtitle),
                arithmetic.as_deref(),
                marked.then_some(MARK_NOTE),
                self.rows
                    .iter()
                    .any(|row| row.timing.noisy)
                    .then_some(NOISY_NOTE),
            ];
            for (line, y) in lines.into_iter().flatten().zip((50..).step_by(20)) {
                root.draw_text(line, &text(15, HPos::Left), (20, y))?;
            }
            let mut rest = root.split_vertically(HEADER).1;
            for (caption, colour, rows, library, height) in
                panels.iter().filter(|(.., height)| *height > 0)
            {
                if sweep::height(rows).is_some() {
                    sweep::panel(&rest, caption, plotted, rows, *library)?;
                } else {
                    panel(&rest, caption, (*colour, plotted), rows, *library)?;
                }
                rest = rest.split_vertically(*height).1;
            }
            root.present()
        };
        draw().expect("drawing into a string cannot fail");
        svg
    }
}
