//! Any field behind one interface, for work that need not be fast, and a curve's group law on it.

use num_bigint::BigUint;

use crate::base::clock::Workload;
use crate::base::element::Element;
use crate::base::error::Result;
use crate::base::random::Random;

/// An element of any field, in a form that is unique. Zero is all zeros.
pub(crate) type Register = [u64; 32];

pub(crate) const ZERO: Register = [0; 32];

/// An operation of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operator {
    /// a + b.
    Add,
    /// a − b.
    Sub,
    /// ab.
    Mul,
    /// a².
    Sqr,
    /// 1/a.
    Invert,
    /// √a, over GF(2ᵐ).
    Sqrt,
    /// A root of x² + x = a, over GF(2ᵐ) with odd m.
    Solve,
    /// a^p, for the characteristic p.
    Frobenius,
}

/// One step of a straight-line program, with the places of its operands and of its result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub operator: Operator,
    pub operands: [usize; 2],
    pub result: usize,
}

pub(crate) trait Calculator {
    fn characteristic(&self) -> BigUint;
    fn degree(&self) -> usize;
    /// An element as the user wrote it. `what` names it in the error.
    fn read(&self, what: &str, text: &str) -> Result<Register>;
    fn write(&self, a: &Register) -> Element;
    /// The element whose coefficients are the digits of `number` in base p.
    fn numbered(&self, number: &BigUint) -> Register;
    /// `None` if there is no such inverse or root. The field must [offer](Self::offers) it.
    fn apply(&self, operator: Operator, a: &Register, b: &Register) -> Option<Register>;
    /// The program on the field's fastest arithmetic, over each of these sets of registers in turn.
    fn interpret(&self, program: Vec<Instruction>, sets: &[Vec<Register>]) -> Workload<'_>;

    fn is_binary(&self) -> bool {
        self.characteristic() == 2u8.into()
    }

    /// `Err` says what the operator needs.
    fn offers(&self, operator: Operator) -> std::result::Result<(), &'static str> {
        match operator {
            Operator::Sqrt if !self.is_binary() => Err("a square root needs GF(2^m)"),
            Operator::Solve if !self.is_binary() || self.degree().is_multiple_of(2) => {
                Err("solving x² + x = c needs GF(2^m) with odd m")
            }
            _ => Ok(()),
        }
    }

    fn size(&self) -> BigUint {
        self.characteristic().pow(self.degree() as u32)
    }

    /// 1 + 1 + … + 1.
    fn integer(&self, count: &BigUint) -> Register {
        self.numbered(&(count % self.characteristic()))
    }

    fn random_nonzero(&self, random: &mut Random) -> Register {
        self.numbered(&(random.below(&(self.size() - 1u8)) + 1u8))
    }

    fn add(&self, a: &Register, b: &Register) -> Register {
        self.apply(Operator::Add, a, b).unwrap_or(ZERO)
    }

    fn sub(&self, a: &Register, b: &Register) -> Register {
        self.apply(Operator::Sub, a, b).unwrap_or(ZERO)
    }

    fn mul(&self, a: &Register, b: &Register) -> Register {
        self.apply(Operator::Mul, a, b).unwrap_or(ZERO)
    }

    fn power(&self, a: &Register, exponent: usize) -> Register {
        (0..exponent).fold(self.integer(&1u8.into()), |power, _| self.mul(&power, a))
    }

    fn div(&self, a: &Register, b: &Register) -> Option<Register> {
        Some(self.mul(a, &self.apply(Operator::Invert, b, b)?))
    }
}

/// x and y. `None` is infinity.
pub(crate) type Point = Option<[Register; 2]>;

/// The chord and tangent rule on y² + xy = x³ + ax² + b, or for odd p on y² = x³ + ax + b.
pub(crate) struct Law<'a> {
    pub f: &'a dyn Calculator,
    pub a: Register,
    pub b: Register,
}

impl Law<'_> {
    pub fn neg(&self, p: &Point) -> Point {
        let (f, [x, y]) = (self.f, p.as_ref()?);
        Some([*x, f.sub(if f.is_binary() { x } else { &ZERO }, y)])
    }

    pub fn add(&self, p: &Point, q: &Point) -> Point {
        let (f, Some([x1, y1]), Some([x2, y2])) = (self.f, p, q) else {
            return p.or(*q);
        };
        let slope = if x1 != x2 {
            f.div(&f.sub(y1, y2), &f.sub(x1, x2))?
        } else if *q == self.neg(p) {
            return None;
        } else if f.is_binary() {
            f.add(x1, &f.div(y1, x1)?)
        } else {
            let rise = f.mul(&f.mul(x1, x1), &f.integer(&3u8.into()));
            f.div(&f.add(&rise, &self.a), &f.add(y1, y1))?
        };
        let mut x = f.sub(&f.mul(&slope, &slope), &f.add(x1, x2));
        if f.is_binary() {
            x = f.add(&x, &f.add(&slope, &self.a));
        }
        self.neg(&Some([x, f.add(&f.mul(&slope, &f.sub(&x, x1)), y1)]))
    }

    pub fn times(&self, k: &BigUint, p: &Point) -> Point {
        (0..k.bits()).rev().fold(None, |sum, i| {
            let twice = self.add(&sum, &sum);
            if k.bit(i) { self.add(&twice, p) } else { twice }
        })
    }

    pub fn frobenius(&self, p: &Point) -> Point {
        p.map(|p| p.map(|c| self.f.apply(Operator::Frobenius, &c, &c).unwrap_or(ZERO)))
    }
}
