//! CFB and CBC on whole blocks, over any cipher's ECB. Decryption gives it many blocks at once.

use super::block::Keyed;
use super::modes::xor;

/// A multiple of every cipher's batch of blocks, which stays in the first-level cache.
pub(super) const PIECE: usize = 6144;

pub(super) fn encrypt_cfb(cipher: &(impl Keyed + ?Sized), register: &mut [u8], data: &mut [u8]) {
    for block in data.chunks_exact_mut(register.len()) {
        cipher.encrypt_ecb(register);
        xor(register, block);
        block.copy_from_slice(register);
    }
}

pub(super) fn encrypt_cbc(cipher: &(impl Keyed + ?Sized), iv: &[u8], data: &mut [u8]) {
    let mut last = iv;
    for block in data.chunks_exact_mut(iv.len()) {
        xor(block, last);
        cipher.encrypt_ecb(block);
        last = block;
    }
}

/// Gives `decrypt` each piece, and a copy of it that starts with the block before. The copy is all
/// ciphertext, and so needs no wiping.
fn in_pieces(register: &mut [u8], data: &mut [u8], decrypt: impl Fn(&mut [u8], &[u8])) {
    let len = register.len();
    let mut copy = alloc::vec::Vec::with_capacity(len + data.len().min(PIECE));
    for piece in data.chunks_mut(PIECE) {
        copy.clear();
        copy.extend_from_slice(register);
        copy.extend_from_slice(piece);
        register.copy_from_slice(&copy[piece.len()..]);
        decrypt(piece, &copy);
    }
}

pub(super) fn decrypt_cfb(cipher: &(impl Keyed + ?Sized), register: &mut [u8], data: &mut [u8]) {
    in_pieces(register, data, |piece, copy| {
        piece.copy_from_slice(&copy[..piece.len()]);
        cipher.encrypt_ecb(piece);
        xor(piece, &copy[copy.len() - piece.len()..]);
    });
}

pub(super) fn decrypt_cbc(cipher: &(impl Keyed + ?Sized), iv: &[u8], data: &mut [u8]) {
    in_pieces(&mut iv.to_vec(), data, |piece, copy| {
        cipher.decrypt_ecb(piece);
        xor(piece, copy);
    });
}

#[cfg(test)]
mod tests {
    use bincurve_testkit::SeededRng;

    use super::super::block::Primitive;
    use super::super::gost::DKE_1;
    use super::*;

    #[test]
    fn pieces_give_what_single_blocks_do() {
        let rng = &mut SeededRng::new(6144);
        for primitive in [Primitive::Gost(DKE_1), Primitive::Kalyna] {
            let (cipher, len) = (
                primitive.keyed(&rng.bytes(32)).unwrap(),
                primitive.block_len(),
            );
            for total in [
                0,
                len,
                3 * len,
                PIECE - len,
                PIECE,
                PIECE + len,
                2 * PIECE + len,
            ] {
                let (iv, plain) = (rng.bytes(len), rng.bytes(total));
                let [mut slow, mut fast] = [(); 2].map(|()| (iv.clone(), plain.clone()));
                encrypt_cfb(&*cipher, &mut slow.0, &mut slow.1);
                cipher.encrypt_cfb(&mut fast.0, &mut fast.1);
                assert_eq!(fast, slow);
                let (mut register, mut data) = (iv.clone(), fast.1);
                decrypt_cfb(&*cipher, &mut register, &mut data);
                assert_eq!((&register, &data), (&slow.0, &plain));
                cipher.encrypt_cbc(&iv, &mut data);
                cipher.decrypt_cbc(&iv, &mut data);
                assert_eq!(data, plain);
            }
        }
    }
}
