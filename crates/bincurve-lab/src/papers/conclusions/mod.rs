//! The papers' headline claims, each measured and judged.

mod claims;
mod report;
mod work;

pub use report::{Conclusion, Conclusions, Verdict};
pub use work::Figure;

use crate::base::clock::Stopwatch;
use crate::base::error::Result;
use crate::binary::BinaryCurve;
use claims::{CLAIMS, Test};
use work::Bench;

/// Fewer rounds cannot show whether the machine was busy.
const LEAST_ROUNDS: usize = 5;
const PASSES: usize = 5;

const PAPERS: [(&str, &str); 5] = [
    ("fong-", "Fong, Hankerson, López and Menezes (2003)"),
    (
        "taverne-",
        "Taverne, Faz-Hernández, Aranha, Rodríguez-Henríquez, Hankerson and López (2011)",
    ),
    ("doche-", "Doche and Sutantyo (2013)"),
    ("han-", "Han, Leong, Tan and Zhang (1999)"),
    ("lim-", "Lim and Hwang (2000)"),
];

fn judge(test: Test, margin: f64, ratio: f64) -> Verdict {
    let lead = match test {
        Test::AtLeast(bound) => ratio / bound,
        Test::AtMost(bound) => bound / ratio,
        Test::Equal if (ratio - 1.0).abs() <= margin => return Verdict::Holds,
        Test::Equal => return Verdict::Fails,
    };
    match () {
        () if lead > 1.0 + margin => Verdict::Holds,
        () if lead * (1.0 + margin) < 1.0 => Verdict::Fails,
        () => Verdict::Level,
    }
}

/// Of several measurements, the one with the median ratio. Noisy ones count only if all are.
fn typical(mut takes: Vec<[Figure; 2]>) -> Option<[Figure; 2]> {
    let is_steady = |take: &[Figure; 2]| !take.iter().any(|figure| figure.noisy);
    if takes.iter().any(is_steady) {
        takes.retain(is_steady);
    }
    takes.sort_by(|a, b| ratio_of(a).total_cmp(&ratio_of(b)));
    takes.get(takes.len() / 2).cloned()
}

fn ratio_of([first, second]: &[Figure; 2]) -> f64 {
    first.value / second.value
}

/// The figures of each claim. A busy spell can last seconds, so times are taken in passes over all claims.
fn measure_all(stopwatch: &mut Stopwatch<'_>) -> Result<Vec<Option<[Figure; 2]>>> {
    let mut bench = Bench::default();
    let mut all: Vec<Vec<[Figure; 2]>> = vec![vec![]; CLAIMS.len()];
    let can_judge = stopwatch.rounds() >= LEAST_ROUNDS;
    for pass in 0..if can_judge { PASSES } else { 1 } {
        for (claim, takes) in CLAIMS.iter().zip(&mut all) {
            let is_timed = takes.iter().flatten().any(|figure| figure.spread.is_some());
            if pass == 0 || is_timed {
                stopwatch.check()?;
                takes.extend(bench.measure(claim.sides, stopwatch)?);
            }
        }
    }
    Ok(all.into_iter().map(typical).collect())
}

/// Measures every headline claim of the papers on this machine, and says whether it holds.
pub fn conclusions(stopwatch: &mut Stopwatch<'_>) -> Result<Conclusions> {
    let mut conclusions = vec![];
    for (claim, figures) in CLAIMS.iter().zip(measure_all(stopwatch)?) {
        let ratio = figures.as_ref().map(ratio_of);
        let figures: Vec<_> = figures.into_iter().flatten().collect();
        let doubtful = |figure: &Figure| {
            figure.noisy || (figure.spread.is_some() && stopwatch.rounds() < LEAST_ROUNDS)
        };
        let steady = ratio.filter(|_| !figures.iter().any(doubtful));
        let (relation, bound) = match claim.test {
            Test::AtLeast(bound) => ("≥", bound),
            Test::AtMost(bound) => ("≤", bound),
            Test::Equal => ("=", 1.0),
        };
        let paper = PAPERS
            .iter()
            .find(|(author, _)| claim.name.starts_with(author));
        conclusions.push(Conclusion {
            name: claim.name,
            paper: paper.expect("a claim is named after its first author").1,
            claim: claim.claim,
            verdict: steady.map_or(Verdict::Unjudged, |ratio| {
                judge(claim.test, claim.margin, ratio)
            }),
            ratio,
            relation,
            bound,
            margin: claim.margin,
            figures,
            table: claim.table,
        });
    }
    let curve = BinaryCurve::named("B-233")?;
    Ok(Conclusions {
        arithmetic: curve.chosen.description(&curve.field),
        conclusions,
    })
}

#[cfg(test)]
mod tests {
    use super::Test::{AtLeast, AtMost, Equal};
    use super::Verdict::{Fails, Holds, Level};
    use super::{Figure, judge, ratio_of, typical};

    #[test]
    fn the_median_of_the_steady_passes_counts() {
        let figure = |value, noisy| Figure {
            label: String::new(),
            value,
            unit: "ns",
            spread: Some(0.0),
            noisy,
        };
        let chosen = |takes: &[(f64, bool)]| {
            let take = |&(value, noisy)| [figure(value, noisy), figure(2.0, false)];
            typical(takes.iter().map(take).collect()).map(|take| ratio_of(&take))
        };
        assert_eq!(
            chosen(&[(9.0, false), (2.0, false), (4.0, false)]),
            Some(2.0)
        );
        assert_eq!(chosen(&[(9.0, true), (2.0, false), (4.0, true)]), Some(1.0));
        assert_eq!(chosen(&[(8.0, true)]), Some(4.0));
        assert_eq!(chosen(&[]), None);
    }

    #[test]
    fn a_ratio_near_its_bound_is_level() {
        let ratios = [1.8, 1.95, 2.05, 2.2];
        assert_eq!(
            ratios.map(|ratio| judge(AtLeast(2.0), 0.05, ratio)),
            [Fails, Level, Level, Holds]
        );
        assert_eq!(
            ratios.map(|ratio| judge(AtMost(2.0), 0.05, ratio)),
            [Holds, Level, Level, Fails]
        );
        assert_eq!(
            [0.9, 1.02, 1.1].map(|ratio| judge(Equal, 0.05, ratio)),
            [Fails, Holds, Fails]
        );
    }
}
