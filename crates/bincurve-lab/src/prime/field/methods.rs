//! The field methods for GF(p^n), each with the code that it selects.

use super::operation::{Extension, Operation, P224};
use crate::base::error::{Error, Result};
use crate::base::method::{Kind, Method};

const ANY_FIELD: &str = "any GF(p^n) but P-224's";
const EXTENSIONS: &str = "GF(p^n) with n > 1";
const ANY_MODULUS: &str = "GF(p^n) with n > 1, modulo any irreducible polynomial";
const P224_FIELD: &str = "P-224";
const P224_SSE2: &str = "P-224, on a CPU with SSE2";
const MULTIPLICATION: &str = "Lim and Hwang 2000, §3.2";
const INVERSION: &str = "Lim and Hwang 2000, §3.3";
const FONG: &str = "Fong et al. 2003, §2.2";

const fn unary(
    name: &'static str,
    source: &'static str,
    summary: &'static str,
    suits: &'static str,
) -> Method {
    Method::new(name, Kind::Field, source, summary, suits)
}

const fn product(
    name: &'static str,
    source: &'static str,
    summary: &'static str,
    suits: &'static str,
) -> Method {
    unary(name, source, summary, suits).binary()
}

#[rustfmt::skip]
static EXTENSION: [(Extension, Method); 16] = [
    (Extension::ReduceEach, product("oef-mul-reduce-each", MULTIPLICATION,
        "Schoolbook multiplication that reduces each of the n^2 terms", EXTENSIONS)),
    (Extension::Accumulate, product("oef-mul-accumulate", "Lim and Hwang 2000, equation (3)",
        "Accumulates each coefficient, then reduces it once", ANY_FIELD)),
    (Extension::KaratsubaWords, product("oef-mul-karatsuba-words", MULTIPLICATION,
        "Karatsuba on each pair of coefficients: n(n+1)/2 products", EXTENSIONS)),
    (Extension::KaratsubaBlocks, product("oef-mul-karatsuba-blocks", MULTIPLICATION,
        "Karatsuba on two halves: about 3n^2/4 products", EXTENSIONS)),
    (Extension::Vector, product("oef-mul-vector", "after Lim and Hwang 2000, equation (3)",
        "Accumulates and reduces four coefficients to a register",
        "the six built-in fields with p < 2^28, on a CPU with AVX2")),
    (Extension::Square, unary("oef-sqr", MULTIPLICATION,
        "Squaring with n(n+1)/2 products", ANY_FIELD)),
    (Extension::Reduce, unary("oef-reduce", MULTIPLICATION,
        "Reduces coefficients of 2m bits by folding with 2^m = c", "GF(p^n) with p = 2^m - c, c small")),
    (Extension::Ie, unary("oef-inv-ie", "Lim and Hwang 2000, Algorithm IE",
        "Extended Euclid, one degree a step", ANY_MODULUS)),
    (Extension::Ip, unary("oef-inv-ip", "Lim and Hwang 2000, Algorithm IP",
        "Extended Euclid, two degrees a step", ANY_MODULUS)),
    (Extension::Im, unary("oef-inv-im", "Lim and Hwang 2000, Algorithm IM",
        "Extended Euclid that scales instead of dividing: one subfield inversion", ANY_MODULUS)),
    (Extension::Quadratic, unary("oef-inv-quadratic", INVERSION, "Closed form for n = 2", "GF(p^2)")),
    (Extension::Cubic, unary("oef-inv-cubic", INVERSION, "Closed form for n = 3", "GF(p^3)")),
    (Extension::BaileyPaar, unary("oef-inv-bailey-paar", "Lim and Hwang 2000, §3.3; Bailey and Paar 1999",
        "The product of the conjugates, divided by the norm", EXTENSIONS)),
    (Extension::Matrix, unary("oef-inv-matrix", "Lim and Hwang 2000, §3.3; Kobayashi et al. 1999",
        "Solves A*B = 1 as n linear equations", EXTENSIONS)),
    (Extension::SubfieldTable, unary("oef-inv-subfield-table", "Lim and Hwang 2000, §4.1",
        "Inverts a constant by table look-up", "GF(p^n) with p < 2^16")),
    (Extension::SubfieldEuclid, unary("oef-inv-subfield-euclid", "Lim and Hwang 2000, §4.1",
        "Inverts a constant by Euclid's algorithm, in a binary form above 64 bits", "any GF(p^n)")),
];

#[rustfmt::skip]
static PRIME_224: [(P224, Method); 8] = [
    (P224::OperandScanning, product("p224-mul-operand-scanning", FONG,
        "Row by row on seven 32-bit words", P224_FIELD)),
    (P224::ProductScanning, product("p224-mul-product-scanning", FONG,
        "Column by column on seven 32-bit words", P224_FIELD)),
    (P224::Karatsuba, product("p224-mul-karatsuba", "Fong et al. 2003, Table 3",
        "Karatsuba of depth 2: 36 products of 32-bit words", P224_FIELD)),
    (P224::Fragments, product("p224-mul-fragments", "Fong et al. 2003, Example 2.2",
        "Columns of 28-bit fragments, accumulated in vector registers", P224_SSE2)),
    (P224::Moore, product("p224-mul-moore", "Fong et al. 2003, Example 2.3",
        "Two products of 29-bit fragments at a time, carries last", P224_SSE2)),
    (P224::Float, product("p224-mul-float", "Fong et al. 2003, §2.2, after Bernstein",
        "Ten 24-bit limbs in double-precision floating point", P224_FIELD)),
    (P224::Limbs, product("p224-mul-limbs", "beside Fong et al. 2003, §2.2",
        "Four signed 64-bit limbs in radix 2^56, on the 64-bit multiplier", P224_FIELD)),
    (P224::LimbsSquare, unary("p224-sqr-limbs", "beside Fong et al. 2003, §2.2",
        "Squaring on the same limbs: ten products", P224_FIELD)),
];

pub fn all() -> impl Iterator<Item = &'static Method> {
    let extension = EXTENSION.iter().map(|(_, method)| method);
    extension.chain(PRIME_224.iter().map(|(_, method)| method))
}

pub fn find<T: Copy>(entries: &[(T, Method)], wanted: &Method) -> Result<T> {
    let found = entries
        .iter()
        .find(|(_, method)| method.name == wanted.name);
    let foreign = || Error::invalid("method", format!("`{}` does something else", wanted.name));
    found.map(|(code, _)| *code).ok_or_else(foreign)
}

pub fn operation(method: &Method) -> Result<Operation> {
    let extension = find(&EXTENSION, method).map(Operation::Extension);
    extension.or_else(|_| find(&PRIME_224, method).map(Operation::P224))
}
