//! Known answers for the ciphers, MACs and key wraps.

use std::vec::Vec;

use bincurve_testkit::{SeededRng, hex, read};

use super::block::Keyed;
use super::gost::{DKE_1, Gost};
use super::kalyna::Kalyna;
use super::{Cipher, Encryption, KeyWrap};
use crate::asn1::Reader;

/// The fields of each line of Ukraine's known answers, of which there must be `count`.
pub(crate) fn known_answers(kinds: &[&str], count: usize) -> Vec<Vec<std::string::String>> {
    let file = |name| read(&std::format!("ukraine/known-answers/{name}.txt"));
    let Some(text) = file("primitives").zip(file("wrap-and-kdf")) else {
        return Vec::new();
    };
    let lines = text.0.lines().chain(text.1.lines());
    let lines: Vec<Vec<std::string::String>> = (lines.filter(|line| !line.starts_with('#')))
        .map(|line| line.split(' ').map(Into::into).collect())
        .collect();
    // The tests of the ciphers and of the hashes share out every line.
    assert_eq!(lines.len(), 20 + 13);
    let wanted: Vec<_> = lines
        .into_iter()
        .filter(|line| kinds.contains(&&*line[0]))
        .collect();
    assert_eq!(wanted.len(), count);
    wanted
}

fn gost(key: &[u8]) -> Gost {
    Gost::new(&DKE_1, key.try_into().unwrap())
}

fn kalyna(key: &[u8]) -> Kalyna {
    Kalyna::new(key.try_into().unwrap())
}

fn check_ecb(cipher: &dyn Keyed, plain: &[u8], expected: &[u8]) {
    let mut data = plain.to_vec();
    cipher.encrypt_ecb(&mut data);
    assert_eq!(data, expected);
    cipher.decrypt_ecb(&mut data);
    assert_eq!(data, plain);
}

fn check_stream(encryption: &Encryption, key: &[u8], plain: &[u8], expected: &[u8]) {
    assert_eq!(*encryption.encrypt(key, plain).unwrap(), expected);
    assert_eq!(*encryption.decrypt(key, expected).unwrap(), plain);
}

#[test]
fn every_known_answer_is_matched() {
    let kinds = [
        "gost-ecb",
        "gost-cfb",
        "gost-mac",
        "gost-wrap",
        "kalyna-ecb",
        "kalyna-cbc",
        "kalyna-cmac",
        "kalyna-wrap",
    ];
    for line in known_answers(&kinds, 20) {
        let fields: Vec<_> = line[1..].iter().map(|field| hex(field)).collect();
        match (&*line[0], &fields[..]) {
            ("gost-ecb", [key, plain, expected]) => check_ecb(&gost(key), plain, expected),
            ("kalyna-ecb", [key, plain, expected]) => check_ecb(&kalyna(key), plain, expected),
            ("gost-cfb", [key, iv, plain, expected]) => {
                let cfb = Encryption::named("gost28147-cfb").unwrap().with_iv(iv);
                check_stream(&cfb.unwrap(), key, plain, expected);
            }
            ("kalyna-cbc", [key, iv, plain, expected]) => {
                let mut data = plain.clone();
                kalyna(key).encrypt_cbc(iv, &mut data);
                assert_eq!(data, *expected);
                kalyna(key).decrypt_cbc(iv, &mut data);
                assert_eq!(data, *plain);
            }
            ("gost-mac", [key, message, tag]) => assert_eq!(gost(key).mac(message), **tag),
            ("kalyna-cmac", [key, message, tag]) => {
                assert_eq!(kalyna(key).cmac(message.as_chunks().0), **tag);
            }
            (kind, [kek, iv, key, wrapped]) => {
                let wrap = if kind == "gost-wrap" {
                    KeyWrap::Gost
                } else {
                    KeyWrap::Kalyna
                };
                let mut fixed = |out: &mut [u8]| {
                    out.copy_from_slice(iv);
                    Ok(())
                };
                assert_eq!(wrap.wrap(kek, key, &mut fixed).unwrap(), *wrapped);
                assert_eq!(*wrap.unwrap(kek, wrapped).unwrap(), *key);
            }
            _ => panic!("{line:?}"),
        }
    }
}

/// From Bouncy Castle 1.81: the key counts from 0, the IV from 1, the S-box's nibbles from 0 in
/// steps of 7 with one more step for each row, and the plain text is zeros.
#[test]
fn gost_takes_another_s_box_and_has_a_counter_mode() {
    let nibble = |i: u8| i.wrapping_mul(7).wrapping_add(i / 16) % 16;
    let dke: Vec<u8> = (0..64)
        .map(|i| nibble(2 * i) << 4 | nibble(2 * i + 1))
        .collect();
    let key: Vec<u8> = (0..32).collect();
    for (mode, expected) in [
        ("03", "3855f82c4ba902bba0761e904ff4ba07"),
        ("02", "9ac92e5979da12196adb4441facaca2e"),
    ] {
        let start = std::format!("305b060b2a862402010101010101{mode}304c040801020304050607080440");
        let der = [hex(&start), dke.clone()].concat();
        let encryption = Encryption::parse(&Reader::new(&der, "").algorithm().unwrap()).unwrap();
        let stream = encryption.encrypt(&key, &[0; 4099]).unwrap();
        assert_eq!(stream[4083..], hex(expected));
        assert_eq!(*encryption.to_der(), der);
        // The keystream goes on from one piece to the next as it does within one.
        let long = encryption
            .encrypt(&key, &[0; 2 * super::bulk::PIECE + 3])
            .unwrap();
        assert_eq!(long[..4099], **stream);
        if mode == "02" {
            let mut counters = long[..2 * super::bulk::PIECE].to_vec();
            Gost::new(dke[..].try_into().unwrap(), key[..].try_into().unwrap())
                .decrypt_ecb(&mut counters);
            let lows = counters
                .as_chunks::<8>()
                .0
                .iter()
                .map(|&block| u64::from_le_bytes(block) as u32);
            assert!(
                lows.clone()
                    .zip(lows.skip(1))
                    .all(|(a, b)| b.wrapping_sub(a) == 0x0101_0101)
            );
        }
    }
}

#[test]
fn what_is_written_is_read_at_every_length() {
    let mut seeded = SeededRng::new(1);
    let (key, plain) = (seeded.bytes(32), seeded.bytes(70));
    let mut rng = |out: &mut [u8]| {
        seeded.fill(out);
        Ok(())
    };
    for &cipher in Cipher::ALL {
        for fresh in [Encryption::for_content, Encryption::for_keys] {
            let written = fresh(cipher, &mut rng).unwrap();
            let der = written.to_der();
            let read = Encryption::parse(&Reader::new(&der, "").algorithm().unwrap()).unwrap();
            for plain in (0..70).map(|len| &plain[..len]) {
                check_stream(&read, &key, plain, &written.encrypt(&key, plain).unwrap());
            }
        }
    }
}

#[test]
fn wraps_refuse_any_change() {
    // RFC 3394, section 4.1.
    let (kek, key) = (
        hex("000102030405060708090a0b0c0d0e0f"),
        hex("00112233445566778899aabbccddeeff"),
    );
    let mut rng = |_: &mut [u8]| Ok(());
    let expected = hex("1fa68b0a8112b447aef34bd8fb5a7b829d3e862371d2cfe5");
    assert_eq!(
        KeyWrap::Aes128.wrap(&kek, &key, &mut rng).unwrap(),
        expected
    );

    // RFC 3217, section 3.4.
    let kek = hex("255e0d1c07b646dfb3134cc843ba8aa71f025b7c0838251f");
    let wrapped =
        hex("690107618ef092b3b48ca1796b234ae9fa33ebb4159604037db5d6a84eb3aac2768c632775a467d4");
    let key = hex("2923bf85e06dd6ae529149f1f1bae9eab3a7da3d860d3e98");
    assert_eq!(*KeyWrap::TripleDes.unwrap(&kek, &wrapped).unwrap(), key);
    assert_eq!(KeyWrap::TripleDes.unwrap(&key, &wrapped), None);

    for wrap in [
        KeyWrap::Aes192,
        KeyWrap::Aes256,
        KeyWrap::Gost,
        KeyWrap::Kalyna,
    ] {
        let kek = &[7; 32][..wrap.kek_len()];
        let wrapped = wrap.wrap(kek, &[9; 32], &mut rng).unwrap();
        assert_eq!(*wrap.unwrap(kek, &wrapped).unwrap(), [9; 32]);
        assert_eq!(wrap.unwrap(kek, &[0xa6; 8]), None);
        for i in 0..wrapped.len() {
            let mut changed = wrapped.clone();
            changed[i] ^= 1;
            assert_eq!(wrap.unwrap(kek, &changed), None);
            assert_eq!(wrap.unwrap(kek, &wrapped[..i]), None);
        }
    }
}

/// A long message in one call is the reference for the same in pieces.
#[test]
fn each_mode_carries_its_register_from_piece_to_piece() {
    let plain = SeededRng::new(1).bytes((128 << 10) + 5);
    for name in [
        "AES-128-CBC",
        "GOST28147-CFB",
        "GOST28147-CTR",
        "KALYNA-256-CFB",
        "RC2-OFB",
        "RC4",
    ] {
        let mut encryption = Encryption::named(name).unwrap();
        SeededRng::new(2).fill(&mut encryption.iv);
        let key = SeededRng::new(3).bytes(encryption.key_len());
        let whole = encryption.encrypt(&key, &plain).unwrap();
        for (stream, input, expected) in [
            (encryption.encrypting(&key), &plain, &*whole),
            (encryption.decrypting(&key), &*whole, &plain),
        ] {
            let (mut stream, mut output) = (stream.unwrap(), Vec::new());
            for piece in input.chunks(50_001) {
                let keep = &mut |done: &[u8]| std::io::Write::write_all(&mut output, done);
                stream.update(piece, keep).unwrap();
            }
            output.extend(&*stream.finish().unwrap());
            assert!(output == *expected, "{name}");
        }
    }
}

/// From `cryptography`'s AESGCM. OpenSSL's envelopes have neither such a nonce nor associated data.
#[test]
#[cfg(feature = "std")]
fn gcm_with_associated_data_and_a_long_nonce() {
    let algorithm = hex("3020060960864801650304012e30130411000102030405060708090a0b0c0d0e0f10");
    let algorithm = Reader::new(&algorithm, "").algorithm().unwrap();
    let gcm = super::Gcm::parse(&algorithm).unwrap().unwrap();
    let (mut stream, mut authenticator) = gcm.keyed(&[7; 32], b"associated").unwrap();
    stream
        .update(b"a text of over one block", &mut |_| Err(()))
        .unwrap();
    let encrypted = stream.finish().unwrap();
    (encrypted.chunks(7)).for_each(|piece| authenticator.update(piece).unwrap());
    let expected =
        "233180d327a139c1b54e109ffa41413721894df5f2bdfcff1555d470abee2897233229e1134edd4b";
    assert_eq!(
        [&encrypted[..], &authenticator.tag()].concat(),
        hex(expected)
    );
    assert_eq!(gcm.tag_len, 12);
}
