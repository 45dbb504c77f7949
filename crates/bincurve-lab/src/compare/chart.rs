//! A comparison as a chart: a panel of bars for each kind of method, fastest first.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::layout::MARK_NOTE;
use super::{Comparison, ComparisonRow, LibraryTime};
use crate::clock::Timing;
use crate::registry::Kind;
use crate::table::Value;

const WIDTH: u32 = 900;
const HEADER: u32 = 104;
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

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn duration(ns: f64) -> String {
    let (scale, unit) = [(1e6, "ms"), (1e3, "µs")]
        .into_iter()
        .find(|(scale, _)| ns >= *scale)
        .unwrap_or((1.0, "ns"));
    format!("{} {unit}", Value::from(ns / scale))
}

fn text(size: u32, align: HPos) -> TextStyle<'static> {
    TextStyle::from(("sans-serif", size)).pos(Pos::new(align, VPos::Center))
}

/// The times span decades, so the axis is logarithmic and each bar states its value.
fn panel(
    area: &Area<'_>,
    caption: &str,
    colour: RGBColor,
    rows: &[&ComparisonRow],
    library: Option<&LibraryTime>,
) -> Drawn {
    let decade = |timing: &Timing| timing.ns_per_op.max(1.0).log10();
    let timings = rows
        .iter()
        .map(|row| &row.timing)
        .chain(library.map(|library| &library.timing));
    let (least, to) = timings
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
        area.draw_text(&duration(tick), &text(14, HPos::Center), (x, bottom + 16))?;
    }
    for (row, y) in rows
        .iter()
        .zip((top + BAR as i32 / 2..).step_by(BAR as usize))
    {
        let window = row
            .window
            .map(|window| format!(" ({window})"))
            .unwrap_or_default();
        let end = x(decade(&row.timing));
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
            &duration(row.timing.ns_per_op),
            &text(15, HPos::Left),
            (end + 6, y),
        )?;
    }
    if let Some(LibraryTime { backend, timing }) = library {
        let x = x(decade(timing));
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
    /// The times as a bar chart in SVG.
    pub fn to_svg(&self) -> String {
        let panels = PANELS.map(|(kind, caption, colour)| {
            let mut rows: Vec<_> = self.rows.iter().filter(|row| row.kind == kind).collect();
            rows.sort_by(|a, b| a.timing.ns_per_op.total_cmp(&b.timing.ns_per_op));
            let height = if rows.is_empty() {
                0
            } else {
                FRAME + BAR * rows.len() as u32
            };
            (
                caption,
                colour,
                rows,
                self.library.as_ref().filter(|_| kind == Kind::Mul),
                height,
            )
        });
        let height = HEADER + panels.iter().map(|(.., height)| height).sum::<u32>();
        let mut svg = String::new();
        let mut draw = || -> Drawn {
            let root = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
            root.fill(&WHITE)?;
            root.draw_text(
                &format!("Time of each method on {}", self.curve),
                &text(25, HPos::Left),
                (20, 24),
            )?;
            let subtitle = "Shorter is faster; the scale is logarithmic. The window or other parameter is in brackets.";
            let arithmetic = self
                .arithmetic
                .as_ref()
                .map(|words| format!("Arithmetic: {words}."));
            let marked = self.rows.iter().any(|row| row.untimed.is_some());
            let lines = [
                Some(subtitle),
                arithmetic.as_deref(),
                marked.then_some(MARK_NOTE),
            ];
            for (line, y) in lines.into_iter().flatten().zip((50..).step_by(20)) {
                root.draw_text(line, &text(15, HPos::Left), (20, y))?;
            }
            let mut rest = root.split_vertically(HEADER).1;
            for (caption, colour, rows, library, height) in
                panels.iter().filter(|(.., height)| *height > 0)
            {
                panel(&rest, caption, *colour, rows, *library)?;
                rest = rest.split_vertically(*height).1;
            }
            root.present()
        };
        draw().expect("drawing into a string cannot fail");
        svg
    }
}
