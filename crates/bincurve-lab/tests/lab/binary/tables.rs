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
            (measured - printed).abs() <= tolerance * printed,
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
fn han_3_has_the_printed_additions_and_the_shifts_of_one_term() {
    let table = table("han-3");
    let mut additions = [pairs(&table, "Schroeppel"), pairs(&table, "Han")].concat();
    additions.retain(|(label, ..)| label.ends_with("additions"));
    assert_within(0.0, 8, &additions);
    // sw + p for z^6 and sw + u for 1, where p = 161 mod w and u = 167 mod w.
    for (row, w) in table.rows.iter().step_by(2).zip([8u32, 16, 32, 64]) {
        let whole = 167u32.div_ceil(w) * w;
        let expected = [2 * whole + 161 % w + 167 % w, whole + 161 % w];
        assert_eq!(row.text[2..4], expected.map(|count| count.to_string()));
    }
}

#[test]
fn fong_5_is_within_three_percent() {
    let table = table("fong-5");
    assert_within(
        0.03,
        8,
        &[pairs(&table, "affine"), pairs(&table, "projective")].concat(),
    );
    assert_within(0.0, 5, &pairs(&table, "storage"));
    assert_eq!(table.rows[3].text[1], "[3D + 6A] + 163H + 30A′");
    assert!(table.rows[3].text[7].starts_with("3D + "));
}

#[test]
fn fongs_break_even_ratios_solvers_and_divisions() {
    let ratios = pairs(&table("fong-break-even"), "I/M");
    // The paper's "roughly 11" is 11.6 by its own formulas.
    assert_within(0.08, 1, &ratios[..1]);
    assert_within(0.03, 2, &ratios[1..]);
    assert_within(0.0, 8, &pairs(&table("fong-solvers"), "stored"));
    let division = table("fong-division");
    assert_within(0.0, 1, &pairs(&division, "saving %"));
    assert_eq!(division.rows[1].text[1..], ["9", "8", "11.1"]);
}

#[test]
fn fongs_scans_are_exact_and_his_tau_adic_count_is_near() {
    let scans = table("fong-scanning");
    assert_within(
        0.0,
        6,
        &["multiplications", "additions", "shifts"]
            .map(|title| pairs(&scans, title))
            .concat(),
    );
    assert_within(0.1, 2, &pairs(&table("fong-tau"), "total"));
}

#[test]
fn tavernes_inversions_take_10_10_and_11_multiplications() {
    assert_within(
        0.0,
        3,
        &pairs(&table("taverne-squarings"), "M in an inversion"),
    );
}

#[test]
fn doche_1_is_within_three_percent() {
    let table = table("doche-1");
    assert_within(
        0.0,
        42,
        &[pairs(&table, "I"), pairs(&table, "points")].concat(),
    );
    let column = |title: &str| {
        table
            .columns
            .iter()
            .position(|column| column.title == title)
            .unwrap()
    };
    for title in ["M", "S"] {
        let mut pairs = pairs(&table, title);
        for ((label, _, measured), row) in pairs.iter_mut().zip(&table.rows) {
            let origin = table.columns[column(&format!("{title} by §4"))].origin;
            assert_eq!(origin, Origin::Computed);
            let at_the_papers_cost = row.values[column(&format!("{title} by §4"))].number();
            assert_eq!(
                at_the_papers_cost.is_some(),
                label.contains("one-inversion")
            );
            *measured = at_the_papers_cost.unwrap_or(*measured);
        }
        assert_within(0.03, 21, &pairs);
    }
}

#[test]
fn printed_cells_keep_their_digits_in_every_format() {
    let (fong, taverne) = (table("fong-6"), table("taverne-7"));
    assert!(
        fong.notes
            .iter()
            .any(|note| note.contains("mul-comb-window, sqr-table, sqrt-split, inv-euclid"))
    );
    for (table, figures) in [
        (fong, ["10.55", "6.40", "18.75"]),
        (taverne, ["22.77", "25.58", "21.10"]),
    ] {
        let both = std::slice::from_ref(&table);
        let json = serde_json::json!(table).to_string();
        for text in [
            table.to_string(),
            table.to_csv(),
            table.to_latex(),
            Table::all_to_csv(both),
            json,
        ] {
            assert!(figures.iter().all(|figure| text.contains(figure)), "{text}");
        }
        assert!(!table.to_latex().contains("U+"));
    }
}

#[test]
fn taverne_6_measures_the_software_alone() {
    let table = table("taverne-6");
    let measured = table
        .rows
        .iter()
        .map(|row| row.values[3].number().is_some());
    assert!(measured.eq([false; 5].into_iter().chain([true; 3])));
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
        "doche-shares",
        "doche-remark-1",
        "lim-primes",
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
