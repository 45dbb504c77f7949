//! Inversion in GF(p^n) by Euclid's algorithm: IE, IP and IM of Lim and Hwang (2000), §3.3.
//!
//! All three keep A·B ≡ F and A·C ≡ G modulo f, and lower the degree of F until it is
//! constant. As printed they fail when A is constant, so that case is taken first. `A` is nonzero,
//! and the capacity `C` is above n.

use super::subfield::Subfield;
use bytemuck::Zeroable;

/// The irreducible f of degree n.
#[derive(Clone, Copy)]
pub enum Modulus<'a, E> {
    /// The subfield's z^n − ω.
    Binomial,
    /// Any, by its n + 1 coefficients, of which the last is 1.
    Monic(&'a [E]),
}

/// A polynomial whose coefficients from `len` on are zero.
struct Polynomial<S: Subfield, const C: usize> {
    coefficients: [S::El; C],
    len: usize,
}

impl<S: Subfield, const C: usize> Polynomial<S, C> {
    fn new(coefficients: &[S::El]) -> Self {
        let mut new = Self {
            coefficients: [Zeroable::zeroed(); C],
            len: coefficients.len(),
        };
        new.coefficients[..new.len].copy_from_slice(coefficients);
        new.trim();
        new
    }

    fn trim(&mut self) {
        while self.len > 0 && self.coefficients[self.len - 1] == Zeroable::zeroed() {
            self.len -= 1;
        }
    }

    /// Sets the first `len` coefficients to those of scale·self + Σ factor·z^shift·other, with one
    /// reduction each. The terms come in order of falling shift.
    #[inline(always)]
    fn combine<const K: usize>(
        &mut self,
        s: &S,
        scale: Option<S::El>,
        terms: [(S::El, usize); K],
        other: &Self,
        len: usize,
    ) {
        let other = &other.coefficients[..other.len];
        let start = if scale.is_some() { 0 } else { terms[K - 1].1 };
        let is_one = self.len == 1 && self.coefficients[0] == s.one();
        for (i, own) in self.coefficients[..len].iter_mut().enumerate().skip(start) {
            let mut sum = match scale {
                Some(scale) if is_one && i == 0 => s.widen(scale),
                Some(scale) if i < self.len => s.mul_wide(scale, *own),
                _ => s.widen(*own),
            };
            for (factor, shift) in terms {
                if let Some(&coefficient) = other.get(i.wrapping_sub(shift)) {
                    sum = s.mul_add(sum, factor, coefficient);
                }
            }
            *own = s.reduce(sum);
        }
        self.len = len;
    }
}

/// The pair (F, B), or (G, C).
struct Row<S: Subfield, const C: usize> {
    remainder: Polynomial<S, C>,
    cofactor: Polynomial<S, C>,
}

impl<S: Subfield, const C: usize> Row<S, C> {
    fn degree(&self) -> usize {
        self.remainder.len - 1
    }

    /// The remainder's coefficient that lies `below` places under its leading one.
    fn top(&self, below: usize) -> S::El {
        self.remainder.coefficients[self.degree() - below]
    }

    /// Sets this row to scale·self − q·other, where q = q₀z^j + q₁z^(j−1) + … cancels the `K`
    /// leading terms of the remainder. Those are not computed.
    #[inline(always)]
    fn eliminate<const K: usize>(
        &mut self,
        s: &S,
        scale: Option<S::El>,
        q: [S::El; K],
        other: &Self,
    ) {
        let j = self.degree() - other.degree();
        let terms = std::array::from_fn::<_, K, _>(|i| (s.neg(q[i]), j - i));
        let len = self.remainder.len - K;
        self.remainder
            .combine(s, scale, terms, &other.remainder, len);
        self.remainder.coefficients[len..len + K].fill(Zeroable::zeroed());
        self.remainder.trim();
        let len = self.cofactor.len.max(other.cofactor.len + j);
        self.cofactor.combine(s, scale, terms, &other.cofactor, len);
    }

    /// IM's first step, on the rows (f, 0) and (A, 1). It multiplies by no 0, 1 or ω that it knows of.
    #[inline(always)]
    fn scale_modulus(&mut self, s: &S, modulus: Modulus<'_, S::El>, g: &Self) {
        let (n, j, zero) = (self.degree(), self.degree() - g.degree(), S::El::zeroed());
        let alpha = s.mul(g.top(0), g.top(0));
        let minus_beta = s.neg(g.top(0));
        let minus_gamma = match self.top(1) {
            next if next == zero => g.top(1),
            next => s.mul_sub(s.widen(g.top(1)), g.top(0), next),
        };
        let addend = &g.remainder.coefficients[..g.remainder.len];
        for (i, own) in self.remainder.coefficients[..n - 1].iter_mut().enumerate() {
            let mut sum = match modulus {
                Modulus::Binomial if i == 0 => s.times_omega(s.widen(s.neg(alpha))),
                _ if *own == zero => s.widen(zero),
                _ => s.mul_wide(alpha, *own),
            };
            for (factor, shift) in [(minus_beta, j), (minus_gamma, j - 1)] {
                if let Some(&coefficient) = addend.get(i.wrapping_sub(shift)) {
                    sum = s.mul_add(sum, factor, coefficient);
                }
            }
            *own = s.reduce(sum);
        }
        self.remainder.coefficients[n - 1..=n].fill(zero);
        self.remainder.trim();
        self.cofactor.coefficients[j - 1..=j].copy_from_slice(&[minus_gamma, minus_beta]);
        self.cofactor.len = j + 1;
    }
}

/// Steps 1, 2-1 and 3, which the three algorithms share. `step` lowers the degree of its first row.
#[inline(always)]
fn run<S: Subfield, const C: usize>(
    s: &S,
    modulus: Modulus<'_, S::El>,
    a: &[S::El],
    out: &mut [S::El],
    step: impl Fn(&mut Row<S, C>, &Row<S, C>),
) {
    let n = s.degree();
    let mut modulus = match modulus {
        Modulus::Binomial => Polynomial::new(&[s.neg(s.omega())]),
        Modulus::Monic(coefficients) => Polynomial::new(coefficients),
    };
    (modulus.coefficients[n], modulus.len) = (s.one(), n + 1);
    let mut f = &mut Row {
        remainder: modulus,
        cofactor: Polynomial::new(&[]),
    };
    let mut g = &mut Row {
        remainder: Polynomial::new(&a[..n]),
        cofactor: Polynomial::new(&[s.one()]),
    };
    out[..n].fill(Zeroable::zeroed());
    if g.degree() == 0 {
        out[0] = s.invert(a[0]);
        return;
    }
    while f.degree() != 0 {
        if f.degree() < g.degree() {
            std::mem::swap(&mut f, &mut g);
        }
        step(f, g);
    }
    let inverse = s.invert(f.top(0));
    for (out, &b) in out
        .iter_mut()
        .zip(&f.cofactor.coefficients[..f.cofactor.len])
    {
        *out = s.mul(inverse, b);
    }
}

/// Algorithm IE: one degree a step, with a subfield inversion in each.
#[inline(never)]
pub fn ie<S: Subfield, const C: usize>(
    s: &S,
    modulus: Modulus<'_, S::El>,
    a: &[S::El],
    out: &mut [S::El],
) {
    run::<S, C>(s, modulus, a, out, |f, g| {
        let alpha = s.mul(f.top(0), s.invert(g.top(0)));
        f.eliminate(s, None, [alpha], g);
    });
}

/// Algorithm IP: two degrees a step, which halves the inversions and the reductions.
#[inline(never)]
pub fn ip<S: Subfield, const C: usize>(
    s: &S,
    modulus: Modulus<'_, S::El>,
    a: &[S::El],
    out: &mut [S::El],
) {
    run::<S, C>(s, modulus, a, out, |f, g| {
        let inverse = s.invert(g.top(0));
        let alpha = s.mul(f.top(0), inverse);
        let beta = s.mul(s.mul_sub(s.widen(f.top(1)), alpha, g.top(1)), inverse);
        f.eliminate(s, None, [alpha, beta], g);
        if f.degree() == g.degree() {
            f.eliminate(s, None, [s.mul(f.top(0), inverse)], g);
        }
    });
}

/// Algorithm IM: IP with F and B scaled in place of each division, so one subfield inversion in all.
#[inline(never)]
pub fn im<S: Subfield, const C: usize>(
    s: &S,
    modulus: Modulus<'_, S::El>,
    a: &[S::El],
    out: &mut [S::El],
) {
    run::<S, C>(s, modulus, a, out, |f, g| {
        if f.degree() == s.degree() {
            f.scale_modulus(s, modulus, g);
        } else {
            let alpha = s.mul(g.top(0), g.top(0));
            let beta = s.mul(f.top(0), g.top(0));
            let gamma = s.mul_sub(s.mul_wide(g.top(0), f.top(1)), f.top(0), g.top(1));
            f.eliminate(s, Some(alpha), [beta, gamma], g);
        }
        if f.degree() == g.degree() {
            f.eliminate(s, Some(g.top(0)), [f.top(0)], g);
        }
    });
}
