//! GF(p)[z]/(f) for any irreducible f, in which Lim and Hwang's IE, IP and IM still work (§3.3).

use num_bigint::BigUint;

use super::Parameters;
use super::euclid::{self, Modulus};
use super::methods;
use super::operation::{Domain, Extension, Operation};
use super::subfield::{Counting, Runtime, Subfield};
use super::surface::{inputs_for, random_operands, read_operands};
use crate::base::clock::{Workload, rotating};
use crate::base::counts::Runs;
use crate::base::counts::{Counter, Op};
use crate::base::element::Element;
use crate::base::error::{Error, Result};
use crate::base::limbs::Residue;
use crate::base::method::Method;
use crate::family::{AnyField, Suitability};
use crate::prime::parameters::MAX_DEGREE;
use crate::prime::text;

const CAPACITY: usize = MAX_DEGREE + 1;

type Polynomial = Vec<BigUint>;
/// n residues, followed by zeros.
type Inverse<S> = [<S as Subfield>::El; CAPACITY];

pub struct AnyModulus {
    name: String,
    /// p and n. Its ω means nothing.
    sizes: Parameters,
    /// The n + 1 coefficients of f, which is monic.
    f: Polynomial,
}

/// a mod b, for a b whose last coefficient is not zero. The result's is not either.
fn remainder(mut a: Polynomial, b: &[BigUint], p: &BigUint) -> Polynomial {
    let inverse = b[b.len() - 1].modinv(p).expect("p is prime");
    while a.len() >= b.len() {
        let (shift, factor) = (a.len() - b.len(), p - &a[a.len() - 1] * &inverse % p);
        a[shift..]
            .iter_mut()
            .zip(b)
            .for_each(|(a, b)| *a += b * &factor);
        a.pop();
    }
    a.iter_mut().for_each(|a| *a %= p);
    a.truncate(
        a.iter()
            .rposition(|a| *a != BigUint::ZERO)
            .map_or(0, |top| top + 1),
    );
    a
}

/// Ben-Or's test: f shares no factor with z^(p^i) − z, for any i up to half its degree.
fn is_irreducible(f: &[BigUint], p: &BigUint) -> bool {
    let product = |a: &[BigUint], b: &[BigUint]| {
        let mut c = vec![BigUint::ZERO; a.len() + b.len()];
        for (i, a) in a.iter().enumerate() {
            c[i..].iter_mut().zip(b).for_each(|(c, b)| *c += a * b);
        }
        remainder(c, f, p)
    };
    let mut power: Polynomial = vec![BigUint::ZERO, 1u8.into()];
    (0..(f.len() - 1) / 2).all(|_| {
        power = (0..p.bits()).rev().fold(vec![1u8.into()], |result, i| {
            let square = product(&result, &result);
            if p.bit(i) {
                product(&square, &power)
            } else {
                square
            }
        });
        let mut difference = power.clone();
        difference.resize(f.len(), BigUint::ZERO);
        difference[1] += p - 1u8;
        let (mut a, mut b) = (f.to_vec(), remainder(difference, f, p));
        while !b.is_empty() {
            (b, a) = (remainder(a, &b, p), b);
        }
        a.len() == 1
    })
}

impl AnyModulus {
    /// From the texts of p and of f, such as `z^3+2*z+1`.
    pub fn new(p: &str, f: &str) -> Result<Self> {
        let prime = text::parameters(p, None, None)?;
        let (p, f) = (&prime.p, text::polynomial(f, &prime.p, MAX_DEGREE)?);
        let refuse = |reason| Err(Error::invalid("modulus", reason));
        if f.len() < 3 || f[f.len() - 1] != 1u8.into() {
            return refuse("its leading term must be z^n, with n at least 2");
        }
        Parameters::check_size(p, f.len() - 1)?;
        if !is_irreducible(&f, p) {
            return refuse("it is reducible");
        }
        Ok(Self::unchecked(p, f))
    }

    /// The same field as z^n − ω gives, modulo (z + 1)^n − ω, which has every term.
    pub fn dense(binomial: &Parameters) -> Self {
        let Parameters { p, n, omega } = binomial;
        let mut f: Polynomial = (0..=*n)
            .map(|i| num_integer::binomial(BigUint::from(*n), i.into()) % p)
            .collect();
        f[0] = (p + 1u8 - omega) % p;
        Self::unchecked(p, f)
    }

    fn unchecked(p: &BigUint, f: Polynomial) -> Self {
        let prime = Parameters {
            p: p.clone(),
            n: 1,
            omega: 1u8.into(),
        };
        let name = format!(
            "{},modulus={}",
            text::field_name(&prime),
            text::polynomial_name(&f)
        );
        Self {
            name,
            sizes: Parameters {
                n: f.len() - 1,
                ..prime
            },
            f,
        }
    }

    /// The method as a function from n residues to n residues.
    fn inverter<S: Subfield>(
        &self,
        method: &Method,
    ) -> Result<impl Fn(&S, &[S::El]) -> Inverse<S> + use<S>> {
        let invert = match methods::operation(method)? {
            Operation::Extension(Extension::Ie) => euclid::ie::<S, CAPACITY>,
            Operation::Extension(Extension::Ip) => euclid::ip::<S, CAPACITY>,
            Operation::Extension(Extension::Im) => euclid::im::<S, CAPACITY>,
            _ => return Err(Error::unsuited(method.name, &self.name, ONLY_EUCLID)),
        };
        let f = self.residues::<S::El>(&self.f);
        Ok(move |s: &S, a: &[S::El]| {
            let mut inverse = [bytemuck::Zeroable::zeroed(); CAPACITY];
            invert(s, Modulus::Monic(&f), a, &mut inverse);
            inverse
        })
    }

    /// Padded with zeros to at least n.
    fn residues<E: Residue>(&self, coefficients: &[BigUint]) -> Vec<E> {
        let mut residues: Vec<E> = coefficients.iter().map(E::from_big).collect();
        residues.resize(residues.len().max(self.sizes.n), E::zeroed());
        residues
    }

    /// The method over the counting subfield.
    fn counting(
        &self,
        method: &Method,
    ) -> Result<impl Fn(&[BigUint], &Counter) -> Polynomial + use<'_>> {
        let (s, invert) = (
            Counting::new(Runtime::<9, 19>::new(&self.sizes)),
            self.inverter(method)?,
        );
        Ok(move |a: &[BigUint], counter: &Counter| {
            let inverse = invert(&s, &self.residues(a));
            counter.count(Op::Invert, 1);
            s.take()
                .for_each(|(name, count)| counter.count(Op::Other(name), count));
            inverse[..self.sizes.n].iter().map(|c| c.to_big()).collect()
        })
    }

    fn timed<S: Subfield + 'static>(
        &self,
        s: S,
        method: &Method,
        seed: u64,
    ) -> Result<Workload<'_>> {
        let inputs =
            random_operands(&self.sizes, Domain::Nonzero, seed).take(inputs_for(Domain::Nonzero));
        let (inputs, invert) = (
            inputs.map(|[a, _]| self.residues(&a)).collect(),
            self.inverter(method)?,
        );
        Ok(rotating(inputs, move |a: &Vec<S::El>| invert(&s, a)))
    }
}

const ONLY_EUCLID: &str = "it needs a modulus z^n - omega; only IE, IP and IM take any other";

impl AnyField for AnyModulus {
    fn name(&self) -> &str {
        &self.name
    }

    fn suits(&self, method: &Method) -> Suitability {
        match methods::operation(method) {
            Ok(Operation::Extension(Extension::Ie | Extension::Ip | Extension::Im)) => Ok(()),
            _ => Err(ONLY_EUCLID.into()),
        }
    }

    fn hex(&self, element: &Element) -> String {
        text::packed_hex(element, &self.sizes)
    }

    fn operands(&self, method: &'static Method, seed: u64) -> Result<crate::family::Operands<'_>> {
        super::surface::vector_operands(&self.sizes, method, seed)
    }

    fn run(
        &self,
        method: &'static Method,
        _: u32,
        operands: &[&str],
        counter: &Counter,
    ) -> Result<Element> {
        let [a, _] = read_operands(&self.sizes, Domain::Nonzero, operands)?;
        Ok(text::element(&self.counting(method)?(&a, counter)))
    }

    fn workload(&self, method: &'static Method, _: u32, seed: u64) -> Result<Workload<'_>> {
        if self.sizes.p.bits() <= 64 {
            self.timed(Runtime::<1, 3>::new(&self.sizes), method, seed)
        } else {
            self.timed(Runtime::<9, 19>::new(&self.sizes), method, seed)
        }
    }

    fn runs(&self, method: &'static Method, _: u32, seed: u64) -> Result<Runs<'_>> {
        let (invert, counter) = (self.counting(method)?, Counter::default());
        Ok(Box::new(
            random_operands(&self.sizes, Domain::Nonzero, seed).map(move |[a, _]| {
                invert(&a, &counter);
                counter.take().online()
            }),
        ))
    }
}
