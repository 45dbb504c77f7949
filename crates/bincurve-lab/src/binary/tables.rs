//! The linear maps of a field as tables, each built when it is first used.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use bincurve_arith::cpu::Backend;
use bincurve_arith::field::{Dynamic, Field};
use bincurve_arith::words::{ONE, ZERO, xor};
use bincurve_arith::{Modulus, Words};

use super::lab_field::span;
use super::poly::{monomial, resize};
use crate::cpu::unit::{Line, Unit};

/// A linear map by its values on `BITS` bits at a time: a row has all sums of so many images.
pub(crate) struct Matrix<const BITS: usize>(Vec<Line>);

impl<const BITS: usize> Matrix<BITS> {
    /// `images` are reduced elements of degree below m. Zeros fill up the rows of the last 32 bits.
    fn new(m: usize, images: &[Words]) -> Self {
        let (mut lines, mut sums) = (vec![], vec![ZERO; 1 << BITS]);
        for row in images.chunks(BITS) {
            for u in 1..sums.len() {
                let top = u.ilog2() as usize;
                sums[u] = xor(&sums[u ^ 1 << top], row.get(top).unwrap_or(&ZERO));
            }
            let parts = sums
                .iter()
                .flat_map(|sum| sum.chunks(4).take(m.div_ceil(256)));
            lines.extend(parts.map(|words| Line(resize(words))));
        }
        lines.resize(
            lines
                .len()
                .next_multiple_of(((32 / BITS) << BITS) * m.div_ceil(256)),
            Line::default(),
        );
        Self(lines)
    }

    /// The image of some bits, 32 to a word. Four sums go side by side.
    #[inline(always)]
    pub fn apply<U: Unit>(&self, unit: U, m: usize, bits: &[u32]) -> Words {
        let (width, per_word) = (m.div_ceil(256), 32 / BITS);
        let mut sums = [[unit.read(&Line::default()); 3]; 4];
        // Rows of one length, so that a word's look-ups need no checks of their bounds.
        let length = width << BITS;
        let mut rest = &self.0[..bits.len() * per_word * length];
        for &word in bits {
            let lines;
            (lines, rest) = rest.split_at(per_word * length);
            for i in 0..per_word {
                let entry = (word >> (BITS * i)) as usize & ((1 << BITS) - 1);
                let entry = &lines[i * length..][..length][entry * width..][..width];
                for (sum, line) in sums[i % 4].iter_mut().zip(entry) {
                    *sum = unit.xor(*sum, unit.read(line));
                }
            }
        }
        let mut image = [[0; 4]; 3];
        for (j, words) in image.iter_mut().enumerate() {
            if j < width {
                let halves = [
                    unit.xor(sums[0][j], sums[1][j]),
                    unit.xor(sums[2][j], sums[3][j]),
                ];
                *words = unit.words(unit.xor(halves[0], halves[1]));
            }
        }
        resize(image.as_flattened())
    }
}

/// A step of Itoh and Tsujii's inversion, on the powers βₖ = a^(2^k − 1): β_(k+j) = βₖ^(2^j)·βⱼ.
pub(crate) struct Link {
    pub j: usize,
    /// Which of the earlier powers is βⱼ.
    pub place: usize,
    /// Whether the j squarings are one look-up.
    pub tabled: bool,
}

/// The binary chain for 511 is the longest.
pub(crate) const MAX_LINKS: usize = 16;

/// An addition chain for m − 1 of the length that Taverne (2011, §2.3) states. Its three longest
/// runs of squarings are look-ups, unless they are short.
fn links(m: usize) -> Vec<Link> {
    let target = m - 1;
    let mut chain = vec![1];
    if target == 250 {
        chain.extend([2, 4, 8, 16, 32, 48, 50, 100, 200, 250]);
    } else {
        for i in (0..target.ilog2()).rev() {
            chain.push(target >> i & !1);
            chain.extend(Some(target >> i).filter(|k| k % 2 == 1));
        }
    }
    let runs: Vec<usize> = chain.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let longer = |j: usize| {
        runs.iter()
            .filter(|&&run| run > j)
            .collect::<BTreeSet<_>>()
            .len()
    };
    let link = |&j: &usize| Link {
        j,
        place: chain.partition_point(|&k| k < j),
        tabled: j >= 16 && longer(j) < 3,
    };
    runs.iter().map(link).collect()
}

pub(crate) struct Tables {
    modulus: Modulus,
    backend: Backend,
    /// Entry i is √z·z^(64i).
    pub roots_of_z: [Words; 5],
    pub links: Vec<Link>,
    half_traces: OnceLock<Vec<Words>>,
    by_bytes: OnceLock<Matrix<8>>,
    by_odd_terms: OnceLock<Matrix<4>>,
    /// Entry k raises to the power 2^k.
    multi_square: Vec<OnceLock<Matrix<4>>>,
}

impl Tables {
    pub fn new(modulus: &Modulus, backend: Backend) -> Self {
        let z = monomial(1);
        let word = (0..6).fold(z, |power, _| modulus.sqr(backend, &power));
        let mut roots_of_z = [modulus.sqrt(backend, &z); 5];
        for i in 1..roots_of_z.len() {
            roots_of_z[i] = modulus.mul(backend, &roots_of_z[i - 1], &word);
        }
        Self {
            modulus: modulus.clone(),
            backend,
            roots_of_z,
            links: links(modulus.degree()),
            half_traces: OnceLock::new(),
            by_bytes: OnceLock::new(),
            by_odd_terms: OnceLock::new(),
            multi_square: (0..modulus.degree()).map(|_| OnceLock::new()).collect(),
        }
    }

    fn m(&self) -> usize {
        self.modulus.degree()
    }

    /// 1, x, x² and so on.
    fn powers(&self, x: Words) -> impl Iterator<Item = Words> {
        std::iter::successors(Some(ONE), move |power| {
            Some(self.modulus.mul(self.backend, power, &x))
        })
    }

    /// H(z^i) for each bit of an element's words. For odd m.
    pub fn half_traces(&self) -> &[Words] {
        self.half_traces.get_or_init(|| {
            let (f, mut all) = (Dynamic::new(self.backend, &self.modulus), vec![]);
            for (i, power) in self
                .powers(monomial(1))
                .take(64 * span(self.m()))
                .enumerate()
            {
                all.push(match i {
                    _ if i == 0 || i % 2 == 1 => f.store(f.half_trace(power)),
                    _ => self.modulus.sqr(self.backend, &all[i / 2]),
                });
            }
            all
        })
    }

    /// The half-trace of the odd terms of each word, from the top, and then of all of the lowest word.
    #[inline]
    pub fn by_bytes(&self) -> &Matrix<8> {
        self.by_bytes.get_or_init(|| {
            let (lowest, rest) = self.half_traces().split_at(64);
            let odd = (rest.chunks(64).rev()).flat_map(|word| word[1..].iter().step_by(2));
            Matrix::new(self.m(), &odd.chain(lowest).copied().collect::<Vec<_>>())
        })
    }

    /// The half-trace of an element's odd terms, packed together.
    #[inline]
    pub fn by_odd_terms(&self) -> &Matrix<4> {
        self.by_odd_terms.get_or_init(|| {
            let odd = self.half_traces()[1..]
                .iter()
                .step_by(2)
                .take(4 * self.m().div_ceil(8));
            Matrix::new(self.m(), &odd.copied().collect::<Vec<_>>())
        })
    }

    /// The map a → a^(2^k).
    #[inline]
    pub fn multi_square(&self, k: usize) -> &Matrix<4> {
        let m = self.multi_square.len();
        let k = if k < m { k } else { k % m };
        self.multi_square[k].get_or_init(|| {
            let f = Dynamic::new(self.backend, &self.modulus);
            let z = f.store(f.sqr_n(monomial(1), k));
            Matrix::new(m, &self.powers(z).take(m).collect::<Vec<_>>())
        })
    }

    /// How many field elements one table for multi-squaring has.
    pub fn multi_square_size(&self) -> usize {
        16 * self.m().div_ceil(4)
    }

    /// The same for all that an inversion uses.
    pub fn inversion_size(&self) -> usize {
        let tabled = self
            .links
            .iter()
            .filter(|link| link.tabled)
            .map(|link| link.j);
        tabled.collect::<BTreeSet<_>>().len() * self.multi_square_size()
    }

    pub fn by_bytes_size(&self) -> usize {
        256 * 4 * (span(self.m()) + 1)
    }

    pub fn by_odd_terms_size(&self) -> usize {
        16 * self.m().div_ceil(8)
    }
}
