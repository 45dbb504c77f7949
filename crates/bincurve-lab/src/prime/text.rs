//! Fields, elements and points as users write them.

use num_bigint::BigUint;

use super::parameters::Parameters;
use crate::base::element::Element;
use crate::base::error::{Error, Result};
use crate::base::parse;

/// A natural number, or a sum and difference of such and of powers of two, as in `2^61-1`.
pub fn natural(what: &str, text: &str) -> Result<BigUint> {
    if !text.contains('^') {
        return parse::integer(what, text);
    }
    let malformed = || {
        Error::invalid(
            what,
            format!("`{text}` is not a natural number such as 2^61-1"),
        )
    };
    let mut sums = [BigUint::ZERO, BigUint::ZERO];
    for run in text.split('+') {
        for (index, term) in run.split('-').enumerate() {
            sums[index.min(1)] += match term.trim().strip_prefix("2^") {
                Some(exponent) => {
                    BigUint::from(1u8) << exponent.parse::<u16>().map_err(|_| malformed())?
                }
                None => parse::integer(what, term).map_err(|_| malformed())?,
            };
        }
    }
    let [plus, minus] = sums;
    if plus < minus {
        Err(malformed())
    } else {
        Ok(plus - minus)
    }
}

/// A residue of size below p, which may have a minus sign.
pub fn residue(what: &str, text: &str, p: &BigUint) -> Result<BigUint> {
    let negative = text.trim().strip_prefix('-');
    let size = parse::integer(what, negative.unwrap_or(text))?;
    if size >= *p {
        return Err(Error::invalid(what, format!("{size} is not below p = {p}")));
    }
    Ok(if negative.is_some() {
        (p - size) % p
    } else {
        size
    })
}

/// The items of `1,2,3` or of a JSON list.
pub fn list(text: &str) -> Vec<&str> {
    let text = text.trim();
    let inner = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .unwrap_or(text);
    inner
        .split(',')
        .map(|item| item.trim().trim_matches('"'))
        .collect()
}

fn check_length(what: &str, len: usize, n: usize) -> Result<()> {
    if (1..=n).contains(&len) {
        return Ok(());
    }
    Err(Error::invalid(
        what,
        format!("it has {len} coefficients, and the field has degree {n}"),
    ))
}

/// An element's coefficients, lowest degree first. Those left out are zero.
pub fn coefficients(
    what: &str,
    items: &[impl AsRef<str>],
    field: &Parameters,
) -> Result<Vec<BigUint>> {
    check_length(what, items.len(), field.n)?;
    items
        .iter()
        .map(|item| residue(what, item.as_ref(), &field.p))
        .collect()
}

/// At most `n` unreduced coefficients of at most `bits` bits.
pub fn naturals(what: &str, items: &[&str], n: usize, bits: u64) -> Result<Vec<BigUint>> {
    check_length(what, items.len(), n)?;
    let read = |item: &&str| match parse::integer(what, item)? {
        value if value.bits() <= bits => Ok(value),
        value => Err(Error::invalid(
            what,
            format!("{value} has more than {bits} bits"),
        )),
    };
    items.iter().map(read).collect()
}

pub fn element(coefficients: &[BigUint]) -> Element {
    Element::Coefficients(coefficients.iter().map(BigUint::to_string).collect())
}

/// How many hex digits a coefficient takes.
pub fn hex_width(field: &Parameters) -> usize {
    2 * field.p.bits().div_ceil(8) as usize
}

/// The coefficients in hex, highest degree first, each in as many bytes as p.
pub fn packed_hex(element: &Element, field: &Parameters) -> String {
    let hex = |decimal: &str| {
        let value: BigUint = decimal
            .parse()
            .expect("an element's coefficients are decimal");
        format!("{value:0width$x}", width = hex_width(field))
    };
    element.to_string().rsplit(',').map(hex).collect()
}

/// The coordinates of `X:Y`, or of `04` and the [`packed_hex`] of each, which for n = 1 is an
/// uncompressed SEC 1 point. `00` is infinity.
pub fn point(text: &str, field: &Parameters) -> Result<Option<[Vec<BigUint>; 2]>> {
    if text.trim() == "00" {
        return Ok(None);
    }
    if let [x, y] = text.split([':', ';']).collect::<Vec<_>>()[..] {
        let x = coefficients("point's x", &list(x), field)?;
        return Ok(Some([x, coefficients("point's y", &list(y), field)?]));
    }
    let width = field.n * hex_width(field);
    match parse::hex_digits("point", text).as_deref() {
        Ok([0, 4, digits @ ..]) if digits.len() == 2 * width => {
            let read = |what, digits: &[u8]| {
                let value = |digits| {
                    BigUint::from_radix_be(digits, 16)
                        .unwrap_or_default()
                        .to_string()
                };
                coefficients(
                    what,
                    &digits
                        .rchunks(hex_width(field))
                        .map(value)
                        .collect::<Vec<_>>(),
                    field,
                )
            };
            Ok(Some([
                read("point's x", &digits[..width])?,
                read("point's y", &digits[width..])?,
            ]))
        }
        _ => Err(Error::invalid(
            "point",
            "write it as X:Y, each a list of coefficients such as 1,2,3, \
             or for n = 1 as an uncompressed SEC 1 point in hex",
        )),
    }
}

/// The coefficients of a polynomial such as `z^3-2*z+1`, lowest degree first, with no zero on top.
pub fn polynomial(text: &str, p: &BigUint, max_degree: usize) -> Result<Vec<BigUint>> {
    let text: String = text.split_whitespace().collect();
    let signed = text.replace('-', "+-");
    let mut coefficients = vec![];
    for term in signed.strip_prefix('+').unwrap_or(&signed).split('+') {
        let malformed = || {
            let reason =
                format!("`{term}` is not a term such as 2*z^3, of degree at most {max_degree}");
            Error::invalid("modulus", reason)
        };
        let (factor, degree) = match term.split_once('z') {
            None => (term, Some(0)),
            Some((factor, "")) => (factor, Some(1)),
            Some((factor, power)) => (factor, power.strip_prefix('^').and_then(|e| e.parse().ok())),
        };
        let degree = degree
            .filter(|&degree| degree <= max_degree)
            .ok_or_else(malformed)?;
        let factor = match factor {
            "" | "-" if degree > 0 => &format!("{factor}1"),
            _ => factor.strip_suffix('*').unwrap_or(factor),
        };
        coefficients.resize(coefficients.len().max(degree + 1), BigUint::ZERO);
        coefficients[degree] = (residue("modulus", factor, p)? + &coefficients[degree]) % p;
    }
    while coefficients.last() == Some(&BigUint::ZERO) {
        coefficients.pop();
    }
    Ok(coefficients)
}

/// A name that [`polynomial`] reads back.
pub fn polynomial_name(coefficients: &[BigUint]) -> String {
    let term = |(degree, c): (usize, &BigUint)| {
        let factor = if c.bits() == 1 {
            String::new()
        } else {
            format!("{c}*")
        };
        match degree {
            0 => c.to_string(),
            1 => format!("{factor}z"),
            _ => format!("{factor}z^{degree}"),
        }
    };
    let terms = coefficients
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, c)| c.bits() > 0);
    terms.map(term).collect::<Vec<_>>().join("+")
}

/// The texts of p and f, if the description is `p=P,modulus=F` in either order.
pub fn with_modulus(description: &str) -> Option<[&str; 2]> {
    let items: Vec<_> = description
        .split(',')
        .map(|item| item.split_once('='))
        .collect::<Option<_>>()?;
    let value = |name: &str| {
        Some(
            items
                .iter()
                .find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?
                .1,
        )
    };
    Some([value("p")?, value("modulus")?]).filter(|_| items.len() == 2)
}

/// The parameters that the texts of p, n and ω give.
pub fn parameters(p: &str, n: Option<&str>, omega: Option<&str>) -> Result<Parameters> {
    let (p, n) = (
        natural("prime p", p)?,
        parse::integer("degree n", n.unwrap_or("1"))?,
    );
    let omega = omega.map(|omega| residue("omega", omega, &p)).transpose()?;
    Parameters::new(p, &n, omega)
}

/// The field `p=P,n=N,omega=W`, in any order. For a prime field `p=P` is enough.
pub fn field(description: &str) -> Result<Parameters> {
    let refuse = |reason: &str| {
        Error::invalid(
            "field",
            format!("{reason}; write it as p=2^31-1,n=6,omega=5, or as p=7,modulus=z^3+z+1"),
        )
    };
    let mut values = [None; 3];
    for item in description.split(',') {
        let (key, value) = item.split_once('=').unwrap_or((item, ""));
        let index = ["p", "n", "omega"]
            .iter()
            .position(|known| key.trim().eq_ignore_ascii_case(known));
        let index = index.ok_or_else(|| refuse(&format!("`{item}` is none of p, n and omega")))?;
        if values[index].replace(value).is_some() {
            return Err(refuse(&format!("`{key}` is given twice")));
        }
    }
    parameters(
        values[0].ok_or_else(|| refuse("p is missing"))?,
        values[1],
        values[2],
    )
}

/// A name that [`field`] reads back.
pub fn field_name(field: &Parameters) -> String {
    let p = match field.pseudo_mersenne_c() {
        Some(c) if field.p.bits() > 8 => format!("2^{}-{c}", field.p.bits()),
        _ => field.p.to_string(),
    };
    match field.n {
        1 => format!("p={p}"),
        n => format!("p={p},n={n},omega={}", field.omega),
    }
}
