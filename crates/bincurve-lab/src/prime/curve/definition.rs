//! Reads and checks the JSON that defines a curve. The built-in curves take the same way.

use std::sync::{Arc, LazyLock, OnceLock};

use num_bigint::{BigInt, BigUint};
use serde_json::Value;

use super::frobenius::Expansion;
use super::ladder::MontgomeryForm;
use super::{Curve, DoublingKind, Point};
use crate::base::error::{Error, Result};
use crate::base::parse;
use crate::base::point_count::{self, WRONG_COFACTOR};
use crate::base::primality::is_prime;
use crate::family::AnyCurve;
use crate::family::Setup;
use crate::prime::field::{AnyWidth, El, Parameters, PrimeField, TUNED};
use crate::prime::text;

/// A built-in curve's definition, and the curve once someone has asked for it.
type Entry = (Value, OnceLock<Result<Arc<Curve<TUNED>>>>);

static BUILT_IN: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let definitions: Vec<Value> =
        serde_json::from_str(include_str!("curves.json")).unwrap_or_default();
    definitions
        .into_iter()
        .map(|json| (json, OnceLock::new()))
        .collect()
});

fn names_of(json: &Value) -> impl Iterator<Item = &str> {
    let aliases = json["aliases"].as_array().into_iter().flatten();
    [&json["name"]]
        .into_iter()
        .chain(aliases)
        .filter_map(Value::as_str)
}

/// Every name of every built-in curve.
pub fn names() -> Vec<String> {
    BUILT_IN
        .iter()
        .flat_map(|(json, _)| names_of(json))
        .map(String::from)
        .collect()
}

pub fn named(name: &str) -> Option<Result<Arc<Curve<TUNED>>>> {
    let matches = |json| names_of(json).any(|known| known.eq_ignore_ascii_case(name));
    let (json, curve) = BUILT_IN.iter().find(|(json, _)| matches(json))?;
    let build = || match AnyWidth::new(parameters(json)?) {
        AnyWidth::Tuned(field) => define(json, field).map(Arc::new),
        AnyWidth::General(_) => Err(Error::invalid(
            "built-in curve",
            "its field is not specialised",
        )),
    };
    Some(curve.get_or_init(build).clone())
}

pub fn built_in(name: &str) -> Result<Arc<Curve<TUNED>>> {
    named(name).unwrap_or_else(|| Err(Error::unknown("curve", name, names())))
}

pub fn from_json(json: &Value) -> Result<Arc<dyn AnyCurve>> {
    Ok(match AnyWidth::new(parameters(json)?) {
        AnyWidth::Tuned(field) => Arc::new(define(json, field)?),
        AnyWidth::General(field) => Arc::new(define(json, field)?),
    })
}

/// The value at a path such as `generator/x`, with the name that errors give it.
struct Key<'a> {
    what: String,
    value: Option<&'a Value>,
}

impl<'a> Key<'a> {
    fn new(json: &'a Value, path: &str) -> Self {
        let value = json
            .pointer(&format!("/{path}"))
            .filter(|value| !value.is_null());
        Self {
            what: format!("value of `{}`", path.replace('/', ".")),
            value,
        }
    }

    fn required(&self) -> Result<&'a Value> {
        self.value
            .ok_or_else(|| Error::invalid(&self.what, "it is missing"))
    }

    fn text_of(&self, value: &Value) -> Result<String> {
        match value {
            Value::String(text) => Ok(text.clone()),
            // Any other number has been rounded already.
            Value::Number(number) if !number.is_f64() => Ok(number.to_string()),
            _ => Err(Error::invalid(
                &self.what,
                "it must be an integer, in quotes if it is long",
            )),
        }
    }

    fn text(&self) -> Result<Option<String>> {
        self.value.map(|value| self.text_of(value)).transpose()
    }

    fn natural(&self) -> Result<BigUint> {
        text::natural(&self.what, &self.text_of(self.required()?)?)
    }

    fn signed(&self) -> Result<Option<BigInt>> {
        let read = |text: String| parse::signed(&self.what, &text);
        self.text()?.map(read).transpose()
    }

    /// A list of coefficients, or a constant.
    fn element<const W: usize>(&self, field: &PrimeField<W>) -> Result<El<W>> {
        let value = self.required()?;
        let items = value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice);
        let items = items
            .iter()
            .map(|item| self.text_of(item))
            .collect::<Result<Vec<_>>>()?;
        Ok(field
            .arithmetic
            .load(&text::coefficients(&self.what, &items, &field.parameters)?))
    }
}

fn parameters(json: &Value) -> Result<Parameters> {
    let [p, n, omega] = ["p", "n", "omega"].map(|key| Key::new(json, key));
    text::parameters(
        &p.text_of(p.required()?)?,
        n.text()?.as_deref(),
        omega.text()?.as_deref(),
    )
}

fn refuse<T>(reason: &str) -> Result<T> {
    Err(Error::invalid("curve definition", reason))
}

fn define<const W: usize>(json: &Value, field: PrimeField<W>) -> Result<Curve<W>> {
    if field.parameters.p.bits() <= 2 {
        return refuse("y^2 = x^3 + ax + b needs p > 3");
    }
    let element = |path| Key::new(json, path).element(&field);
    let (f, a, b) = (&*field.arithmetic, element("a")?, element("b")?);
    let cubed = f.mul(&f.integer(4), &f.mul(&f.sqr(&a), &a));
    if f.is_zero(&f.add(&cubed, &f.mul(&f.integer(27), &f.sqr(&b)))) {
        return refuse("the curve is singular: 4a^3 + 27b^2 = 0");
    }
    let (order, cofactor) = orders(json, &field.parameters)?;
    let minus_three = f.is_zero(&f.add(&a, &f.integer(3)));
    let mut curve = Curve {
        name: parse::curve_name(json),
        a,
        b,
        generator: Some(Point {
            x: element("generator/x")?,
            y: element("generator/y")?,
        }),
        order,
        doubling: if minus_three {
            DoublingKind::MinusThree
        } else {
            DoublingKind::Repeated
        },
        montgomery: montgomery_form(json, &field, [a, b])?,
        expansion: Err("it needs n > 1, with a and b in GF(p)"),
        setup: Setup::default(),
        inputs: OnceLock::new(),
        field: Arc::new(field),
    };
    curve.check_point("generator", &curve.generator)?;
    if !point_count::is_right(&curve, &curve.order, &cofactor) {
        return refuse(WRONG_COFACTOR);
    }
    let f = curve.group().f;
    if curve.field.parameters.n > 1 && [a, b].iter().all(|c| f.equal(c, &f.frobenius(c))) {
        curve.expansion = expansion(&curve, Key::new(json, "base_trace").signed()?, cofactor);
    }
    Ok(curve)
}

/// The order of the generator, and the cofactor.
fn orders(json: &Value, field: &Parameters) -> Result<(BigUint, BigUint)> {
    let order = Key::new(json, "order").natural()?;
    let cofactor = Key::new(json, "cofactor");
    let cofactor = if cofactor.value.is_some() {
        cofactor.natural()?
    } else {
        1u8.into()
    };
    let size = BigInt::from(field.size());
    let trace = &size + 1u8 - BigInt::from(&order * &cofactor);
    if &trace * &trace > size * 4u8 {
        return refuse("order times cofactor is outside Hasse's bounds for the number of points");
    }
    if !order.bit(0) || !is_prime(&order) {
        return refuse("the order is not an odd prime");
    }
    Ok((order, cofactor))
}

fn montgomery_form<const W: usize>(
    json: &Value,
    field: &PrimeField<W>,
    weierstrass: [El<W>; 2],
) -> Result<Option<MontgomeryForm<W>>> {
    if json["montgomery"].is_null() {
        return Ok(None);
    }
    let (f, a) = (
        &*field.arithmetic,
        Key::new(json, "montgomery/A").element(field)?,
    );
    let b = Key::new(json, "montgomery/B").element(field)?;
    let form = (!f.is_zero(&b)).then(|| MontgomeryForm::new(f, &a, &b));
    let same = |form: &MontgomeryForm<W>| {
        form.weierstrass(f)
            .iter()
            .zip(&weierstrass)
            .all(|(x, y)| f.equal(x, y))
    };
    match form.filter(same) {
        None => {
            refuse("the Montgomery form needs a = (3 - A^2)/(3B^2) and b = (2A^3 - 9A)/(27B^3)")
        }
        form => Ok(form),
    }
}

/// The expansion on a subfield curve. Unless its trace over GF(p) is given, the cofactor is taken
/// for its number of points there.
fn expansion<const W: usize>(
    curve: &Curve<W>,
    trace: Option<BigInt>,
    cofactor: BigUint,
) -> std::result::Result<Expansion, &'static str> {
    let field = &curve.field.parameters;
    let trace = trace.unwrap_or_else(|| BigInt::from(&field.p + 1u8) - BigInt::from(cofactor));
    Expansion::new(field, trace).filter(|expansion| curve.group().obeys(expansion, &curve.generator)).ok_or(
        "it needs a generator outside E(GF(p)), and the right `base_trace`, p + 1 - #E(GF(p)), in the definition",
    )
}
