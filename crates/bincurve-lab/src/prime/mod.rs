//! Curves over GF(p^n) after Lim and Hwang (2000), and the P-224 multipliers of Fong, Hankerson,
//! López and Menezes (2003).

pub(crate) mod curve;
pub(crate) mod field;
mod parameters;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

use crate::base::error::{Result, nearest};
use crate::base::method::Method;
use crate::family::{AnyCurve, AnyField, Family};
use field::{AnyModulus, AnyWidth};

pub(crate) struct Prime;

impl Family for Prime {
    fn name(&self) -> &'static str {
        "GF(p^n)"
    }

    fn methods(&self) -> Vec<&'static Method> {
        curve::methods::all().chain(field::methods::all()).collect()
    }

    fn similar_curve(&self, name: &str) -> Option<String> {
        nearest(name, curve::names())
    }

    fn curve(&self, name: &str) -> Option<Result<Arc<dyn AnyCurve>>> {
        Some(curve::named(name)?.map(|curve| curve as _))
    }

    fn curve_from_json(&self, json: &serde_json::Value) -> Option<Result<Arc<dyn AnyCurve>>> {
        json.get("p").map(|_| curve::from_json(json))
    }

    fn field(&self, description: &str) -> Option<Result<Arc<dyn AnyField>>> {
        let (key, _) = description.split_once('=')?;
        if let Some([p, f]) = text::with_modulus(description) {
            return Some(AnyModulus::new(p, f).map(|field| Arc::new(field) as _));
        }
        let open = |parameters| match AnyWidth::new(parameters) {
            AnyWidth::Tuned(field) => Arc::new(field) as Arc<dyn AnyField>,
            AnyWidth::General(field) => Arc::new(field),
        };
        // Anything else before the sign is part of a path.
        let is_key = key.trim().chars().all(|c| c.is_ascii_alphabetic());
        is_key.then(|| text::field(description).map(open))
    }
}
