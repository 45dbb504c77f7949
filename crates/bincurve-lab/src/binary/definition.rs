//! Binary curves and their points from names, JSON and hex.

use bincurve_arith::words::{ZERO, from_be_bytes};
use bincurve_arith::{Affine, Group, Words, curves};
use serde_json::Value;

use super::curve::BinaryCurve;
use super::field::BinaryField;
use super::{from_words, to_words};
use crate::base::error::{Error, Result};
use crate::base::parse;
use crate::base::point_count::WRONG_COFACTOR;
use crate::family::Setup;

impl BinaryCurve {
    pub fn named(name: &str) -> Result<Self> {
        let curve: bincurve::Curve = name.parse().map_err(|error| match error {
            bincurve::Error::UnknownCurve { .. } => Error::unknown::<&str>("curve", name, []),
            _ => Error::invalid("curve", error),
        })?;
        // Some curves have two names, and the arithmetic knows only the first.
        let same =
            |group: &&Group| from_be_bytes(&curve.generator_x()) == Some(group.generator().x);
        let group = curves::ALL
            .iter()
            .map(|(_, group)| *group)
            .find(same)
            .expect("every named curve has a group");
        let field = BinaryField::new(&group.field().exponents().collect::<Vec<_>>())?;
        Self::new(curve.name(), field.into(), group.clone(), &Setup::default())
    }

    /// From `poly`, a list of exponents, and `a`, `b`, `gx`, `gy`, `n` and `h` in hex. Curves of
    /// any size are welcome, since nothing here is meant to be secure.
    pub fn from_json(json: &Value) -> Result<Self> {
        let invalid = |reason: String| Error::invalid("curve definition", reason);
        let exponent = |value: &Value| value.as_u64().and_then(|e| usize::try_from(e).ok());
        let exponents: Option<Vec<usize>> = json["poly"]
            .as_array()
            .and_then(|list| list.iter().map(exponent).collect());
        let field = BinaryField::new(
            &exponents.ok_or_else(|| invalid("`poly` must be a list of exponents".into()))?,
        )?;
        if json
            .get("m")
            .is_some_and(|m| exponent(m) != Some(field.f.m))
        {
            return Err(invalid("`m` is not the first exponent of `poly`".into()));
        }
        let number = |key: &str, bits: u64| -> Result<Words> {
            let text = json[key]
                .as_str()
                .ok_or_else(|| invalid(format!("`{key}` must be a string of hex digits")))?;
            let value = parse::hex(&format!("curve's `{key}`"), text)?;
            if value.bits() > bits {
                Err(invalid(format!("`{key}` has more than {bits} bits")))
            } else {
                Ok(to_words(&value))
            }
        };
        let [a, b, x, y, n] = ["a", "b", "gx", "gy", "n"].map(|key| number(key, field.f.m as u64));
        let (a, b, generator, n, cofactor) =
            (a?, b?, Affine { x: x?, y: y? }, n?, number("h", 64)?[0]);
        let group = Group::new(
            field.engine.modulus.clone(),
            &a,
            &b,
            &generator,
            &n,
            cofactor,
        );
        let group = group.map_err(|error| invalid(error.to_string()))?;
        if !crate::base::primality::is_prime(&from_words(&n)) {
            return Err(invalid("`n` is not prime".into()));
        }
        let curve = Self::new(
            &parse::curve_name(json),
            field.into(),
            group,
            &Setup::default(),
        )?;
        if !curve.has_its_cofactor() {
            return Err(invalid(WRONG_COFACTOR.into()));
        }
        Ok(curve)
    }

    /// A point of the subgroup, from any of SEC 1's forms in hex. `None` is the generator.
    pub(super) fn point(&self, what: &str, text: Option<&str>) -> Result<Affine> {
        let Some(text) = text else {
            return Ok(*self.group.generator());
        };
        let (group, backend, size) = (
            &self.group,
            self.field.engine.backend,
            self.degree().div_ceil(8),
        );
        let invalid = |reason: &str| Error::invalid(what, reason);
        let coordinate = |bytes: &[u8]| {
            let value =
                from_be_bytes(bytes).filter(|value| group.field().contains(value).declassify());
            value.ok_or_else(|| invalid("a coordinate has more bits than the field"))
        };
        let point = match &parse::hex_bytes(what, text)?[..] {
            [0] => return Ok(Affine::INFINITY),
            [form @ (2 | 3), x @ ..] if x.len() == size => {
                group.decompress(backend, &coordinate(x)?, u64::from(form & 1))
            }
            [form @ (4 | 6 | 7), xy @ ..] if xy.len() == 2 * size => {
                let point = Affine {
                    x: coordinate(&xy[..size])?,
                    y: coordinate(&xy[size..])?,
                };
                if *form != 4 && u64::from(form & 1) != group.compression_bit(backend, &point) {
                    return Err(invalid("its first byte contradicts its y"));
                }
                Some(point).filter(|point| group.is_on_curve(backend, point).declassify())
            }
            _ => {
                let forms = format!(
                    "it must be 00; or 02 or 03 and x; or 04, x and y; with {size} bytes to a coordinate"
                );
                return Err(invalid(&forms));
            }
        };
        let point = point.ok_or_else(|| invalid(&format!("it is not on {}", self.name)))?;
        if point.x == ZERO || !group.in_subgroup(backend, &point).declassify() {
            return Err(invalid(
                "it is outside the subgroup of order n, where reducing a scalar, halving and τ-adic recoding go wrong",
            ));
        }
        Ok(point)
    }
}
