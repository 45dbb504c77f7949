//! The promised names and types of `bincurve::gls254`. This list only gains lines.

use std::hash::Hash;

use bincurve::gls254::{self, Element, Message, PublicKey, Scalar, SecretKey, SecretScalar};
use bincurve::{Random, Result, SecretBytes};

const _: [usize; 3] = [
    gls254::ELEMENT_LEN,
    gls254::SCALAR_LEN,
    gls254::SIGNATURE_LEN,
];
const _: fn() -> [u8; 32] = gls254::order;
const _: fn(&'static [Message<'static>], &mut [u8]) -> Result<()> = gls254::hash_many;
const _: fn(&SecretScalar, &[u8], &mut [u8]) -> Result<()> = gls254::mul_many;
const _: fn(&[u8]) -> Result<Element> = gls254::sum_many;
const _: fn(&[SecretScalar], &[Element]) -> Result<Element> = gls254::msm;
const _: fn(&[Scalar], &[Element]) -> Result<Element> = gls254::msm_vartime;

const _: fn(&'static str, &'static [u8]) -> Result<Message<'static>> = Message::new;

const _: [fn() -> Result<Element>; 2] = [Element::identity, Element::generator];
const _: fn(&SecretScalar) -> Result<Element> = Element::mul_base;
const _: fn(&[u8]) -> Result<Element> = Element::from_bytes;
const _: fn(&Element) -> [u8; 32] = Element::to_bytes;
const _: fn(&'static str) -> Result<Element> = Element::hash;
const _: fn(&Element) -> bool = Element::is_identity;

const _: fn(&[u8]) -> Result<Scalar> = Scalar::from_bytes;
const _: fn(&[u8]) -> Scalar = Scalar::reduce;
const _: fn(&Scalar) -> Result<Scalar> = Scalar::invert;
const _: fn(&Scalar) -> [u8; 32] = Scalar::to_bytes;
const _: fn(&[u8]) -> Result<SecretScalar> = SecretScalar::from_bytes;
const _: fn(&[u8]) -> SecretScalar = SecretScalar::reduce;
const _: fn(&mut dyn Random) -> Result<SecretScalar> = SecretScalar::random;
const _: fn(&SecretScalar) -> Result<SecretScalar> = SecretScalar::invert;
const _: fn(&SecretScalar) -> SecretBytes = SecretScalar::to_bytes;

const _: fn() -> Result<SecretKey> = SecretKey::generate;
const _: fn(&mut dyn Random) -> Result<SecretKey> = SecretKey::generate_with;
const _: fn(&[u8]) -> Result<SecretKey> = SecretKey::from_bytes;
const _: fn(&SecretScalar) -> Result<SecretKey> = SecretKey::from_scalar;
const _: fn(&SecretKey) -> SecretBytes = SecretKey::to_bytes;
const _: fn(&SecretKey) -> &SecretScalar = SecretKey::as_scalar;
const _: fn(&SecretKey) -> &PublicKey = SecretKey::public_key;
const _: fn(&SecretKey, &'static [u8]) -> [u8; 48] = SecretKey::sign;
const _: fn(&SecretKey, Message<'static>, &[u8]) -> [u8; 48] = SecretKey::sign_seeded;
const _: fn(&SecretKey, &PublicKey) -> SecretBytes = SecretKey::derive;

const _: fn(&[u8]) -> Result<PublicKey> = PublicKey::from_bytes;
const _: fn(&Element) -> Result<PublicKey> = PublicKey::from_element;
const _: fn(&PublicKey) -> [u8; 32] = PublicKey::to_bytes;
const _: fn(&PublicKey) -> &Element = PublicKey::as_element;
const _: fn(&PublicKey, &'static [u8; 3], &[u8]) -> Result<()> = PublicKey::verify;

const fn shared<T: Clone + Send + Sync>() {}
const fn comparable<T: Eq + Hash>() {}
const _: [(); 3] = [
    shared::<SecretKey>(),
    shared::<SecretScalar>(),
    shared::<Element>(),
];
const _: [(); 3] = [
    comparable::<PublicKey>(),
    comparable::<Scalar>(),
    comparable::<Element>(),
];

#[test]
fn debug_hides_secrets() {
    let k = SecretScalar::from(0x7777_7777);
    let key = SecretKey::from_scalar(&k).unwrap();
    assert_eq!(
        format!("{k:?} {key:?} {:?}", Message::from("private")),
        "SecretScalar(..) SecretKey(gls254, ..) Message(\"\", ..)"
    );
}
