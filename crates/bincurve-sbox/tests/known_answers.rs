//! Every back end against independent code, at every length around a block and a batch of blocks.

use bincurve_arith::cpu::Backend;
use bincurve_sbox::gost28147::{self, DKE_1, SBox};
use bincurve_sbox::kupyna::{absorb, absorb_vartime, start};
use bincurve_sbox::{gost34311, kalyna};
use bincurve_testkit::{SeededRng, hex};
use gost94::Digest;
use magma::cipher::{BlockCipherEncrypt, KeyInit};

fn each_with<F: Copy>(ways: [F; 2]) -> impl Iterator<Item = (Backend, F)> {
    Backend::available().flat_map(move |backend| ways.map(|way| (backend, way)))
}

fn random<const N: usize>(rng: &mut SeededRng) -> [u8; N] {
    rng.bytes(N).try_into().unwrap()
}

#[test]
fn gost_34311_is_that_of_the_gost94_crate() {
    let bytes = SeededRng::new(34311).bytes(3000);
    for message in (0..100).chain([3000]).map(|len| &bytes[..len]) {
        let mut blocks = message.to_vec();
        blocks.resize(message.len().next_multiple_of(32), 0);
        let mut sum = [0; 4];
        gost34311::add_blocks(&mut sum, blocks.as_chunks().0);
        let end = [[8 * message.len() as u64, 0, 0, 0], sum];
        blocks.extend(
            end.as_flattened()
                .iter()
                .flat_map(|word| word.to_le_bytes()),
        );
        let expected = gost94::Gost94UA::digest(message);
        let ways = [gost34311::steps, gost34311::steps_vartime];
        for (backend, steps) in each_with(ways) {
            let mut state = [0; 4];
            steps(backend, &mut state, blocks.as_chunks().0);
            let digest = state.map(u64::to_le_bytes);
            assert_eq!(digest.as_flattened(), &expected[..], "{backend:?}");
        }
    }
}

fn check_kupyna<D: Digest, const N: usize>() {
    let bytes = SeededRng::new(7564).bytes(3000);
    for message in (0..2 * 64 * N + 2).chain([3000]).map(|len| &bytes[..len]) {
        let mut blocks = [message, &[0x80]].concat();
        blocks.resize((message.len() + 13).next_multiple_of(64 * N) - 12, 0);
        blocks.extend(&(8 * message.len() as u128).to_le_bytes()[..12]);
        let expected = D::digest(message);
        let ways = [absorb, absorb_vartime];
        for (backend, absorb) in each_with(ways) {
            let mut state = start::<N>();
            absorb(backend, &mut state, &blocks, true);
            assert!(state.as_flattened().ends_with(&expected), "{backend:?}");
        }
    }
}

#[test]
fn kupyna_is_that_of_the_kupyna_crate() {
    check_kupyna::<kupyna::Kupyna256, 1>();
    check_kupyna::<kupyna::Kupyna512, 2>();
}

/// Holds a cipher to `reference`, on every count of blocks up to `most`.
fn check_cipher<const N: usize>(
    most: usize,
    reference: impl Fn([u8; N]) -> [u8; N],
    encrypt: impl Fn(Backend, &mut [[u8; N]]),
    decrypt: impl Fn(Backend, &mut [[u8; N]]),
    encrypt_cfb: impl Fn(Backend, &mut [u8; N], &mut [[u8; N]]),
) {
    let rng = &mut SeededRng::new(1);
    let (iv, plain): (_, Vec<_>) = (random(rng), (0..most).map(|_| random(rng)).collect());
    let each: Vec<_> = plain.iter().map(|&block| reference(block)).collect();
    let mut fed = vec![iv];
    for (i, block) in plain.iter().enumerate() {
        let mask = reference(fed[i]);
        fed.push(std::array::from_fn(|j| block[j] ^ mask[j]));
    }
    for backend in Backend::available() {
        for count in 0..=most {
            let (mut data, mut register) = (plain[..count].to_vec(), iv);
            encrypt(backend, &mut data);
            assert_eq!(data, each[..count], "{backend:?}");
            decrypt(backend, &mut data);
            assert_eq!(data, plain[..count], "{backend:?}");
            encrypt_cfb(backend, &mut register, &mut data);
            assert_eq!(
                (register, &data[..]),
                (fed[count], &fed[1..=count]),
                "{backend:?}"
            );
        }
    }
}

/// DKE No. 1 for seed 0, and otherwise arbitrary entries.
struct Dke<const SEED: u32>;

impl<const SEED: u32> Dke<SEED> {
    const PACKED: [u8; 64] = {
        let (mut dke, mut state, mut i) = (DKE_1, SEED, 0);
        while i < 64 {
            state = state.wrapping_mul(0x9e37_79b9);
            dke[i] ^= (state >> 24) as u8;
            i += 1;
        }
        dke
    };
}

impl<const SEED: u32> magma::Sbox for Dke<SEED> {
    const NAME: &str = "DKE";
    const SBOX: [[u8; 16]; 8] = {
        let (mut rows, mut i) = ([[0; 16]; 8], 0);
        while i < 64 {
            rows[i / 8][i % 8 * 2] = Self::PACKED[i] >> 4;
            rows[i / 8][i % 8 * 2 + 1] = Self::PACKED[i] & 15;
            i += 1;
        }
        rows
    };
}

fn check_gost<const SEED: u32>() {
    let key = gost28147::key(&random(&mut SeededRng::new(SEED.into())));
    let s_box = SBox::new(&Dke::<SEED>::PACKED);
    // Magma is the same cipher with big-endian words.
    let swapped = key.map(u32::to_be_bytes);
    let magma = magma::Gost89::<Dke<SEED>>::new_from_slice(swapped.as_flattened()).unwrap();
    let reference = |block: [u8; 8]| {
        let mut block = u64::from_le_bytes(block).to_be_bytes().into();
        magma.encrypt_block(&mut block);
        u64::from_be_bytes(block.into()).to_le_bytes()
    };
    check_cipher(
        2 * 96 + 3,
        reference,
        |backend, blocks| gost28147::encrypt(backend, &s_box, &key, blocks),
        |backend, blocks| gost28147::decrypt(backend, &s_box, &key, blocks),
        |_, register, blocks| gost28147::encrypt_cfb(&s_box, &key, register, blocks),
    );
}

#[test]
fn gost_28147_is_that_of_the_magma_crate_with_any_s_box() {
    check_gost::<0>();
    check_gost::<1>();
    check_gost::<28147>();
}

/// From Bouncy Castle 1.81: the key counts from 0, and each line is the encryption of the one before.
const KALYNA: &str = include_str!("kalyna.txt");

#[test]
fn kalyna_is_that_of_bouncy_castle() {
    let chain: Vec<kalyna::Block> = KALYNA
        .lines()
        .map(|line| hex(line).try_into().unwrap())
        .collect();
    assert_eq!(chain.len(), 20);
    let key = std::array::from_fn(|i| i as u8);
    for backend in Backend::available() {
        let mut keys = Default::default();
        kalyna::schedule(backend, &key, &mut keys);
        for count in 0..chain.len() {
            let mut data = chain[..count].to_vec();
            kalyna::encrypt(backend, &keys, &mut data);
            assert_eq!(data, chain[1..=count], "{backend:?}");
            kalyna::decrypt(backend, &keys, &mut data);
            assert_eq!(data, chain[..count], "{backend:?}");
            // CFB of zeros is the chain too.
            let (mut register, mut zeros) = (chain[0], vec![[0; 32]; count]);
            kalyna::encrypt_cfb(backend, &keys, &mut register, &mut zeros);
            assert_eq!(
                (register, &zeros[..]),
                (chain[count], &chain[1..=count]),
                "{backend:?}"
            );
        }
    }
}

#[test]
fn kalyna_is_the_same_on_every_back_end() {
    let (portable, mut keys) = (Backend::named("portable").unwrap(), Default::default());
    kalyna::schedule(portable, &random(&mut SeededRng::new(7624)), &mut keys);
    let reference = |block| {
        let mut blocks = [block];
        kalyna::encrypt(portable, &keys, &mut blocks);
        blocks[0]
    };
    check_cipher(
        3 * 8 + 1,
        reference,
        |backend, blocks| kalyna::encrypt(backend, &keys, blocks),
        |backend, blocks| kalyna::decrypt(backend, &keys, blocks),
        |backend, register, blocks| kalyna::encrypt_cfb(backend, &keys, register, blocks),
    );
}
