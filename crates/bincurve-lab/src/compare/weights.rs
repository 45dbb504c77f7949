//! The user's own prices for field operations.

use std::fmt;
use std::str::FromStr;

use serde::ser::{Serialize, Serializer};

use crate::base::counts::{Counts, DIVISIONS};
use crate::base::error::{Error, Result};

/// Each letter, and the key of its count.
const LETTERS: [(&str, &str); 7] = [
    ("M", "M"),
    ("S", "S"),
    ("I", "I"),
    ("H", "H"),
    ("R", "R"),
    ("V", DIVISIONS),
    ("A", "field_additions"),
];

/// What each field operation costs in multiplications, parsed from text such as `I=8,S=0.2,H=1`.
///
/// The letters are those of [`Counts`], V for a division, and A for an addition in GF(pⁿ). Unless
/// they are given, M is 1, V is I + M, and the others are 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights([f64; LETTERS.len()]);

impl Weights {
    /// The sum of the counts, each times its weight.
    pub fn cost(&self, counts: &Counts<f64>) -> f64 {
        LETTERS
            .iter()
            .zip(self.0)
            .map(|((_, key), weight)| weight * counts.get(key))
            .sum()
    }

    fn iter(&self) -> impl Iterator<Item = (&'static str, f64)> {
        LETTERS.map(|(letter, _)| letter).into_iter().zip(self.0)
    }
}

impl FromStr for Weights {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refuse = |reason: String| Error::invalid("weights", reason);
        let mut given = [None; LETTERS.len()];
        for item in text.split(',').map(str::trim) {
            let (letter, weight) = item.split_once('=').ok_or_else(|| {
                refuse(format!("`{item}` has no `=`; write them as I=8,S=0.2,H=1"))
            })?;
            let place = LETTERS
                .iter()
                .position(|(known, _)| known.eq_ignore_ascii_case(letter.trim()))
                .ok_or_else(|| refuse(format!("`{letter}` is none of M, S, I, H, R, V and A")))?;
            let weight = weight
                .trim()
                .parse()
                .ok()
                .filter(|weight| (0.0..=1e9).contains(weight));
            let weight: f64 =
                weight.ok_or_else(|| refuse(format!("`{item}` needs a number from 0 to 10^9")))?;
            if given[place].replace(weight).is_some() {
                return Err(refuse(format!("`{letter}` is given twice")));
            }
        }
        let [m, _, i, _, _, v, _] = &mut given;
        let multiplication = *m.get_or_insert(1.0);
        v.get_or_insert(i.unwrap_or(0.0) + multiplication);
        Ok(Self(given.map(Option::unwrap_or_default)))
    }
}

/// Prints every weight, in the form that it is parsed from.
impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items: Vec<_> = self
            .iter()
            .map(|(letter, weight)| format!("{letter}={weight}"))
            .collect();
        f.write_str(&items.join(","))
    }
}

impl Serialize for Weights {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
