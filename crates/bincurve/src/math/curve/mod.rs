//! Curves y^2 + xy = x^3 + ax^2 + b, each with a generator G of prime order n.

#[cfg(feature = "custom-curves")]
mod custom;
mod named;
pub(crate) mod names;

use core::{fmt, hash, ptr};

use bincurve_arith::{Affine, Group, Words, words};

#[cfg(feature = "custom-curves")]
pub use self::custom::CurveParameters;
use self::named::Named;
use crate::base::wiping::{Depth, Work};
use crate::{Bytes, Error, Field, Point, Result};

/// A binary curve, with its generator.
///
/// It parses from a SEC, NIST, X9.62, WTLS or DSTU name in any case, or from an OID. Two curves
/// are equal if their parameters are, so a WTLS curve that repeats a SEC one equals it, though
/// each keeps its own name and OID.
#[derive(Clone)]
pub struct Curve(Inner);

#[derive(Clone)]
enum Inner {
    Named(&'static Named, &'static Group),
    #[cfg(feature = "custom-curves")]
    Custom(alloc::sync::Arc<Group>),
}

macro_rules! constants {
    ($($name:ident, $feature:literal, $entry:ident, $doc:literal;)*) => {$(
        #[doc = $doc]
        #[cfg(feature = $feature)]
        pub const $name: Curve = match bincurve_arith::curves::$entry {
            Some(group) => Curve(Inner::Named(&named::$entry, group)),
            None => panic!("the feature turns the curve on"),
        };
    )*};
}

impl Curve {
    /// The stack that secret work takes.
    #[inline]
    pub(crate) fn depth(&self, work: Work) -> Depth {
        let degree = self.degree();
        // The other Koblitz curves are of the general tier, and take the ladder.
        Depth::of(work, degree, || {
            matches!(degree, 163 | 233 | 283 | 409 | 571) && self.is_koblitz()
        })
    }

    constants! {
        K163, "k163", SECT163K1, "NIST K-163, or sect163k1.";
        B163, "b163", SECT163R2, "NIST B-163, or sect163r2.";
        K233, "k233", SECT233K1, "NIST K-233, or sect233k1.";
        B233, "b233", SECT233R1, "NIST B-233, or sect233r1.";
        K283, "k283", SECT283K1, "NIST K-283, or sect283k1.";
        B283, "b283", SECT283R1, "NIST B-283, or sect283r1.";
        K409, "k409", SECT409K1, "NIST K-409, or sect409k1.";
        B409, "b409", SECT409R1, "NIST B-409, or sect409r1.";
        K571, "k571", SECT571K1, "NIST K-571, or sect571k1.";
        B571, "b571", SECT571R1, "NIST B-571, or sect571r1.";
        CURVE2251, "curve2251", CURVE2251, "CURVE2251, over GF(2^251).";
    }

    /// Every named curve in this build.
    pub fn all() -> impl Iterator<Item = Curve> {
        named::BUILT.iter().filter_map(|entry| entry.curve().ok())
    }

    #[inline]
    pub(crate) fn group(&self) -> &Group {
        match &self.0 {
            Inner::Named(_, group) => group,
            #[cfg(feature = "custom-curves")]
            Inner::Custom(group) => group,
        }
    }

    fn entry(&self) -> &'static Named {
        match self.0 {
            Inner::Named(entry, _) => entry,
            #[cfg(feature = "custom-curves")]
            Inner::Custom(_) => &named::CUSTOM,
        }
    }

    /// Checks that `other` is this curve.
    #[inline]
    pub(crate) fn same(&self, other: &Curve) -> Result<()> {
        if self == other {
            return Ok(());
        }
        Err(Error::CurveMismatch {
            expected: self.name(),
            found: other.name(),
        })
    }

    pub(crate) fn element_bytes(&self, value: &Words) -> Bytes {
        Bytes::from_words(value, self.field_len())
    }

    /// The main name, such as `sect283k1`, or `custom`.
    pub fn name(&self) -> &'static str {
        self.entry().name
    }

    /// NIST's name, such as `K-283`.
    pub fn nist_name(&self) -> Option<&'static str> {
        let nist = matches!(self.standing(), Standing::Disallowed | Standing::Deprecated);
        self.aliases().next().filter(|_| nist)
    }

    /// The curve's other names, NIST's first.
    pub fn aliases(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.entry().aliases.iter().copied()
    }

    /// The object identifier, in dotted form.
    pub fn oid(&self) -> Option<&'static str> {
        Some(self.entry().oid).filter(|oid| !oid.is_empty())
    }

    /// Where the curve comes from, and what its standard says of it today.
    pub fn standing(&self) -> Standing {
        self.entry().standing
    }

    /// Whether the curve is known only by its parameters.
    pub fn is_custom(&self) -> bool {
        self.standing() == Standing::Custom
    }

    /// Whether a is 0 or 1 and b is 1, so that the Frobenius map acts on the curve.
    pub fn is_koblitz(&self) -> bool {
        let group = self.group();
        *group.b() == words::ONE && [words::ZERO, words::ONE].contains(group.a())
    }

    /// Whether the curve has arithmetic compiled for it alone, which is the fastest kind.
    pub fn is_tuned(&self) -> bool {
        self.entry().tuned
    }

    /// The strength against generic attacks: half the bits of n.
    pub fn security_bits(&self) -> usize {
        self.order_bits() / 2
    }

    /// m, the degree of the field GF(2^m).
    pub fn degree(&self) -> usize {
        self.group().field().degree()
    }

    /// The field of the coordinates.
    pub fn field(&self) -> Field {
        Field(self.group().field().clone())
    }

    /// The length of a coordinate or a shared secret, in bytes.
    pub fn field_len(&self) -> usize {
        self.degree().div_ceil(8)
    }

    /// The number of bits in n.
    pub fn order_bits(&self) -> usize {
        self.group().order().bits()
    }

    /// The length of a private key, or of half a raw signature, in bytes.
    pub fn order_len(&self) -> usize {
        self.order_bits().div_ceil(8)
    }

    /// n, the order of the generator.
    pub fn order(&self) -> Bytes {
        Bytes::from_words(self.group().order().n(), self.order_len())
    }

    /// h: the curve has hn points.
    pub fn cofactor(&self) -> u64 {
        self.group().cofactor()
    }

    /// The coefficient a.
    pub fn a(&self) -> Bytes {
        self.element_bytes(self.group().a())
    }

    /// The coefficient b.
    pub fn b(&self) -> Bytes {
        self.element_bytes(self.group().b())
    }

    /// x of the generator.
    pub fn generator_x(&self) -> Bytes {
        self.element_bytes(&self.group().generator().x)
    }

    /// y of the generator.
    pub fn generator_y(&self) -> Bytes {
        self.element_bytes(&self.group().generator().y)
    }

    /// The generator G. Fails only as [`backend`](crate::backend()) does.
    pub fn generator(&self) -> Result<Point> {
        Point::trusted(self, *self.group().generator())
    }

    /// The point at infinity. Fails only as [`backend`](crate::backend()) does.
    pub fn infinity(&self) -> Result<Point> {
        Point::trusted(self, Affine::INFINITY)
    }
}

/// Whether two groups have the same parameters.
fn same_parameters(a: &Group, b: &Group) -> bool {
    a.generator() == b.generator()
        && (a.a(), a.b(), a.order().n()) == (b.a(), b.b(), b.order().n())
        && (a.field(), a.cofactor()) == (b.field(), b.cofactor())
}

impl PartialEq for Curve {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.group(), other.group()) || same_parameters(self.group(), other.group())
    }
}

impl Eq for Curve {}

impl hash::Hash for Curve {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.group().generator().x.hash(state);
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Curve({self})")
    }
}

/// Where a curve comes from, and what its standard says of it today. It displays as a sentence.
///
/// This says nothing of size: see [`Curve::security_bits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standing {
    /// A NIST curve that SP 800-186 deprecates, as it does every binary curve.
    Deprecated,
    /// A NIST curve too small for SP 800-131A to allow new signatures or key agreement.
    Disallowed,
    /// A SEC 2, X9.62 or WTLS curve that NIST never adopted.
    Legacy,
    /// An X9.62 curve whose field has composite degree, which lays it open to Weil descent.
    CompositeDegree,
    /// A curve of DSTU 4145-2002.
    Dstu,
    /// A curve from the research literature.
    Research,
    /// A curve known only by its parameters.
    Custom,
}

impl Standing {
    /// One word, for tables and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Deprecated => "deprecated",
            Self::Disallowed => "disallowed",
            Self::Legacy => "legacy",
            Self::CompositeDegree => "composite-degree",
            Self::Dstu => "dstu",
            Self::Research => "research",
            Self::Custom => "custom",
        }
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Deprecated => "a NIST curve, deprecated by SP 800-186 like every binary curve",
            Self::Disallowed => "a NIST curve, too small for new use under SP 800-131A",
            Self::Legacy => "a legacy curve that NIST never adopted",
            Self::CompositeDegree => {
                "a legacy curve whose field has composite degree, so Weil descent may weaken it"
            }
            Self::Dstu => "a curve of Ukraine's signature standard, DSTU 4145-2002",
            Self::Research => "a curve from the research literature, in no standard",
            Self::Custom => "a custom curve, which passed validation but is in no standard",
        })
    }
}
