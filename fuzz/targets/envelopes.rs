//! Enveloped messages, and the transport wrapper and mail around any message.

#![no_main]

use std::sync::LazyLock;

use bincurve::cms::{EnvelopedData, SignedData};
use bincurve::{Certificate, LoadOptions, SigningKey};
use bincurve_fuzz::accepted;

macro_rules! stored {
    ($name:literal) => {
        include_bytes!(concat!(
            "../../crates/bincurve/tests/stored/messages/",
            $name
        ))
    };
}

/// Those of the stored messages, which are the seeds.
static OWNERS: LazyLock<([SigningKey; 2], [Certificate; 2])> = LazyLock::new(|| {
    let key = |file: &[u8]| SigningKey::load(file, &LoadOptions::new()).unwrap();
    let sender = |file: &[u8]| Certificate::load(file).unwrap();
    (
        [key(stored!("dstu.key")), key(stored!("k283.key"))],
        [
            sender(stored!("dstu.sender.crt")),
            sender(stored!("k283.sender.crt")),
        ],
    )
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let options = LoadOptions::new();
    accepted(bincurve::inspect(data, &options));

    // A stream and a slice read alike.
    let streamed = SignedData::read(&mut &data[..], &mut std::io::sink()).unwrap();
    assert_eq!(streamed.err(), SignedData::load(data).err());
    let (streamed, message) = (
        EnvelopedData::read(&mut &data[..]).unwrap(),
        EnvelopedData::load(data),
    );
    assert_eq!(streamed.as_ref().err(), message.as_ref().err());

    let (keys, senders) = &*OWNERS;
    if let Some(content) = accepted(message.and_then(|each| each.decrypt(keys, senders, &options)))
    {
        assert!(content.len() < data.len());
    }
});
