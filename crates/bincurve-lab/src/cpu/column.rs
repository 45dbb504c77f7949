//! A column of products of words, summed in three words.

#[derive(Clone, Copy, Default)]
pub(crate) struct Column(pub [u64; 3]);

impl Column {
    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        let join = |words: [u64; 3]| u128::from(words[0]) | u128::from(words[1]) << 64;
        let (low, carry) = join(self.0).overflowing_add(join(other.0));
        self.0 = [
            low as u64,
            (low >> 64) as u64,
            self.0[2] + other.0[2] + u64::from(carry),
        ];
    }

    /// On x86-64 the compiler would gather all the products first, and take three times as long.
    #[inline(always)]
    pub fn add_product(&mut self, a: u64, b: u64) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: it changes only the registers that it names, and the flags.
        unsafe {
            let [low, middle, top] = &mut self.0;
            std::arch::asm!(
                "mul rdx", "add {0}, rax", "adc {1}, rdx", "adc {2}, 0",
                inout(reg) *low, inout(reg) *middle, inout(reg) *top,
                inout("rax") a => _, inout("rdx") b => _,
                options(nomem, nostack),
            );
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            let product = u128::from(a) * u128::from(b);
            self.add(Self([product as u64, (product >> 64) as u64, 0]));
        }
    }

    /// Removes the lowest word, and moves the others down.
    #[inline(always)]
    pub fn take_word(&mut self) -> u64 {
        let [low, middle, top] = self.0;
        self.0 = [middle, top, 0];
        low
    }
}
