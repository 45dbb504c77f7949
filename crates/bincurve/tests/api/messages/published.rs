//! Messages from Ukrainian software, with the values that come with the vectors.

use bincurve::cms::EnvelopedData;
use bincurve::{Error, KeyStore};

use super::*;
use crate::assert_says;
use crate::checked::Checked;

const FOX: &str = "The quick brown fox jumps over the lazy dog";

fn file(name: &str) -> Option<Vec<u8>> {
    bincurve_testkit::read_bytes(&format!("ukraine/{name}"))
}

fn shown(file: &[u8]) -> (&'static str, String) {
    let inspection = bincurve::inspect(file, &LoadOptions::new()).unwrap();
    assert_eq!(inspection.problem(), None);
    (
        inspection.kind(),
        bincurve::Value::Record(inspection.fields().to_vec()).to_json(),
    )
}

#[test]
fn signed_messages() {
    let Some(augusto) = file("certs/augusto.cer") else {
        return;
    };
    let given = [Certificate::load(&augusto).unwrap()];
    let alice = "Alice and Bob\nhttps://en.wikipedia.org/wiki/Alice_and_Bob";
    #[rustfmt::skip]
    let cases = [
        ("czo-bes", "Test\r\n", "2024-03-04T08:26:25Z", "content time-stamp"),
        ("czo-t", "Test\r\n", "2024-03-04T08:26:04Z", "signature time-stamp"),
        ("czo-t-bad-time-stamp", "Test\r\n", "2024-03-04T08:26:04Z", "signature time-stamp"),
        ("czo-x-long", "Test\r\n", "2024-03-04T08:20:40Z", "references to"),
        ("3da-bes", FOX, "2023-09-19T16:30:35Z", "claim to have signed"),
        ("3da-detached", FOX, "2023-09-19T16:48:10Z", "claim to have signed"),
        ("augusto-key-id", "Лагідна українізація", "2021-09-06T14:29:04Z", "claim to have signed"),
        ("augusto-policy", alice, "2021-11-02T12:22:59Z", "signature policy"),
        ("kupyna256", FOX, "2026-12-26T11:22:10Z", "claim to have signed"),
        ("kupyna256-detached", FOX, "2026-12-26T11:22:10Z", "claim to have signed"),
        ("kupyna384", FOX, "2026-12-26T11:22:10Z", "claim to have signed"),
        ("signed-with-key-agreement-cert", "12345678", "", "key usage"),
    ];
    for (name, document, time, not_checked) in cases {
        let (bytes, mut attached) = (file(&format!("signed/{name}.p7s")).unwrap(), Vec::new());
        SignedData::read(&mut &bytes[..], &mut attached)
            .unwrap()
            .expect(name);
        let content = name.ends_with("detached").then_some(document.as_bytes());
        assert!(
            content.is_some() || attached == document.as_bytes(),
            "{name}"
        );
        let [signer] = &crate::checked::signers_with(&bytes, content, &given).unwrap()[..] else {
            panic!("{name}")
        };
        signer.result().expect(name);
        assert!(
            time.is_empty() || signer.signing_time() == time.parse().ok(),
            "{name}"
        );
        assert!(
            signer.not_checked().concat().contains(not_checked),
            "{name}"
        );
        let (kind, json) = shown(&bytes);
        assert!(
            kind == "signed message" && json.contains(time),
            "{name}: {json}"
        );
    }
}

#[test]
fn enveloped_messages() {
    let Some(sender) = file("certs/jkurwa-6929.cer") else {
        return;
    };
    let sender = [Certificate::load(&sender).unwrap()];
    let options = LoadOptions::new().password(b"testpassword");
    let [diia, sit, jkurwa] = [
        "containers/diia-test.p12",
        "containers/3da-test.p12",
        "keys/jkurwa-40a0.der",
    ]
    .map(|name| KeyStore::load(&file(name).unwrap(), &options).unwrap());
    for (name, store, content) in [
        ("diia-ephemeral-issuer-serial.p7e", &diia, FOX),
        ("diia-static-to-self.p7e", &diia, FOX),
        ("diia-gost-wrap-kalyna-content.p7e", &diia, FOX),
        ("diia-2022-no-null.p7e", &diia, FOX),
        ("gost.p7e", &sit, FOX),
        ("gost-zero-byte.p7e", &sit, FOX),
        ("kalyna.p7e", &sit, FOX),
        ("jkurwa-static.p7", &jkurwa, "123"),
    ] {
        let bytes = file(&format!("enveloped/{name}")).unwrap();
        let message = EnvelopedData::load(&bytes).expect(name);
        assert_eq!(
            *message
                .decrypt(
                    store.keys().iter().map(|each| each.key()),
                    &[&sender[..], store.certificates()].concat(),
                    &options
                )
                .expect(name),
            content.as_bytes()
        );
        assert_eq!(shown(&bytes).0, "enveloped message");
    }
    let message = EnvelopedData::load(&file("enveloped/gost.p7e").unwrap()).unwrap();
    assert_eq!(
        message.decrypt(diia.keys().iter().map(|each| each.key()), &[], &options),
        Err(Error::NotARecipient)
    );
}

#[test]
fn transport_wrappers() {
    let Some(signed) = file("transport/message.transport") else {
        return;
    };
    assert_eq!(content(&signed), b"123");
    let (kind, json) = shown(&signed);
    assert_eq!(kind, "transport");
    for (name, value) in [
        ("EDRPOU", "1234567891"),
        ("RCV_EMAIL", "user@tax.mail.com"),
        ("DOC_TYPE", "3"),
    ] {
        assert!(
            json.contains(&format!(r#"{{"name":"{name}","value":"{value}"}}"#)),
            "{json}"
        );
    }
    let clear = file("transport/clear_message.transport").unwrap();
    assert_says(SignedData::load(&clear), "in the clear");
    let expected = r#"{"header":[{"name":"filename","value":"clear_file.txt"}],"sections":[{"label":"CLEAR","length":3,"text":"123"}]}"#;
    assert_eq!(shown(&clear), ("transport", expected.into()));
}
