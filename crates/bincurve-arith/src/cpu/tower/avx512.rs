//! Several elements of GF(2²⁵⁴) in 512-bit registers, in three layouts.

use core::{
    arch::{asm, x86_64::*},
    mem::transmute,
};

use super::{Block, Factors, Half, Lanes, Method, Narrow, Pair, Quad, x86::Reader};
use crate::cpu::Avx512;

type Z = __m512i;

/// Two whole elements in one register. A single element is held twice.
#[derive(Clone, Copy)]
pub struct Two(pub Avx512);

/// The same lane of four elements in a register.
#[derive(Clone, Copy)]
pub struct Four(pub Avx512);

/// The same word of eight elements in a register, so that no word has to change places.
#[derive(Clone, Copy)]
pub struct Eight(pub Avx512);

/// Evaluates intrinsics inside a method of a token.
macro_rules! proven {
    ($intrinsics:expr) => {
        // SAFETY: `self` exists, so detection found these instructions. Transmutations are between
        // plain words and vectors of the same size.
        unsafe { $intrinsics }
    };
}

/// Hides a value's origin, so that a mask stays a vector and a sum keeps its order.
#[inline]
#[target_feature(enable = "avx512f")]
fn opaque(mut a: Z) -> Z {
    // SAFETY: the template holds no instruction.
    unsafe { asm!("/* {0} */", inout(zmm_reg) a, options(pure, nomem, nostack, preserves_flags)) };
    a
}

/// Makes the compiler finish a value here, in order with the others that are held so.
#[inline]
#[target_feature(enable = "avx512f")]
fn hold(mut a: Z) -> Z {
    // SAFETY: the template holds no instruction.
    unsafe { asm!("/* {0} */", inout(zmm_reg) a, options(nomem, nostack, preserves_flags)) };
    a
}

/// The matrices that put a zero after each bit of a byte's low half, and of its high half.
const SPREAD: [u64; 2] = [0x0100_0200_0400_0800, 0x1000_2000_4000_8000];

impl Four {
    #[inline(always)]
    fn vector(self, words: [u64; 8]) -> Z {
        proven!(transmute::<[u64; 8], Z>(words))
    }

    #[inline(always)]
    fn spread<const HALF: usize>(self, a: Z) -> Z {
        let matrix = self.vector([SPREAD[HALF]; 8]);
        proven!(_mm512_gf2p8affine_epi64_epi8::<0>(a, matrix))
    }

    /// The quarters of these numbers, where those of `b` count from 4.
    #[inline(always)]
    fn quarters(self, a: Z, b: Z, [p, q, r, s]: [u64; 4]) -> Z {
        let [p, q, r, s] = [2 * p, 2 * q, 2 * r, 2 * s];
        let places = [p, p + 1, q, q + 1, r, r + 1, s, s + 1];
        proven!(_mm512_permutex2var_epi64(a, self.vector(places), b))
    }

    /// The elements of these public numbers, where those of `b` count from 4.
    #[inline(always)]
    pub fn mix(self, a: [Z; 2], b: [Z; 2], numbers: [u64; 4]) -> [Z; 2] {
        [
            self.quarters(a[0], b[0], numbers),
            self.quarters(a[1], b[1], numbers),
        ]
    }

    /// Element i has `words[i]` in every place.
    #[inline(always)]
    pub fn each(self, [a, b, c, d]: [u64; 4]) -> [Z; 2] {
        [self.vector([a, a, b, b, c, c, d, d]); 2]
    }

    /// The same for `word`, shifted right by `step` more bits in each element.
    #[inline(always)]
    pub fn staggered(self, word: u64, step: u64) -> [Z; 2] {
        let counts = self.each([0, step, 2 * step, 3 * step])[0];
        [proven!(_mm512_srlv_epi64(self.vector([word; 8]), counts)); 2]
    }

    /// The first elements of four values of [`Two`], and their second ones.
    #[inline(always)]
    pub fn gather(self, [a, b, c, d]: [Z; 4]) -> [[Z; 2]; 2] {
        let firsts = [[0, 1, 4, 5], [2, 3, 6, 7]];
        let mut out = [[a; 2]; 2];
        for i in 0..2 {
            let (ab, cd) = (
                self.quarters(a, b, firsts[i]),
                self.quarters(c, d, firsts[i]),
            );
            out[i] = [
                self.quarters(ab, cd, [0, 2, 4, 6]),
                self.quarters(ab, cd, [1, 3, 5, 7]),
            ];
        }
        out
    }

    /// A mask of one element, as a mask of [`Two`].
    #[inline(always)]
    pub fn mask_of(self, mask: [Z; 2], element: u64) -> Z {
        self.quarters(mask[0], mask[0], [element; 4])
    }

    #[inline(always)]
    pub fn hold(self, a: [Z; 2]) -> [Z; 2] {
        proven!([hold(a[0]), hold(a[1])])
    }
}

impl Half for Four {
    type V = Z;
    const SEVERAL: bool = true;

    #[inline(always)]
    fn splat(self, [a, b]: [u64; 2]) -> Z {
        self.vector([a, b, a, b, a, b, a, b])
    }
    #[inline(always)]
    fn words(self, a: Z) -> [u64; 2] {
        proven!(transmute::<__m128i, [u64; 2]>(_mm512_castsi512_si128(a)))
    }
    #[inline(always)]
    fn xor(self, a: Z, b: Z) -> Z {
        proven!(_mm512_xor_si512(a, b))
    }
    #[inline(always)]
    fn and(self, a: Z, b: Z) -> Z {
        proven!(_mm512_and_si512(a, b))
    }
    #[inline(always)]
    fn eq(self, a: Z, b: Z) -> Z {
        proven!(opaque(_mm512_movm_epi64(_mm512_cmpeq_epi64_mask(a, b))))
    }
    #[inline(always)]
    fn shl(self, a: Z, count: usize) -> Z {
        proven!(_mm512_sll_epi64(a, _mm_cvtsi64_si128(count as i64)))
    }
    #[inline(always)]
    fn shr(self, a: Z, count: usize) -> Z {
        proven!(_mm512_srl_epi64(a, _mm_cvtsi64_si128(count as i64)))
    }
    #[inline(always)]
    fn middle(self, low: Z, high: Z) -> Z {
        proven!(_mm512_alignr_epi8::<8>(high, low))
    }
    #[inline(always)]
    fn clmul(self, words: Factors, a: Z, b: Z) -> Z {
        match words {
            Factors::Low => proven!(_mm512_clmulepi64_epi128::<0x00>(a, b)),
            Factors::High => proven!(_mm512_clmulepi64_epi128::<0x11>(a, b)),
            Factors::Cross => proven!(_mm512_clmulepi64_epi128::<0x10>(a, b)),
        }
    }
    #[inline(always)]
    fn clsqr<const HIGH: bool>(self, a: Z) -> Z {
        self.clmul(if HIGH { Factors::High } else { Factors::Low }, a, a)
    }
    #[inline(always)]
    fn fold<const CARRY: bool>(self, [low, high, n]: [Z; 3]) -> Option<Z> {
        let (counts, upper) = (self.splat([1, 0]), self.splat([0, !0]));
        Some(proven!({
            let turned = _mm512_sllv_epi64(self.middle(n, n), opaque(counts));
            let kept = _mm512_ternarylogic_epi64::<0x78>(low, n, opaque(upper));
            let doubled = match CARRY {
                true => _mm512_shldi_epi64::<1>(high, self.middle(self.splat([0; 2]), high)),
                false => self.shl(high, 1),
            };
            _mm512_ternarylogic_epi64::<0x96>(opaque(kept), doubled, turned)
        }))
    }
}

/// Implements methods on the low and the high words alike, by those of [`Four`].
macro_rules! on_both_words {
    ($($name:ident(a $(, $b:ident)?; $($count:ident)?);)*) => {$(
        #[inline(always)]
        fn $name(self, a: [Z; 2] $(, $b: [Z; 2])? $(, $count: usize)?) -> [Z; 2] {
            let z = Four(self.0);
            [z.$name(a[0] $(, $b[0])? $(, $count)?), z.$name(a[1] $(, $b[1])? $(, $count)?)]
        }
    )*};
}

impl Half for Eight {
    type V = [Z; 2];
    const SEVERAL: bool = true;

    on_both_words! {
        xor(a, b;);
        and(a, b;);
        eq(a, b;);
        shl(a; count);
        shr(a; count);
    }

    #[inline(always)]
    fn splat(self, [low, high]: [u64; 2]) -> [Z; 2] {
        [
            Four(self.0).vector([low; 8]),
            Four(self.0).vector([high; 8]),
        ]
    }
    #[inline(always)]
    fn words(self, a: [Z; 2]) -> [u64; 2] {
        [Four(self.0).words(a[0])[0], Four(self.0).words(a[1])[0]]
    }
    #[inline(always)]
    fn middle(self, low: [Z; 2], high: [Z; 2]) -> [Z; 2] {
        [low[1], high[0]]
    }
    /// The even elements, and then the odd ones.
    #[inline(always)]
    fn clmul(self, words: Factors, a: [Z; 2], b: [Z; 2]) -> [Z; 2] {
        let (z, (a, b)) = (
            Four(self.0),
            match words {
                Factors::Low => (a[0], b[0]),
                Factors::High => (a[1], b[1]),
                Factors::Cross => (a[0], b[1]),
            },
        );
        let (even, odd) = (z.clmul(Factors::Low, a, b), z.clmul(Factors::High, a, b));
        proven!([
            _mm512_unpacklo_epi64(even, odd),
            _mm512_unpackhi_epi64(even, odd)
        ])
    }
    /// Each byte takes four bits, and spreads them. The multiplier stays free.
    #[inline(always)]
    fn clsqr<const HIGH: bool>(self, a: [Z; 2]) -> [Z; 2] {
        const NIBBLES: [u64; 2] = [0x1c18_1410_0c08_0400, 0x3c38_3430_2c28_2420];
        let (z, mut out) = (Four(self.0), a);
        for i in 0..2 {
            let places = z.vector([NIBBLES[i]; 8]);
            let nibbles = proven!(_mm512_multishift_epi64_epi8(places, a[usize::from(HIGH)]));
            out[i] = z.spread::<0>(nibbles);
        }
        out
    }
}

/// Two elements in each of eight lanes.
type Columns = [[[Z; 2]; 2]; 2];

impl Eight {
    /// Exchanges the rows and the columns of 8 × 8 words.
    #[inline(always)]
    fn transpose(self, mut rows: [Z; 8]) -> [Z; 8] {
        let z = Four(self.0);
        let (evens, odds) = ([0, 2, 4, 6, 8, 10, 12, 14], [1, 3, 5, 7, 9, 11, 13, 15]);
        for _ in 0..3 {
            let before = rows;
            for i in 0..4 {
                let (a, b) = (before[2 * i], before[2 * i + 1]);
                rows[i] = proven!(_mm512_permutex2var_epi64(a, z.vector(evens), b));
                rows[4 + i] = proven!(_mm512_permutex2var_epi64(a, z.vector(odds), b));
            }
        }
        rows
    }

    /// The first elements of eight pairs, and their second ones.
    #[inline(always)]
    pub fn gather(self, pairs: &[[Block; 2]; 8]) -> Columns {
        proven!(transmute::<[Z; 8], Columns>(self.transpose(transmute::<
            [[Block; 2]; 8],
            [Z; 8],
        >(
            *pairs
        ))))
    }

    /// Undoes [`gather`](Self::gather).
    #[inline(always)]
    pub fn scatter(self, columns: Columns) -> [[Block; 2]; 8] {
        let rows = self.transpose(proven!(transmute::<Columns, [Z; 8]>(columns)));
        proven!(transmute::<[Z; 8], [[Block; 2]; 8]>(rows))
    }

    /// Element i has `words[i]` in every place.
    #[inline(always)]
    pub fn each(self, words: [u64; 8]) -> [[Z; 2]; 2] {
        [[Four(self.0).vector(words); 2]; 2]
    }

    /// For each element, the pair that the low four bits of its `index` name. All are read.
    #[inline(always)]
    pub fn look_up(self, pairs: &[[Block; 2]; 16], index: [[Z; 2]; 2]) -> Columns {
        let halves = pairs.as_chunks().0;
        let (mut out, upper) = (self.gather(&halves[0]), self.gather(&halves[1]));
        let words = out.as_flattened_mut().as_flattened_mut();
        for (word, &upper) in words.iter_mut().zip(upper.as_flattened().as_flattened()) {
            *word = proven!(_mm512_permutex2var_epi64(*word, index[0][0], upper));
        }
        out
    }
}

macro_rules! narrow {
    ($layout:ty) => {
        impl Narrow for $layout {
            type Simd = Self;
            type Reader = Pair<Self>;
            const METHODS: [Method; 2] = [Method::Karatsuba; 2];

            #[inline(always)]
            fn simd(self) -> Self {
                self
            }
            #[inline(always)]
            fn reader(self) -> Pair<Self> {
                Pair(self)
            }
            #[inline(always)]
            fn enter<T>(self, body: impl FnOnce() -> T) -> T {
                self.0.kernel(body)
            }
        }
    };
}

narrow!(Four);
narrow!(Eight);

impl Two {
    /// Two elements from memory.
    #[inline(always)]
    pub fn load_both(self, pair: &[Block; 2]) -> Z {
        proven!(transmute::<[Block; 2], Z>(*pair))
    }

    /// Element 0 or 1, twice.
    #[inline(always)]
    pub fn twice(self, a: Z, element: u64) -> Z {
        let [p, q] = [2 * element, 2 * element + 1];
        Four(self.0).quarters(a, a, [p, q, p, q])
    }

    /// The first element of `a`, and the second of `b`.
    #[inline(always)]
    pub fn blend(self, a: Z, b: Z) -> Z {
        proven!(_mm512_mask_blend_epi64(0xf0, a, b))
    }

    /// Zero, and the second element of `a`.
    #[inline(always)]
    pub fn second(self, a: Z) -> Z {
        let z = Four(self.0);
        z.and(a, proven!(opaque(z.each([0, 0, !0, !0])[0])))
    }

    #[inline(always)]
    pub fn hold(self, a: Z) -> Z {
        proven!(hold(a))
    }
}

/// Implements methods by those of [`Four`], whose register is the same.
macro_rules! as_four {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $kind),*) -> $result {
            Four(self.0).$name($($argument),*)
        }
    )*};
}

impl Quad for Two {
    type V = Z;

    as_four! {
        xor(a: Z, b: Z) -> Z;
        and(a: Z, b: Z) -> Z;
        eq(a: Z, b: Z) -> Z;
        shl(a: Z, count: usize) -> Z;
    }

    #[inline(always)]
    fn load(self, block: &Block) -> Z {
        proven!(_mm512_broadcast_i64x4(transmute::<Block, __m256i>(*block)))
    }
    #[inline(always)]
    fn store(self, a: Z) -> Block {
        proven!(transmute::<__m256i, Block>(_mm512_castsi512_si256(a)))
    }
}

impl Lanes for Two {
    type Reader = Reader;
    const METHODS: [Method; 2] = [Method::Karatsuba; 2];

    as_four! {
        shr(a: Z, count: usize) -> Z;
        middle(low: Z, high: Z) -> Z;
    }

    #[inline(always)]
    fn fold<const CARRY: bool>(self, parts: [Z; 3]) -> Option<Z> {
        Four(self.0).fold::<CARRY>(parts)
    }
    #[inline(always)]
    fn reader(self) -> Reader {
        Reader(self.0.vpclmul().avx2())
    }
    #[inline(always)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        self.0.kernel(body)
    }
    #[inline(always)]
    fn transform(self, blocks: &[[u64; 16]; 16], a: Z) -> Option<Z> {
        let z = Four(self.0);
        // Word i of the two registers gathers byte i of the image, in four sums.
        let mut sums = [[self.repeat(0); 4]; 2];
        for (i, row) in blocks.iter().enumerate() {
            let byte = proven!(_mm512_shuffle_epi8(a, opaque(_mm512_set1_epi8(i as i8))));
            for (sums, &blocks) in sums.iter_mut().zip(row.as_chunks().0) {
                let image = proven!(_mm512_gf2p8affine_epi64_epi8::<0>(byte, z.vector(blocks)));
                sums[i % 4] = z.xor(sums[i % 4], image);
            }
        }
        let mut totals = [a; 2];
        for (total, [p, q, r, s]) in totals.iter_mut().zip(sums) {
            *total = proven!(z.xor(z.xor(opaque(p), opaque(q)), z.xor(opaque(r), opaque(s))));
        }
        let places = z.splat([0x3830_2820_1810_0800, 0x7870_6860_5850_4840]);
        Some(proven!(_mm512_permutex2var_epi8(
            totals[0], places, totals[1]
        )))
    }
    #[inline(always)]
    fn swap(self, a: Z) -> Z {
        Four(self.0).quarters(a, a, [1, 0, 3, 2])
    }
    #[inline(always)]
    fn clmul<const EQUAL: bool>(self, words: Factors, a: Z, b: Z) -> Z {
        Four(self.0).clmul(words, a, b)
    }
    #[inline(always)]
    fn clsqr<const HIGH: bool>(self, a: Z) -> Z {
        Four(self.0).clsqr::<HIGH>(a)
    }
}
