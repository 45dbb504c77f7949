//! The lab's one error type.

use std::fmt;

use crate::base::render::printable;

/// Why the lab cannot do what was asked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No curve, method or table has this name.
    #[non_exhaustive]
    Unknown {
        /// What was looked for: today `curve`, `method` or `table`.
        what: &'static str,
        /// The name as given.
        name: String,
        /// A known name that is close to it.
        suggestion: Option<String>,
    },
    /// The method exists, but not for this curve, field or point.
    #[non_exhaustive]
    Unsuited {
        /// The method's name.
        method: &'static str,
        /// The curve, field or point.
        subject: String,
        /// What the method needs.
        reason: String,
    },
    /// An input cannot be used.
    #[non_exhaustive]
    Invalid {
        /// Which input, such as `scalar`.
        what: String,
        /// What is wrong with it.
        reason: String,
    },
    /// The [`Hints`](crate::Hints) are well formed, but are not those of the point.
    #[non_exhaustive]
    WrongHint {
        /// The first bit that is wrong.
        index: usize,
    },
    /// A formula was understood, and does not compute the sum or the double.
    #[non_exhaustive]
    WrongFormula {
        /// What it was taken for, and how it fails.
        reason: String,
    },
    /// A curve's points were counted, and it has no large subgroup of prime order.
    #[non_exhaustive]
    NoGenerator {
        /// The number of points, in decimal.
        points: String,
        /// What is wrong with that number.
        reason: String,
    },
    /// The [`Stopwatch`](crate::Stopwatch) was told to stop.
    Interrupted,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn invalid(what: impl fmt::Display, reason: impl fmt::Display) -> Self {
        Self::Invalid {
            what: what.to_string(),
            reason: reason.to_string(),
        }
    }

    pub(crate) fn unsuited(method: &'static str, subject: &str, reason: impl fmt::Display) -> Self {
        Self::Unsuited {
            method,
            subject: subject.into(),
            reason: reason.to_string(),
        }
    }

    /// An unknown name, with the nearest of `known` if one is near.
    pub(crate) fn unknown<S: AsRef<str>>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::Unknown {
            what,
            name: name.into(),
            suggestion: nearest(name, known),
        }
    }
}

/// The one of `known` that is closest to `name`, if one is close.
pub(crate) fn nearest<S: AsRef<str>>(
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<String> {
    let wanted = name.to_lowercase();
    known
        .into_iter()
        .map(|k| (strsim::osa_distance(&wanted, &k.as_ref().to_lowercase()), k))
        .filter(|(distance, _)| *distance <= (wanted.len() / 3).clamp(1, 3))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, k)| k.as_ref().to_owned())
}

/// Messages quote the user's input, so control characters are escaped.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&match self {
            Self::Unknown {
                what,
                name,
                suggestion: None,
            } => format!("unknown {what} `{name}`"),
            Self::Unknown {
                what,
                name,
                suggestion: Some(near),
            } => {
                format!("unknown {what} `{name}`; did you mean `{near}`?")
            }
            Self::Unsuited {
                method,
                subject,
                reason,
            } => format!("`{method}` does not suit {subject}: {reason}"),
            Self::WrongHint { index } => format!("hint bit {index} is wrong for this point"),
            Self::Invalid { what, reason } => format!("cannot use the {what}: {reason}"),
            Self::WrongFormula { reason } => format!("the formula is wrong: {reason}"),
            Self::NoGenerator { points, reason } => format!("the curve has no generator of large prime order: it has {points} points, and {reason}"),
            Self::Interrupted => "interrupted".into(),
        }))
    }
}

impl std::error::Error for Error {}
