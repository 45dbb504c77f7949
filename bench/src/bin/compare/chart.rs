//! The NIST results as a bar chart.

use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Result;
use crate::curves::Row;

/// Colours that stay apart for colour-blind readers.
const SERIES: [(&str, RGBColor); 3] = [
    ("ECDH", RGBColor(0, 114, 178)),
    ("Sign", RGBColor(230, 159, 0)),
    ("Verify", RGBColor(0, 158, 115)),
];
const BAR: f64 = 0.27;

pub fn draw(path: &Path, rows: &[Row]) -> Result<()> {
    let area = SVGBackend::new(path, (900, 380)).into_drawing_area();
    area.fill(&WHITE)?;
    let top = rows.iter().flat_map(|row| row.1).fold(0.0, f64::max) * 1.25;
    let mut chart = ChartBuilder::on(&area)
        .caption("Times as fast as OpenSSL", ("sans-serif", 22))
        .margin(12)
        .x_label_area_size(28)
        .y_label_area_size(40)
        .build_cartesian_2d(-0.6..rows.len() as f64 - 0.4, 0.0..top)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .light_line_style(TRANSPARENT)
        .x_labels(rows.len() + 2)
        .x_label_formatter(&|x| {
            rows.get(x.round() as usize)
                .map_or("", |row| row.0)
                .to_owned()
        })
        .y_label_formatter(&|y| format!("{y:.0}"))
        .label_style(("sans-serif", 16))
        .draw()?;

    let above = TextStyle::from(("sans-serif", 13)).pos(Pos::new(HPos::Center, VPos::Bottom));
    for (i, (name, colour)) in SERIES.into_iter().enumerate() {
        let bars = || {
            (0..)
                .zip(rows)
                .map(|(x, row)| (f64::from(x) + BAR * (i as f64 - 1.0), row.1[i]))
        };
        chart
            .draw_series(bars().map(|(x, y)| {
                Rectangle::new([(x - BAR / 2.0, 0.0), (x + BAR / 2.0, y)], colour.filled())
            }))?
            .label(name)
            .legend(move |(x, y)| Rectangle::new([(x, y - 5), (x + 12, y + 5)], colour.filled()));
        chart.draw_series(
            bars().map(|(x, y)| Text::new(format!("{y:.0}"), (x, y + top / 100.0), &above)),
        )?;
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .background_style(WHITE)
        .label_font(("sans-serif", 16))
        .draw()?;
    Ok(area.present()?)
}
