//! The papers' claims, and the page that lists them. No verdict on a time is tested.

use std::time::Duration;

use bincurve_lab::{Stopwatch, Verdict};

fn page(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/../../docs/{name}.md",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

#[test]
fn every_claim_is_measured_and_those_on_counts_hold() {
    let all = bincurve_lab::conclusions(&mut Stopwatch::new(Duration::ZERO)).unwrap();
    let (tables, listed, html) = (
        bincurve_lab::tables(),
        page("lab-conclusions"),
        all.to_html(),
    );
    let mut counted = 0;
    for one in &all.conclusions {
        assert!(
            tables.iter().any(|table| table.name == one.table),
            "{}",
            one.name
        );
        assert!(
            listed.contains(one.claim) && html.contains(one.claim),
            "{}",
            one.name
        );
        if let [first, second] = &one.figures[..] {
            assert_eq!(one.ratio, Some(first.value / second.value));
            if first.spread.or(second.spread).is_none() {
                assert_eq!(one.verdict, Verdict::Holds, "{one:?}");
                counted += 1;
            } else {
                assert_eq!(
                    one.verdict,
                    Verdict::Unjudged,
                    "one round is too few: {one:?}"
                );
            }
        }
    }
    assert_eq!(counted, 5);
    assert!(
        ["<script", "src=", "href=", "url("]
            .iter()
            .all(|outside| !html.contains(outside))
    );
}
