//! Every family, and its methods by name.

use crate::base::error::{Error, Result};
use crate::base::method::Method;
use crate::family::{Choice, Family};
use crate::{binary, prime};

/// Every family of curves that the lab knows, in the order in which they are listed.
pub(super) static FAMILIES: &[&dyn Family] = &[&binary::Binary, &prime::Prime];

/// Every method. [`Curve::methods`](crate::Curve::methods) lists those that suit one curve.
pub fn methods() -> Vec<&'static Method> {
    FAMILIES
        .iter()
        .flat_map(|family| family.methods())
        .collect()
}

impl Method {
    /// Finds a method by its name, in any letter case.
    pub fn named(name: &str) -> Result<&'static Method> {
        let all = methods();
        let found = all
            .iter()
            .find(|method| method.name.eq_ignore_ascii_case(name));
        found
            .copied()
            .ok_or_else(|| Error::unknown("method", name, all.iter().map(|m| m.name)))
    }
}

impl Choice {
    pub fn new(name: &str, window: Option<u32>) -> Result<Self> {
        let method = Method::named(name)?;
        Ok(Self {
            method,
            window: method.window_or_default(window)?,
        })
    }

    /// From `NAME` or `NAME:W`.
    pub fn parse(text: &str) -> Result<Self> {
        let Some((name, window)) = text.split_once(':') else {
            return Self::new(text, None);
        };
        let malformed = |_| Error::invalid("window", format!("`{window}` is not a number"));
        Self::new(name, Some(window.parse().map_err(malformed)?))
    }
}

/// Asks each family, and takes a refusal only if none succeeds: to the binary family, P-224 is a
/// curve of the wrong kind.
pub(super) fn ask<T>(
    question: impl Fn(&dyn Family) -> Option<Result<T>>,
) -> Option<Result<(&'static dyn Family, T)>> {
    let answer =
        |&family: &&'static dyn Family| Some(question(family)?.map(|found| (family, found)));
    FAMILIES
        .iter()
        .filter_map(answer)
        .min_by_key(Result::is_err)
}

/// Refuses a method of another family, or a copy of one that the caller has changed.
pub(super) fn check_family(family: &dyn Family, method: &Method, subject: &str) -> Result<()> {
    match FAMILIES
        .iter()
        .find(|owner| owner.methods().contains(&method))
    {
        Some(owner) if owner.name() != family.name() => Err(Error::unsuited(
            method.name,
            subject,
            format!("it is a method for {}", owner.name()),
        )),
        Some(_) => Ok(()),
        None => {
            let reason = format!("this `{}` is not one of the lab's", method.name);
            Err(Error::invalid("method", reason))
        }
    }
}
