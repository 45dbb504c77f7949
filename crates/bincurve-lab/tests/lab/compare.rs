//! Comparisons that the user shapes, and the forms that they take.

use std::time::Duration;

use bincurve_lab::{CompareRequest, Comparison, Curve, Error, Field, Kind, Plotted, Stopwatch};
use serde_json::json;

fn tiny(name: &str) -> Curve {
    let json = json!({"name": name, "poly": [5, 2, 0], "a": "1", "b": "1", "gx": "8", "gy": "17", "n": "b", "h": "2"});
    Curve::from_json(&json.to_string()).unwrap()
}

fn compare(
    curve: &Curve,
    methods: &str,
    change: impl FnOnce(&mut CompareRequest),
) -> Result<Comparison, Error> {
    let mut request = CompareRequest::default();
    request.methods = methods.split_whitespace().map(String::from).collect();
    change(&mut request);
    curve.compare_with(&request, &mut Stopwatch::new(Duration::ZERO))
}

#[test]
fn each_chosen_method_runs_at_each_window() {
    let curve = Curve::named("B-163").unwrap();
    let comparison = compare(&curve, "wnaf ladder comb wnaf", |request| {
        request.windows = vec![5, 2, 5]
    })
    .unwrap();
    let rows: Vec<_> = comparison
        .rows
        .iter()
        .map(|row| (row.method, row.window, row.storage, row.untimed.is_some()))
        .collect();
    assert_eq!(
        rows,
        [
            ("wnaf", Some(5), 14, false),
            ("wnaf", Some(2), 0, false),
            ("ladder", None, 2, false),
            ("comb", Some(5), 60, true),
            ("comb", Some(2), 4, true),
        ]
    );
    let (text, svg) = (comparison.to_string(), comparison.to_svg());
    assert!(
        text.contains("\ncomb * ") && text.contains("\nlibrary, constant time "),
        "{text}"
    );
    assert!(svg.contains("comb *") && !svg.contains("wnaf *") && svg.contains("window w"));
    // A dot for each window of each method that has one.
    assert_eq!(svg.matches("<circle").count(), 4);
    let storage = comparison.plot(Plotted::Storage).unwrap();
    assert!(storage.contains("Stored field elements") && !storage.contains("µs"));
    assert!(comparison.plot(Plotted::Cost).is_err());
    let bars = compare(&curve, "comb ladder", |_| ()).unwrap().to_svg();
    assert!(bars.contains("comb (4) *") && !bars.contains("<circle"));
    assert!(
        svg.contains("the library in constant time")
            && svg.contains(&comparison.arithmetic.unwrap())
    );
}

#[test]
fn without_names_a_method_keeps_its_default_if_it_must() {
    let comparison = compare(&tiny("t"), "", |request| request.windows = vec![9, 16]).unwrap();
    let windows = |name| {
        comparison
            .rows
            .iter()
            .filter(|row| row.method == name)
            .flat_map(|row| row.window)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        ["wnaf", "comb", "bos-coster"].map(windows),
        [&[5][..], &[9], &[9, 16]]
    );
}

#[test]
fn weights_give_a_cost_and_an_order() {
    let curve = Curve::named("B-163").unwrap();
    let cheapest = |weights: &str| {
        let rows = compare(&curve, "wnaf halve-and-add-left", |request| {
            request.weights = weights.parse().ok()
        })
        .unwrap()
        .rows;
        assert!(rows[0].cost < rows[1].cost);
        rows[0].clone()
    };
    let row = cheapest("I=8, s=0.2, H=1");
    let [m, s, i, h] = ["M", "S", "I", "H"].map(|key| row.counts.get(key));
    assert!((row.cost.unwrap() - (m + 0.2 * s + 8.0 * i + h)).abs() < 1e-9);
    assert_eq!(
        (row.method, cheapest("I=50,S=0.2,H=1").method),
        ("halve-and-add-left", "wnaf")
    );
    for malformed in [
        "", "I", "I=", "I=-1", "I=nan", "I=inf", "X=1", "I=1,I=2", "S=0,2",
    ] {
        assert!(
            malformed.parse::<bincurve_lab::Weights>().is_err(),
            "{malformed}"
        );
    }
}

#[test]
fn samples_beyond_the_timed_ones_are_new() {
    for (curve, method) in [("sect113r1", "naf"), ("oef-57-3", "oef-window")] {
        let curve = Curve::named(curve).unwrap();
        let counts = |samples, seed| {
            compare(&curve, method, |r| {
                (r.samples, r.seed) = (Some(samples), seed)
            })
            .unwrap()
            .rows
            .remove(0)
            .counts
        };
        assert_eq!(counts(3, 1), counts(3, 1));
        assert_ne!(counts(3, 1), counts(3, 2));
        assert_ne!(counts(64, 1), counts(128, 1));
    }
}

#[test]
fn what_would_be_ignored_is_refused() {
    let curve = tiny("t");
    type Change = fn(&mut CompareRequest);
    let cases: [(&str, Change, &str); 8] = [
        ("wnaf comb", |request| request.windows = vec![9], "2 to 8"),
        (
            "ladder",
            |request| request.windows = vec![4],
            "none of the methods",
        ),
        ("naf", |request| request.samples = Some(0), "from 1 to"),
        ("naf", |request| request.split = Some(2), "two cores"),
        (
            "parallel-tau-tau",
            |request| request.split = Some(6),
            "from 0 to 5",
        ),
        (
            "naf",
            |request| request.arithmetic.multiplier = Some("trace".into()),
            "not a multiplication",
        ),
        (
            "naf",
            |request| request.arithmetic.inverter = Some("oef-inv-im".into()),
            "GF(p^n)",
        ),
        (
            "trace",
            |request| request.arithmetic.inverter = Some("inv-euclid".into()),
            "only point methods",
        ),
    ];
    for (methods, change, words) in cases {
        let message = compare(&curve, methods, change).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn every_field_method_counts_as_something() {
    let field = Field::open("233,74,0").unwrap();
    let comparison = field
        .compare(
            &CompareRequest::default(),
            &mut Stopwatch::new(Duration::ZERO),
        )
        .unwrap();
    assert_eq!(
        (comparison.rows.len(), &comparison.library),
        (field.methods().len(), &None)
    );
    for row in &comparison.rows {
        let letter = match row.method.split('-').next().unwrap() {
            _ if ["definition", "fermat", "itoh"]
                .iter()
                .any(|built| row.method.contains(built)) =>
            {
                continue;
            }
            "mul" => "M",
            "sqr" => "S",
            "inv" => "I",
            "div" => "divisions",
            "solve" => "H",
            "sqrt" => "R",
            "reduce" => "reductions",
            "multi" => "multi_squarings",
            _ => "traces",
        };
        assert_eq!(
            (row.kind, row.counts.get(letter)),
            (Kind::Field, 1.0),
            "{}",
            row.method
        );
    }
    // With whole arrays of four words, each step would take eight operations, or for the almost
    // inverse sixteen. Euclid's tracks u and v, and the almost inverse g₁ and g₂ too.
    let per_step = |name| {
        let counts = &comparison
            .rows
            .iter()
            .find(|row| row.method == name)
            .unwrap()
            .counts;
        counts.get("word_operations") / counts.get("steps")
    };
    assert!(
        (6.0..7.0).contains(&per_step("inv-euclid"))
            && (9.0..10.5).contains(&per_step("inv-almost"))
    );
    assert!(per_step("div-almost") > per_step("inv-almost") + 4.0);
    assert!(comparison.to_string().contains("steps "));
}

#[test]
fn a_stopwatch_can_stop_the_counting_and_the_timing() {
    let mut request = CompareRequest::default();
    request.methods = vec!["naf".into()];
    for samples in [1, 100_000] {
        let mut checks = 0..50;
        request.samples = Some(samples);
        let mut stopwatch =
            Stopwatch::new(Duration::from_secs(3600)).until(|| checks.next().is_none());
        assert_eq!(
            tiny("t").compare_with(&request, &mut stopwatch),
            Err(Error::Interrupted)
        );
    }
}

#[test]
fn a_curves_name_stays_text() {
    let name = "a\u{1b}[2J\u{1b}]0;t\u{7}\r\nvalid: yes\u{202e}\u{2066}\u{2028}\u{9b}\0<script>&\"\u{200b}\u{61c}\u{ffff}";
    let prime = json!({"name": name, "p": 23, "a": 20, "b": 1, "generator": {"x": 14, "y": 9}, "order": 23});
    for (curve, method) in [
        (tiny(name), "naf"),
        (Curve::from_json(&prime.to_string()).unwrap(), "oef-binary"),
    ] {
        let comparison = compare(&curve, method, |_| ()).unwrap();
        let refusal = compare(&curve, "oef-ladder", |_| ())
            .unwrap_err()
            .to_string();
        let (svg, latex) = (comparison.to_svg(), comparison.to_latex());
        assert!(!svg.contains("<script") && latex.is_ascii());
        for text in [
            comparison.to_string(),
            comparison.to_csv(),
            json!(comparison).to_string(),
            svg,
            latex,
            refusal,
        ] {
            let raw = |c: char| c != '\n' && !c.is_ascii_graphic() && c != ' ' && name.contains(c);
            assert!(
                text.contains("valid: yes") && !text.contains("\nvalid") && !text.contains(raw),
                "{text}"
            );
        }
    }
    for (name, cell) in [
        ("=1+1", "'=1+1"),
        ("@x", "'@x"),
        (" -2", "' -2"),
        ("2e5", "'2e5"),
        ("Київ, \"5\";=1", "Київ, \"5\";=1"),
    ] {
        let text = compare(&tiny(name), "naf", |_| ()).unwrap().to_csv();
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        assert_eq!(&reader.headers().unwrap()[0], "curve");
        assert_eq!(&reader.records().next().unwrap().unwrap()[0], cell);
    }
}
