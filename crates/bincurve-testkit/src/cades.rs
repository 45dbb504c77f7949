//! Builders of signed messages, time-stamp tokens and OCSP answers for a DSTU 4145 test PKI.
//!
//! They share no encoder with the library, and refuse nothing. Times are as in `20240601120000Z`.

const GOST: &str = "1.2.804.2.1.1.1.1.2.1";
const DSTU: &str = "1.2.804.2.1.1.1.1.3.1.1";
/// The content type of a document.
pub const DATA: &str = "1.2.840.113549.1.7.1";
/// The attribute that holds a signature time-stamp.
pub const TIME_STAMP: &str = "1.2.840.113549.1.9.16.2.14";
/// The attribute that holds a countersignature.
pub const COUNTERSIGNATURE: &str = "1.2.840.113549.1.9.6";

/// A DER element whose content is `parts`, joined.
pub fn element(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let length = content.len().to_be_bytes();
    let length = &length[(content.len() | 1).leading_zeros() as usize / 8..];
    let long = [0x80 | length.len() as u8];
    [
        &[tag],
        &long[..usize::from(content.len() > 127)],
        length,
        &content,
    ]
    .concat()
}

fn sequence(parts: &[&[u8]]) -> Vec<u8> {
    element(0x30, parts)
}

fn oid(dotted: &str) -> Vec<u8> {
    let arcs: Vec<u32> = dotted.split('.').map(|arc| arc.parse().unwrap()).collect();
    let mut content = Vec::new();
    for arc in [40 * arcs[0] + arcs[1]].iter().chain(&arcs[2..]) {
        let high = (1..5)
            .rev()
            .map(|i| arc >> (7 * i))
            .filter(|&bits| bits != 0);
        content.extend(
            high.map(|bits| bits as u8 | 0x80)
                .chain([*arc as u8 & 0x7f]),
        );
    }
    element(6, &[&content])
}

fn algorithm(dotted: &str) -> Vec<u8> {
    sequence(&[&oid(dotted)])
}

fn attribute(dotted: &str, value: &[u8]) -> Vec<u8> {
    sequence(&[&oid(dotted), &element(0x31, &[value])])
}

fn time(text: &str) -> Vec<u8> {
    element(0x18, &[text.as_bytes()])
}

/// The lengths of the first element's header and content.
fn lengths(der: &[u8]) -> (usize, usize) {
    let extra = usize::from(der[1].saturating_sub(0x80));
    let long = der[2..2 + extra]
        .iter()
        .fold(0, |len, &byte| len << 8 | usize::from(byte));
    (2 + extra, if extra == 0 { der[1].into() } else { long })
}

/// An element without its tag and length.
pub fn content(der: &[u8]) -> &[u8] {
    &der[lengths(der).0..]
}

/// The elements inside one.
pub fn children(der: &[u8]) -> Vec<&[u8]> {
    let (mut rest, mut found) = (content(der), Vec::new());
    while !rest.is_empty() {
        let (header, len) = lengths(rest);
        found.push(rest.split_off(..header + len).unwrap());
    }
    found
}

/// The element that is reached by taking the last child `depth` times.
pub fn last(der: &[u8], depth: usize) -> &[u8] {
    (0..depth).fold(der, |der, _| children(der).pop().unwrap())
}

/// The last SignerInfo of a signed message.
pub fn signer_info(message: &[u8]) -> &[u8] {
    last(message, 4)
}

/// The signature value of a message's last signer.
pub fn signature(message: &[u8]) -> &[u8] {
    let fields = children(signer_info(message));
    content(fields.iter().find(|field| field[0] == 4).unwrap())
}

/// The message with one more unsigned attribute on its last signer.
pub fn with_unsigned(message: &[u8], dotted: &str, value: &[u8]) -> Vec<u8> {
    fn add(der: &[u8], depth: usize, attribute: &[u8]) -> Vec<u8> {
        let mut parts = children(der);
        let tail = match depth {
            0 => {
                let old = parts.pop_if(|field| field[0] == 0xa1);
                element(0xa1, &[old.map_or(&[], content), attribute])
            }
            _ => add(parts.pop().unwrap(), depth - 1, attribute),
        };
        element(der[0], &[&parts.concat(), &tail])
    }
    add(message, 4, &attribute(dotted, value))
}

/// A TimeStampReq with no nonce, for a digest by GOST 34.311.
pub fn stamp_request(digest: &[u8]) -> Vec<u8> {
    sequence(&[
        &[2, 1, 1],
        &sequence(&[&algorithm(GOST), &element(4, &[digest])]),
    ])
}

/// The TimeStampResp that grants `token`.
pub fn stamp_reply(token: &[u8]) -> Vec<u8> {
    sequence(&[&sequence(&[&[2, 1, 0]]), token])
}

/// An OCSPRequest with no nonce. `digest` is GOST 34.311.
pub fn status_request(certificate: &[u8], issuer: &[u8], digest: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let (fields, key) = (
        children(children(certificate)[0]),
        children(children(issuer)[0])[6],
    );
    let hashes = [fields[3], &content(last(key, 1))[1..]].map(|data| element(4, &[&digest(data)]));
    let id = sequence(&[&algorithm(GOST), &hashes.concat(), fields[1]]);
    (0..4).fold(id, |inner, _| sequence(&[&inner]))
}

/// Whoever signs, by DSTU 4145 with GOST 34.311.
pub struct Party<'a> {
    /// Its certificate of version 3, in DER.
    pub certificate: &'a [u8],
    /// GOST 34.311.
    pub digest: fn(&[u8]) -> Vec<u8>,
    /// Gives r and s, little-endian, over a message.
    pub sign: &'a dyn Fn(&[u8]) -> Vec<u8>,
}

impl Party<'_> {
    /// A SignerInfo of CAdES-BES. A countersignature has no content type.
    pub fn signer_info(&self, content_type: Option<&str>, document: &[u8]) -> Vec<u8> {
        let digest = |data| element(4, &[&(self.digest)(data)]);
        let id = sequence(&[&algorithm(GOST), &digest(self.certificate)]);
        let mut attributes = vec![
            attribute("1.2.840.113549.1.9.4", &digest(document)),
            attribute(
                "1.2.840.113549.1.9.16.2.47",
                &sequence(&[&sequence(&[&id])]),
            ),
        ];
        attributes.extend(content_type.map(|kind| attribute("1.2.840.113549.1.9.3", &oid(kind))));
        attributes.sort();
        let (attributes, fields) = (attributes.concat(), children(children(self.certificate)[0]));
        sequence(&[
            &[2, 1, 1],
            &sequence(&[fields[3], fields[1]]),
            &algorithm(GOST),
            &element(0xa0, &[&attributes]),
            &algorithm(DSTU),
            &element(4, &[&(self.sign)(&element(0x31, &[&attributes]))]),
        ])
    }

    /// A SignedData that holds the document and the certificate.
    pub fn message(&self, content_type: &str, document: &[u8]) -> Vec<u8> {
        let body = sequence(&[
            &[2, 1, if content_type == DATA { 1 } else { 3 }],
            &element(0x31, &[&algorithm(GOST)]),
            &sequence(&[
                &oid(content_type),
                &element(0xa0, &[&element(4, &[document])]),
            ]),
            &element(0xa0, &[self.certificate]),
            &element(0x31, &[&self.signer_info(Some(content_type), document)]),
        ]);
        sequence(&[&oid("1.2.840.113549.1.7.2"), &element(0xa0, &[&body])])
    }

    /// The token for a TimeStampReq.
    pub fn token(&self, request: &[u8], at: &str) -> Vec<u8> {
        let fields = children(request);
        let nonce = fields[2..].iter().copied().find(|field| field[0] == 2);
        let policy = oid("1.2.804.2.1.1.1.2.3.1");
        let info = [
            fields[0],
            &policy,
            fields[1],
            &[2, 1, 7],
            &time(at),
            nonce.unwrap_or_default(),
        ];
        self.message("1.2.840.113549.1.9.16.1.4", &sequence(&info))
    }

    /// The OCSPResponse to an OCSPRequest. `revoked` gives when a serial number was revoked.
    pub fn answer(
        &self,
        request: &[u8],
        [this, next]: [&str; 2],
        revoked: impl Fn(&[u8]) -> Option<String>,
    ) -> Vec<u8> {
        let fields = children(children(request)[0]);
        let id = last(fields[0], 2);
        let status = revoked(content(last(id, 1))).map(|at| element(0xa1, &[&time(&at)]));
        let status = status.unwrap_or(vec![0x80, 0]);
        let single = sequence(&[id, &status, &time(this), &element(0xa0, &[&time(next)])]);
        let nonce = fields
            .get(1)
            .map(|extensions| element(0xa1, &[content(extensions)]));
        let name = element(0xa1, &[children(children(self.certificate)[0])[5]]);
        let data = sequence(&[
            &name,
            &time(this),
            &sequence(&[&single]),
            &nonce.unwrap_or_default(),
        ]);
        let signature = element(3, &[&[0], &element(4, &[&(self.sign)(&data)])]);
        let certificates = element(0xa0, &[&sequence(&[self.certificate])]);
        let basic = sequence(&[&data, &algorithm(DSTU), &signature, &certificates]);
        let bytes = sequence(&[&oid("1.3.6.1.5.5.7.48.1.1"), &element(4, &[&basic])]);
        sequence(&[&[10, 1, 0], &element(0xa0, &[&bytes])])
    }
}
