//! The papers' counts. Times are only required to be there.

use std::time::Duration;

use bincurve_lab::{Origin, Stopwatch, Table};

fn table(name: &str) -> Table {
    bincurve_lab::table(name, &mut Stopwatch::new(Duration::ZERO)).unwrap()
}

/// Each row's label with its printed and its measured figure, where the paper prints one.
fn pairs(table: &Table, title: &str) -> Vec<(String, f64, f64)> {
    let column = |origin| {
        table
            .columns
            .iter()
            .position(|column| column.title == title && column.origin == origin)
            .unwrap()
    };
    let (printed, measured) = (column(Origin::Printed), column(Origin::Measured));
    let pair = |row: &bincurve_lab::Row| {
        Some((
            row.label.clone(),
            row.values[printed].number()?,
            row.values[measured].number().unwrap(),
        ))
    };
    table.rows.iter().filter_map(pair).collect()
}

#[track_caller]
fn assert_within(tolerance: f64, count: usize, pairs: &[(String, f64, f64)]) {
    assert_eq!(pairs.len(), count);
    for (label, printed, measured) in pairs {
        assert!(
            (measured / printed - 1.0).abs() <= tolerance,
            "{label}: {measured}, not {printed}"
        );
    }
}

#[test]
fn han_2_is_exact() {
    let table = table("han-2");
    assert_within(
        0.0,
        12,
        &["shift-and-add", "shift-saving", "saving %"]
            .map(|title| pairs(&table, title))
            .concat(),
    );
}

#[test]
fn fong_5_is_within_three_percent() {
    let table = table("fong-5");
    assert_within(
        0.03,
        8,
        &[pairs(&table, "affine"), pairs(&table, "projective")].concat(),
    );
}

#[test]
fn doche_1_is_within_three_percent() {
    let table = table("doche-1");
    assert_within(0.0, 21, &pairs(&table, "I"));
    for title in ["M", "S"] {
        let mut pairs = pairs(&table, title);
        pairs.retain(|(label, ..)| !label.contains("one-inversion"));
        assert_within(0.03, 15, &pairs);
    }
}

#[test]
fn every_row_of_the_other_tables_has_a_measured_figure() {
    let names = [
        "fong-4",
        "fong-6",
        "taverne-1",
        "taverne-2",
        "taverne-3",
        "taverne-4",
        "taverne-5",
        "han-3",
        "han-4",
    ];
    for table in names.map(table) {
        let first = table
            .columns
            .iter()
            .position(|column| column.origin == Origin::Measured)
            .unwrap();
        let has_vectors = Ok(())
            == bincurve_lab::Curve::named("K-163")
                .unwrap()
                .check(bincurve_lab::Method::named("mul-comb-vector").unwrap());
        for row in table
            .rows
            .iter()
            .filter(|row| has_vectors || !row.label.contains("López–Dahab mul"))
        {
            assert_eq!(row.values.len(), table.columns.len());
            assert_ne!(
                row.values[first],
                bincurve_lab::Value::Blank,
                "{}: {}",
                table.name,
                row.label
            );
        }
    }
}
