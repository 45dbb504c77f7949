//! A sweep of windows as lines against the window. A method that has none is a level line.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Area, Drawn, Plotted, WIDTH, text};
use super::{ComparisonRow, LibraryTime};

const TOP: i32 = 50;
const LEGEND: i32 = 19;

/// Each method's rows, by ascending window.
fn lines<'a>(rows: &[&'a ComparisonRow]) -> Vec<Vec<&'a ComparisonRow>> {
    let mut rows = rows.to_vec();
    rows.sort_by_key(|row| (row.method, row.window));
    rows.chunk_by(|a, b| a.method == b.method)
        .map(<[_]>::to_vec)
        .collect()
}

fn bottom(lines: usize) -> i32 {
    TOP + (LEGEND * (lines as i32 + 1)).max(320)
}

/// The height of the panel, if some method was run at several windows.
pub(super) fn height(rows: &[&ComparisonRow]) -> Option<u32> {
    let lines = lines(rows);
    (lines.len() < rows.len()).then(|| bottom(lines.len()) as u32 + 60)
}

pub(super) fn panel(
    area: &Area<'_>,
    caption: &str,
    plotted: Plotted,
    rows: &[&ComparisonRow],
    library: Option<&LibraryTime>,
) -> Drawn {
    let lines = lines(rows);
    let swept = lines.iter().filter(|line| line.len() > 1).flatten();
    let mut windows: Vec<u32> = swept.filter_map(|row| row.window).collect();
    windows.sort_unstable();
    windows.dedup();
    let (first, last) = (f64::from(windows[0]), f64::from(windows[windows.len() - 1]));
    let library = library.map(|library| library.timing.ns_per_op);
    let most = rows
        .iter()
        .map(|row| plotted.of(row))
        .chain(library)
        .fold(1.0, f64::max);
    let decade = 10f64.powf((most / 5.0).log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|step| most <= 6.0 * step)
        .unwrap_or(most);
    let (left, right, bottom, steps) = (
        100,
        WIDTH as i32 - 290,
        bottom(lines.len()),
        (most / step).ceil(),
    );
    let x = |window: u32| {
        left + (f64::from(right - left) * (f64::from(window) - first) / (last - first)) as i32
    };
    let y = |value: f64| bottom - (f64::from(bottom - TOP) * value / (steps * step)) as i32;

    area.draw_text(caption, &text(19, HPos::Left), (20, 20))?;
    for tick in (0..=steps as i32).map(|i| f64::from(i) * step) {
        area.draw(&PathElement::new(
            [(left - 4, y(tick)), (right, y(tick))],
            BLACK.mix(0.12),
        ))?;
        area.draw_text(
            &plotted.show(tick),
            &text(14, HPos::Right),
            (left - 10, y(tick)),
        )?;
    }
    for &window in &windows {
        area.draw_text(
            &window.to_string(),
            &text(14, HPos::Center),
            (x(window), bottom + 16),
        )?;
    }
    area.draw_text(
        "window w",
        &text(15, HPos::Center),
        ((left + right) / 2, bottom + 38),
    )?;

    let level = |value| vec![(left, y(value)), (right, y(value))];
    let series = lines.iter().map(|line| {
        let marked = line
            .iter()
            .max_by_key(|row| row.timing.noisy)
            .unwrap_or(&line[0]);
        let point = |row: &&ComparisonRow| (x(row.window.unwrap_or_default()), y(plotted.of(row)));
        let points = if line.len() > 1 {
            line.iter().map(point).collect()
        } else {
            level(plotted.of(line[0]))
        };
        (
            format!("{}{}", marked.method, marked.mark()),
            points,
            line.len() > 1,
        )
    });
    let library = library.map(|ns| ("the library in constant time".to_owned(), level(ns), false));
    for (i, (name, points, dotted)) in series.chain(library).enumerate() {
        // Steps of the golden angle keep neighbours in the legend apart.
        let (colour, at) = (
            HSLColor((0.58 + 0.382 * i as f64).fract(), 0.65, 0.4),
            TOP + LEGEND * i as i32,
        );
        for &point in points.iter().filter(|_| dotted) {
            area.draw(&Circle::new(point, 4, colour.filled()))?;
        }
        area.draw(&PathElement::new(points, colour.stroke_width(2)))?;
        area.draw(&PathElement::new(
            [(right + 24, at), (right + 48, at)],
            colour.stroke_width(3),
        ))?;
        area.draw_text(&name, &text(15, HPos::Left), (right + 56, at))?;
    }
    Ok(())
}
