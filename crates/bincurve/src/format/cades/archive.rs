//! What an archive time-stamp is over (ETSI EN 319 122-1, sections 5.5.2 and 5.5.3), both ways.
//!
//! The imprint is the hash of the content's type, the content's digest, the signer's fields and an
//! index. The index lists a digest of each certificate, each piece of revocation data and each
//! unsigned attribute that was there, so more can be added later. It travels inside the token.
//!
//! UAPKI leaves the index out, and its reader makes one of all that the message has by then.

use alloc::collections::BTreeSet;
use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::asn1::{OCTET_STRING, Reader, SEQUENCE, write};
use crate::cms::time_stamp::TimeStamp;
use crate::cms::values::Part;
use crate::cms::{Checker, SignerInfo, elements, oids};
use crate::path::{Code, Finding, Role};
use crate::standing::claim::Stamp;
use crate::x509::algorithm::{digest_hash, hash_oid};
use crate::{Bytes, Error, Hash, Result, limits};

const WHAT: &str = "index of an archive time-stamp";

/// One thing that an index may list.
struct Entry<'a> {
    digest: Bytes,
    /// The certificates, revocation data and tokens in it.
    holds: Vec<Part<'a>>,
}

/// The message's certificates, its revocation data, and the signer's unsigned attributes: `whole`,
/// or value by value.
fn entries<'a>(
    checker: &Checker<'a>,
    info: &SignerInfo<'a>,
    hash: Hash,
    whole: bool,
) -> Result<[Vec<Entry<'a>>; 3]> {
    let mut count = 0;
    let mut entry = |parts: &[&'a [u8]], holds| {
        count += 1;
        let what = "the number of things under an archive time-stamp";
        Error::check_limit(what, limits::MAX_BUNDLE_COUNT as u64, count)?;
        let digest = checker.digest_once(hash, parts)?;
        Ok::<_, Error>(Entry { digest, holds })
    };
    let mut lists = [Vec::new(), Vec::new(), Vec::new()];
    for der in checker.message.certificate_choices() {
        lists[0].push(entry(&[der], [Part::Certificate(der)].into())?);
    }
    for der in checker.message.revocation_choices() {
        lists[1].push(entry(&[der], Vec::from_iter(Part::of_choice(der)))?);
    }
    for attribute in info.unsigned.each() {
        let mut fields = Reader::whole_sequence(attribute, WHAT)?;
        let (oid, values) = (fields.element()?, fields.any()?.1);
        let kind = Reader::new(oid, WHAT).any_oid()?.known();
        let holds = |value| {
            // A token is compared as a certificate is, by all of its bytes.
            let mut parts = Vec::from([Part::Certificate(value)]);
            // What cannot be read holds nothing that a validation could rely on.
            let _ = kind.map(|kind| Part::of_value(&kind, value, &mut |part| parts.push(part)));
            parts
        };
        if whole {
            lists[2].push(entry(
                &[attribute],
                elements(values).flat_map(holds).collect(),
            )?);
            continue;
        }
        for value in elements(values) {
            lists[2].push(entry(&[oid, value], holds(value))?);
        }
    }
    Ok(lists)
}

/// DER leaves out the algorithm of the older index if it is SHA-256.
fn write_index(lists: &[Vec<Entry>; 3], hash: Hash, is_older: bool) -> Result<Vec<u8>> {
    let algorithm = match is_older && hash == Hash::Sha256 {
        true => Vec::new(),
        false => write::algorithm(&hash_oid(hash)?, &[]),
    };
    let lists = (lists.iter())
        .map(|list| write::sequence_of(list.iter().map(|entry| write::octets(&entry.digest))));
    Ok(write::sequence_of([algorithm].into_iter().chain(lists)))
}

/// The imprints that a token with this index may have: one, or two if the content may be text.
fn imprints<'a>(
    checker: &Checker<'a>,
    info: &SignerInfo<'a>,
    hash: Hash,
    rest: [&[u8]; 2],
) -> Result<Vec<Bytes>> {
    let content_type = checker.message.content_type_der();
    let imprint = |digest: Bytes| hash.digest(&[content_type, &digest, rest[0], rest[1]].concat());
    checker
        .content_digests(info, hash)?
        .into_iter()
        .map(imprint)
        .collect()
}

/// The index for a new token, and the digest to have stamped.
pub(super) fn prepare<'a>(
    checker: &Checker<'a>,
    info: &SignerInfo<'a>,
    hash: Hash,
) -> Result<(Vec<u8>, Option<Bytes>)> {
    let index = write_index(&entries(checker, info, hash, false)?, hash, false)?;
    let imprints = imprints(checker, info, hash, [info.fields, &index])?;
    // Where the content may be text, it is the form that was signed that counts.
    let form = usize::from(checker.is_signed_as_text(info));
    Ok((index, imprints.into_iter().nth(form)))
}

/// What a token should be over.
struct Expected<'a> {
    /// The signer's fields and the index.
    rest: [Vec<u8>; 2],
    /// `None` if something that the index lists is gone.
    covered: Option<Vec<Entry<'a>>>,
}

fn expected<'a>(
    checker: &Checker<'a>,
    info: &SignerInfo<'a>,
    token: &TimeStamp,
) -> Result<Expected<'a>> {
    let Some((index, whole)) = token.data.archive_index() else {
        let hash = token.info.hash.clone()?;
        let mut lists = entries(checker, info, hash, true)?;
        // They stand in DER's order, and without the archive time-stamps.
        let mut attributes: Vec<_> = info.unsigned.each().zip(lists[2].drain(..)).collect();
        let archive = write::oid(&oids::ARCHIVE_TIME_STAMP);
        let kind = |der| Reader::whole_sequence(der, WHAT)?.element();
        attributes.retain(|(der, _)| kind(der) != Ok(&archive));
        attributes.sort_by_key(|(der, _)| *der);
        lists[2].extend(attributes.into_iter().map(|(_, entry)| entry));
        return Ok(Expected {
            rest: [
                write::sequence(&[info.fields]),
                write_index(&lists, hash, true)?,
            ],
            covered: Some(lists.into_iter().flatten().collect()),
        });
    };
    let mut fields = Reader::whole_sequence(index, WHAT)?;
    let hash = match elements(fields.rest()).count() {
        3 => Hash::Sha256,
        _ => digest_hash(&fields.algorithm()?.oid)?,
    };
    if hash.is_weak() && token.info.hash != Ok(hash) {
        let what = "an archive time-stamp whose index has a weaker hash than the token";
        return Err(Error::Unsupported { what });
    }
    let (mut covered, mut is_whole) = (Vec::new(), true);
    for mut list in entries(checker, info, hash, whole)? {
        let (mut listed, mut digests) = (BTreeSet::new(), fields.nested(SEQUENCE)?);
        while !digests.is_empty() {
            listed.insert(digests.take(OCTET_STRING)?);
        }
        list.retain(|entry| listed.contains(&*entry.digest));
        let found: BTreeSet<&[u8]> = list.iter().map(|entry| &*entry.digest).collect();
        is_whole &= found.len() == listed.len();
        covered.extend(list);
    }
    fields.finish()?;
    Ok(Expected {
        rest: [info.fields.to_vec(), index.to_vec()],
        covered: is_whole.then_some(covered),
    })
}

/// Compares an archive time-stamp of a signer with the message.
pub(super) fn read<'a>(checker: &Rc<Checker<'a>>, info: &SignerInfo<'a>, der: &[u8]) -> Stamp<'a> {
    let token = TimeStamp::from_token(der);
    let expected = token.as_ref().map_err(Error::clone);
    let expected = expected.and_then(|token| self::expected(checker, info, token));
    let mut stamp = Stamp::new(Role::ArchiveTimeStamp, token, |hash| {
        let [fields, index] = &expected.as_ref().map_err(Error::clone)?.rest;
        imprints(checker, info, hash, [fields, index])
    });
    match expected.map(|expected| expected.covered) {
        Ok(Some(covered)) => stamp.covering(move |der| {
            (covered.iter().flat_map(|entry| &entry.holds)).any(|part| part.is(der))
        }),
        Ok(None) => {
            let why = "something that its index lists was changed or taken out";
            stamp.mismatch = Some(Finding::new(Code::ImprintMismatch).with(why));
            stamp
        }
        Err(_) => stamp,
    }
}
