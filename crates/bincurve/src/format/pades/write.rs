//! The revisions that signing and extending append.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;

use super::fields::{self, Cover};
use super::pdf::{Dict, Id, Pdf, Result, Update, Value, View};
use super::read::{STORE, Signed};
use crate::limits::MAX_PDF_DEPTH;
use crate::path::{Code, Finding};
use crate::text::hex;
use crate::x509::material::Material;
use crate::x509::ocsp;
use crate::{Error, Hash, Time};

/// The room for a time-stamp token, which with its server's chain takes 2 to 8 kB.
pub(super) const TOKEN_ROOM: usize = 16 << 10;

/// What stands for the byte range until it is known.
const RANGE: &str = "[0 0000000000 0000000000 0000000000]";

/// The dictionary of a signature, without its range and its contents.
pub(super) fn signature(now: Time, reason: Option<&str>, location: Option<&str>) -> Dict {
    let [year, month, day, hour, minute, second] = now.fields();
    let time = format!("D:{year:04}{month:02}{day:02}{hour:02}{minute:02}{second:02}+00'00'");
    let mut dict = head("Sig", "ETSI.CAdES.detached");
    for (key, text) in [
        ("M", Some(&time[..])),
        ("Reason", reason),
        ("Location", location),
    ] {
        text.into_iter()
            .for_each(|text| dict.set(key, Value::text(text)));
    }
    dict
}

pub(super) fn time_stamp() -> Dict {
    head("DocTimeStamp", "ETSI.RFC3161")
}

fn head(kind: &str, format: &str) -> Dict {
    let names = [
        ("Type", kind),
        ("Filter", "Adobe.PPKLite"),
        ("SubFilter", format),
    ];
    Dict::of(names.map(|(key, name)| (key, Value::name(name))))
}

fn root(view: View) -> Result<Id> {
    let root = view.trailer().get("Root").as_ref();
    Ok(root.ok_or(Error::malformed("PDF", "it has no catalog"))?)
}

fn first_page(view: View) -> Result<Id> {
    let (mut waiting, mut seen) = (
        Vec::from([view.catalog(&[])?.get("Pages").clone()]),
        BTreeSet::new(),
    );
    while let Some(node) = waiting.pop() {
        let Some(id) = node.as_ref().filter(|id| seen.insert(id.0)) else {
            continue;
        };
        if view.at(&node, &["Type"])?.is("Page") {
            return Ok(id);
        }
        let kids = view.at(&node, &["Kids"])?;
        waiting.extend(kids.items().iter().take(MAX_PDF_DEPTH).rev().cloned());
    }
    Err(Error::malformed("PDF", "it has no page").into())
}

fn push(item: &Value) -> impl FnOnce(&mut Value) {
    move |list| *list = Value::Array([list.items(), core::slice::from_ref(item)].concat())
}

/// Appends a revision with an invisible field. `fill` gets the digests of all but its contents, by
/// `hashes`, and gives the message of at most `room` bytes that goes there.
pub(super) fn add_field(
    pdf: &mut Pdf,
    dict: Dict,
    (hashes, room): (&[Hash], usize),
    fill: impl FnOnce(Vec<(Hash, crate::Bytes)>) -> Result<Vec<u8>>,
) -> Result<()> {
    let view = pdf.latest();
    let mut is_sealed = fields::is_sealed(view)?;
    let (mut names, mut count) = (BTreeSet::new(), 1);
    fields::visit(view, &mut |_, field, is_signature| {
        if is_signature && field.dict().has("V") {
            count += 1;
            is_sealed |= fields::locks(view, field)?;
        }
        // The digits tell the names apart, in whichever encoding they are.
        let name = view.at(field, &["T"])?;
        names.insert(Vec::from_iter(
            name.bytes().iter().copied().filter(u8::is_ascii_graphic),
        ));
        Ok(())
    })?;
    if is_sealed && dict.get("Type").is("Sig") {
        return Err(Finding::new(Code::PdfCertified).into());
    }
    fields::check_count(count)?;
    let mut free = (1..).map(|number: usize| format!("Signature{number}"));
    let name = free
        .find(|name| !names.contains(name.as_bytes()))
        .expect("the names are few");

    let head = Value::Dict(dict).encode();
    let head = format!(
        "{}/ByteRange {RANGE} /Contents ",
        head.trim_end_matches(">>")
    );
    let (root, page, mut update) = (root(view)?, first_page(view)?, Update::after(view));
    let id = update.add_encoded(format!("{head}<{}> >>", "00".repeat(room)).into())?;
    let widget = update.add(Dict::of([
        ("Type", Value::name("Annot")),
        ("Subtype", Value::name("Widget")),
        ("FT", Value::name("Sig")),
        ("T", Value::text(&name)),
        ("V", Value::Ref(id)),
        ("P", Value::Ref(page)),
        // Printed, as PDF/A asks, and locked.
        ("F", Value::integer(132)),
        ("Rect", Value::Array([0; 4].map(Value::integer).into())),
    ]))?;
    update.change(view, page, &["Annots"], push(&widget))?;
    update.change(view, root, &["AcroForm", "Fields"], push(&widget))?;
    // The form has signatures, and may only be appended to.
    update.change(view, root, &["AcroForm", "SigFlags"], |flags| {
        *flags = Value::integer(3)
    })?;

    let start = update.append(pdf)?[&id] + (format!("{} 0 obj\n", id.0).len() + head.len()) as u64;
    let (gap, end) = (start..start + 2 * room as u64 + 2, pdf.bytes.len());
    let range = format!("[0 {start} {} {}]", gap.end, end - gap.end);
    Error::check_limit("the size of a PDF", 9_999_999_999, end)?;
    let range = format!("{range:width$} /Contents ", width = RANGE.len());
    pdf.bytes
        .overwrite(start - range.len() as u64, range.as_bytes());

    let (cover, mut digests) = (
        Cover {
            gap,
            end,
            section: None,
        },
        Vec::new(),
    );
    for &hash in hashes {
        digests.extend(
            fields::digests(pdf, hash, &[&cover])?
                .into_iter()
                .map(|digest| (hash, digest)),
        );
    }
    let message = fill(digests)?;
    let what = "the size of a signature or a time-stamp in a PDF";
    Error::check_limit(what, room as u64, message.len() as u64)?;
    pdf.bytes.overwrite(start + 1, &hex::encode(&message));
    Ok(())
}

/// Appends a revision that puts in the document security store what `signed` does not have there.
pub(super) fn add_material(pdf: &mut Pdf, signed: &Signed, material: &Material) -> Result<()> {
    let encoded = |material: &Material| -> [Vec<Vec<u8>>; 3] {
        [
            (material
                .certificates
                .iter()
                .map(|each| each.as_der().to_vec()))
            .collect(),
            (material.crls.iter().map(|each| each.as_der().to_vec())).collect(),
            (material
                .responses
                .iter()
                .map(|each| ocsp::wrap(each.as_der())))
            .collect(),
        ]
    };
    let mut known: BTreeSet<_> = signed.stored().flat_map(encoded).flatten().collect();
    let view = pdf.latest();
    let (root, mut update, mut is_new) = (root(view)?, Update::after(view), false);
    for (key, values) in STORE.into_iter().zip(encoded(material)) {
        for der in values.into_iter().filter(|der| known.insert(der.clone())) {
            let what = "the size of an object of a PDF";
            Error::check_limit(
                what,
                crate::limits::MAX_PDF_OBJECT_LEN as u64,
                der.len() as u64,
            )?;
            let stream = update.add_stream(Dict::default(), &der)?;
            update.change(view, root, &["DSS", key], push(&stream))?;
            is_new = true;
        }
    }
    if is_new {
        update.append(pdf)?;
    }
    Ok(())
}
