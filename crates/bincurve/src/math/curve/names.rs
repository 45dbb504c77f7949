//! Finding a curve by name or OID, and saying what a name means when it is not one of ours.

use core::str::FromStr;

use super::{Curve, named};
use crate::text::chars::{name_key, same_name};
use crate::{Error, Result};

// The prime curves whose signatures are checked.
pub(crate) const P256: &str = "1.2.840.10045.3.1.7";
pub(crate) const P384: &str = "1.3.132.0.34";
pub(crate) const P521: &str = "1.3.132.0.35";

/// Curves that are out of scope: what to call each, and its OID and names.
#[rustfmt::skip]
const FOREIGN: &[(&str, &[&str])] = &[
    ("the prime curve P-192", &["1.2.840.10045.3.1.1", "P-192", "secp192r1", "prime192v1"]),
    ("the prime curve P-224", &["1.3.132.0.33", "P-224", "secp224r1"]),
    ("the prime curve P-256", &[P256, "P-256", "secp256r1", "prime256v1"]),
    ("the prime curve P-384", &[P384, "P-384", "secp384r1"]),
    ("the prime curve P-521", &[P521, "P-521", "secp521r1"]),
    ("the prime curve secp112r1", &["1.3.132.0.6", "secp112r1"]),
    ("the prime curve secp112r2", &["1.3.132.0.7", "secp112r2"]),
    ("the prime curve secp128r1", &["1.3.132.0.28", "secp128r1"]),
    ("the prime curve secp128r2", &["1.3.132.0.29", "secp128r2"]),
    ("the prime curve secp160k1", &["1.3.132.0.9", "secp160k1"]),
    ("the prime curve secp160r1", &["1.3.132.0.8", "secp160r1"]),
    ("the prime curve secp160r2", &["1.3.132.0.30", "secp160r2"]),
    ("the prime curve secp192k1", &["1.3.132.0.31", "secp192k1"]),
    ("the prime curve secp224k1", &["1.3.132.0.32", "secp224k1"]),
    ("the prime curve secp256k1", &["1.3.132.0.10", "secp256k1"]),
    ("the prime curve SM2", &["1.2.156.10197.1.301", "SM2"]),
    ("the prime curve Curve25519", &["Curve25519", "X25519", "Ed25519"]),
    ("the prime curve Curve448", &["Curve448", "X448", "Ed448"]),
    ("the prime curves of WTLS", &["2.23.43.1.4.6", "2.23.43.1.4.7", "2.23.43.1.4.8", "2.23.43.1.4.9", "2.23.43.1.4.12"]),
    ("c2onb191v4, which uses a normal basis", &["1.2.840.10045.3.0.8", "c2onb191v4"]),
    ("c2onb191v5, which uses a normal basis", &["1.2.840.10045.3.0.9", "c2onb191v5"]),
    ("c2onb239v4, which uses a normal basis", &["1.2.840.10045.3.0.14", "c2onb239v4"]),
    ("c2onb239v5, which uses a normal basis", &["1.2.840.10045.3.0.15", "c2onb239v5"]),
    ("keys on GLS254, which is over a tower field", &["GLS254"]),
];

/// Families of them, by how their OIDs and names start.
const FOREIGN_FAMILIES: &[(&str, &[&str])] = &[
    (
        "the prime curves of X9.62",
        &["1.2.840.10045.3.1.", "prime"],
    ),
    (
        "the Brainpool prime curves",
        &["1.3.36.3.3.2.8.1.1.", "brainpool"],
    ),
    (
        "DSTU 4145 curves in a normal basis",
        &["1.2.804.2.1.1.1.1.3.1.2.2."],
    ),
];

/// The Oakley curves of RFC 2409: name, reduction polynomial, b, and why they are refused.
#[rustfmt::skip]
pub(super) const OAKLEY: [(&str, [usize; 3], &str, &str); 2] = [
    ("Oakley-EC2N-3", [155, 62, 0], "7338f",
     "its generator has composite order (4 times a prime), which leaks bits of a private key"),
    ("Oakley-EC2N-4", [185, 69, 0], "1ee9",
     "its generator has composite order (2 times a prime), which leaks a bit of a private key"),
];

impl Curve {
    /// The curve in this build with this name or OID. Unlike `parse`, it cannot say why there is
    /// none, and so spares firmware the names of every other curve.
    pub fn find(name: &str) -> Option<Self> {
        let entry = named::BUILT.iter().find(|entry| entry.is_called(name))?;
        entry.curve().ok()
    }

    /// The curve with this OID, in dotted form. An unknown one gives [`Error::UnknownCurve`].
    pub(crate) fn from_oid(oid: &str) -> Result<Self> {
        match named::ALL.iter().find(|entry| entry.oid == oid) {
            Some(entry) if !oid.is_empty() => entry.curve(),
            _ => Err(refusal(oid).unwrap_or(Error::UnknownCurve { suggestion: None })),
        }
    }
}

impl FromStr for Curve {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        if name.contains('.') && name.trim().starts_with(|c: char| c.is_ascii_digit()) {
            return Self::from_oid(name.trim());
        }
        // The exact spelling is much quicker to find.
        let exact = spellings().find(|(spelling, _)| *spelling == name);
        match exact.or_else(|| spellings().find(|(spelling, _)| same_name(spelling, name))) {
            Some((_, entry)) => entry.curve(),
            None => Err(refusal(name).unwrap_or_else(|| Error::UnknownCurve {
                suggestion: nearest(name),
            })),
        }
    }
}

/// Every name of every curve.
fn spellings() -> impl Iterator<Item = (&'static str, &'static named::Named)> {
    named::ALL.iter().flat_map(|&entry| {
        let names = [entry.name]
            .into_iter()
            .chain(entry.aliases.iter().copied());
        names.map(move |name| (name, entry))
    })
}

/// Why a curve that is known by this name or OID cannot be used.
fn refusal(text: &str) -> Option<Error> {
    if let Some(&(name, .., reason)) = OAKLEY.iter().find(|curve| same_name(curve.0, text)) {
        return Some(Error::UnusableCurve { name, reason });
    }
    let is_name = |name: &&str| same_name(name, text);
    let is_start = |start: &&str| name_key(text).take(start.len()).eq(start.bytes());
    let exact = FOREIGN.iter().find(|row| row.1.iter().any(is_name));
    let family = || {
        FOREIGN_FAMILIES
            .iter()
            .find(|row| row.1.iter().any(is_start))
    };
    exact
        .or_else(family)
        .map(|&(what, _)| Error::Unsupported { what })
}

/// The curve with the name that is closest to `text`, if one is close. It is called as the guides
/// call it: by its NIST name if that was the closest, and otherwise by its first name.
fn nearest(text: &str) -> Option<&'static str> {
    let allowed = (name_key(text).count() / 3).min(3);
    let sum = |name| name_key(name).map(usize::from).sum::<usize>();
    spellings()
        .filter_map(|(name, entry)| Some((distance(name, text)?, name, entry)))
        // Of two equally close names, the one with the same characters is the likelier slip.
        .min_by_key(|&(distance, name, _)| (distance, sum(name) != sum(text)))
        .filter(|&(distance, ..)| distance <= allowed)
        .map(|(_, name, entry)| match name.get(..2) {
            Some("K-" | "B-") => name,
            _ => entry.name,
        })
}

/// The fewest insertions, deletions, changes and swaps of neighbours that turn one name into the
/// other, or `None` if `text` is longer than any name.
fn distance(name: &str, text: &str) -> Option<usize> {
    const LONGEST: usize = 32;
    let len = Some(name_key(text).count()).filter(|&len| len < LONGEST)?;
    let mut row: [usize; LONGEST] = core::array::from_fn(|j| j);
    let (mut above, mut last_a) = (row, None);
    for a in name_key(name) {
        let two_above = core::mem::replace(&mut above, row);
        row[0] += 1;
        let mut last_b = None;
        for (j, b) in name_key(text).enumerate() {
            let mut best = (above[j] + usize::from(a != b)).min(above[j + 1].min(row[j]) + 1);
            if (last_a, last_b) == (Some(b), Some(a)) {
                best = best.min(two_above[j - 1] + 1);
            }
            (row[j + 1], last_b) = (best, Some(b));
        }
        last_a = Some(a);
    }
    Some(row[len])
}
