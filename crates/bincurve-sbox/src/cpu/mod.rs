//! Byte shuffles as S-boxes. A shuffle looks up 16 bytes in a register, so it touches no memory.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod gost_avx2;

#[cfg(not(target_arch = "x86_64"))]
pub use self::absent::Shuffles;
#[cfg(target_arch = "x86_64")]
pub use self::avx2::Shuffles;

#[cfg(not(target_arch = "x86_64"))]
mod absent {
    use crate::columns::Substitute;
    use crate::s_boxes::SBoxes;
    use crate::{gost34311, kalyna, kupyna};

    /// Proof that the CPU has AVX2. On this target it has no value.
    #[derive(Clone, Copy)]
    pub enum Shuffles {}

    impl Shuffles {
        /// Always `None`.
        pub fn detect() -> Option<Self> {
            None
        }

        pub(crate) fn gost_steps(self, _: &mut gost34311::State, _: &[[u8; 32]]) {
            match self {}
        }

        pub(crate) fn kalyna_encrypt(self, _: &kalyna::Schedule, _: [u64; 4]) -> [u64; 4] {
            match self {}
        }

        pub(crate) fn kupyna_permute(
            self,
            _: kupyna::State,
            _: kupyna::State,
        ) -> (kupyna::State, kupyna::State) {
            match self {}
        }
    }

    impl Substitute for Shuffles {
        fn substitute<const N: usize>(self, _: &SBoxes, _: [u64; N]) -> [u64; N] {
            match self {}
        }
    }
}
