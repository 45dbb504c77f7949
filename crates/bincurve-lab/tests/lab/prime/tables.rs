use std::time::Duration;

use bincurve_lab::{Curve, Origin, Stopwatch, Table, Value};

fn measure(name: &str) -> Table {
    bincurve_lab::table(name, &mut Stopwatch::new(Duration::ZERO)).unwrap()
}

#[test]
fn lim_1_holds_but_for_its_two_misprints() {
    let table = measure("lim-1");
    let without_additions = |value: &Value| {
        value
            .to_string()
            .rsplit_once(" + ")
            .map(|(head, _)| head.to_owned())
    };
    assert_eq!(table.rows.len(), 11);
    for row in &table.rows {
        let expected = match row.label.as_str() {
            "random a, projective doubling" => Some("4M + 6S".into()),
            "random a, mixed addition" => Some("8M + 3S".into()),
            "random a, 4 repeated doublings" => Some("16M + 18S".into()),
            _ => without_additions(&row.values[0]),
        };
        assert_eq!(without_additions(&row.values[1]), expected, "{}", row.label);
    }
}

#[test]
fn lim_6_is_near_its_formulas() {
    let table = measure("lim-6");
    assert!(
        table
            .rows
            .iter()
            .any(|row| row.label == "n = 13, IM, binomial" && row.text[..2] == ["487", "213"])
    );
    for row in &table.rows {
        let figure = |column: usize| row.values[column].number().unwrap();
        let misprint = f64::from(row.label.ends_with("IP"));
        assert_eq!(
            figure(5),
            figure(2) - misprint,
            "inversions of {}",
            row.label
        );
        if row.label.ends_with("binomial") {
            assert_eq!(
                [figure(3), figure(4)],
                [figure(0), figure(1)],
                "{}",
                row.label
            );
        } else if row.label.ends_with("IM") {
            assert_eq!(
                [figure(3) + 2.0, figure(4) + 1.0],
                [figure(0), figure(1)],
                "{}",
                row.label
            );
        }
        // The paper allows for more products in each Frobenius map than the n − 1 that it takes.
        let slack = if row.label.ends_with("BP") {
            figure(0) / 8.0
        } else {
            3.0
        };
        assert!(
            (figure(3) - figure(0)).abs() <= slack,
            "multiplications of {}",
            row.label
        );
    }
}

#[test]
fn timed_tables_have_a_measurement_in_every_row() {
    for (name, rows) in [
        ("fong-3", 9),
        ("lim-7", 8),
        ("lim-9", 11),
        ("lim-11", 11),
        ("lim-13", 3),
        ("lim-exponentiation", 6),
    ] {
        let table = measure(name);
        assert_eq!(table.rows.len(), rows, "{name}");
        assert_eq!(table.columns.last().unwrap().origin, Origin::Measured);
        for row in table
            .rows
            .iter()
            .filter(|row| cfg!(target_arch = "x86_64") || !row.label.contains("SSE2"))
        {
            assert!(
                row.values.last().unwrap().number().is_some(),
                "{name}: {}",
                row.label
            );
        }
    }
}

#[test]
fn a_comparison_covers_point_and_field_methods() {
    let curve = Curve::named("oef-57-3").unwrap();
    let comparison = curve.compare(&mut Stopwatch::new(Duration::ZERO)).unwrap();
    assert_eq!(comparison.rows.len(), curve.methods().len());
    let row = |name| {
        comparison
            .rows
            .iter()
            .find(|row| row.method == name)
            .unwrap()
    };
    assert_eq!(
        row("oef-inv-cubic").counts.get("subfield_multiplications"),
        12.0
    );
    // Equation (1) at l = 171 and w = 4, and the last conversion.
    let counts = &row("oef-window").counts;
    assert_eq!(counts.inversions, 5.0);
    assert!(
        (counts.multiplications / 930.0 - 1.0).abs() < 0.03,
        "{counts:?}"
    );
    assert!((counts.squarings / 767.5 - 1.0).abs() < 0.03, "{counts:?}");
}

#[test]
fn the_break_even_ratios_and_costs_follow_from_the_counts() {
    let table = measure("lim-break-even");
    let figure = |row: usize, column: usize| table.rows[row].values[column].number().unwrap();
    // The third is that of equation (1). The paper prints 4.4.
    for (row, ratio) in [3.6, 7.6, 4.2].into_iter().enumerate() {
        assert!((figure(row, 3) - ratio).abs() < 0.05, "{table}");
    }
    assert_eq!([figure(3, 4), figure(4, 4)], [4.0 + 1.0, 1.0]);
    assert!(
        [3, 4]
            .iter()
            .all(|&row| (1.0..1.025).contains(&(figure(row, 5) / figure(row, 2)))),
        "{table}"
    );
}
