//! Curves and fields chosen at run time, and the requests that they take.

mod curve;
mod field;

pub use curve::{Curve, MulRequest};
pub use field::{Field, FieldRequest};

use crate::FAMILIES;
use crate::error::{Error, Result};
use crate::family::Family;
use crate::registry::Method;

/// Asks each family, and takes a refusal only if none succeeds: to the binary family, P-224 is a
/// curve of the wrong kind.
fn ask<T>(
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
fn check_family(family: &dyn Family, method: &Method, subject: &str) -> Result<()> {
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
