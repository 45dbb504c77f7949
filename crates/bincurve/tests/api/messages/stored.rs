//! The messages in `tests/stored/messages`, which the command line wrote. Never regenerate one.

use bincurve::cms::EnvelopedData;

use super::*;

const STORED: &[u8] = b"stored\n";

fn read(name: &str) -> Vec<u8> {
    let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/messages");
    std::fs::read(format!("{directory}/{name}")).expect(name)
}

#[test]
fn signed_messages_verify() {
    for name in [
        "dstu.gost.p7s",
        "dstu.kupyna.pem",
        "dstu.signed.transport",
        "two-signers.p7s",
    ] {
        assert_eq!(content(&read(name)), STORED, "{name}");
    }
    verify(&read("k283.detached.p7s"), Some(STORED)).unwrap();
}

#[test]
fn envelopes_open() {
    for name in [
        "dstu.gost.p7e",
        "dstu.kalyna.p7e",
        "dstu.gost-static.p7e",
        "dstu.kalyna-static.transport",
        "k283.aes.p7e",
        "k283.aes-static.p7e",
    ] {
        let (owner, options) = (name.split('.').next().unwrap(), LoadOptions::new());
        let key = SigningKey::load(&read(&format!("{owner}.key")), &options).unwrap();
        let sender = Certificate::load(&read(&format!("{owner}.sender.crt"))).unwrap();
        let opened = EnvelopedData::load(&read(name))
            .unwrap()
            .decrypt([&key], &[sender], &options);
        assert_eq!(*opened.expect(name), STORED);
    }
}
