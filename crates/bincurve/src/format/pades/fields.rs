//! Finding a PDF's signatures, and the bytes that each covers.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::ops::Range;

use super::pdf::{Pdf, Result, Value, View};
use crate::limits::MAX_PDF_SIGNATURES;
use crate::text::hex;
use crate::{Bytes, Error, Hash, Time};

/// A field of the form that holds a signature or a document time-stamp.
pub(super) struct Field {
    /// The number of the field's object.
    pub number: Option<u32>,
    pub signature: Value,
    /// `None` unless its byte range is a whole revision but for its own /Contents.
    pub cover: Option<Cover>,
    /// See [`locks`].
    pub locks: bool,
}

#[derive(Clone)]
pub(super) struct Cover {
    pub gap: Range<u64>,
    pub end: u64,
    /// The revision's section, unless a later revision dropped it.
    pub section: Option<usize>,
}

impl Field {
    pub fn is_time_stamp(&self) -> bool {
        self.signature.get("SubFilter").is("ETSI.RFC3161")
    }

    pub fn contents(&self) -> &[u8] {
        self.signature.get("Contents").bytes()
    }

    pub fn section(&self) -> Option<usize> {
        self.cover.as_ref()?.section
    }

    /// The time that the signer claims.
    pub fn time(&self) -> Option<Time> {
        let text = str::from_utf8(self.signature.get("M").bytes()).ok()?;
        let text = text.strip_prefix("D:").unwrap_or(text).replace('\'', "");
        let (digits, zone) = text.split_at_checked(14)?;
        let utc = Time::from_asn1(0x18, [digits, "Z"].concat().as_bytes())?;
        let part = |at: usize| {
            zone.get(at..at + 2)
                .map_or(Some(0), |text| text.parse::<i64>().ok())
        };
        let offset = 3600 * part(1)? + 60 * part(3)?;
        Some(utc.plus_seconds(if zone.starts_with('-') {
            offset
        } else {
            -offset
        }))
    }
}

/// Visits each field of the form, with its number and whether it is for a signature.
pub(super) fn visit(
    view: View,
    visit: &mut impl FnMut(Option<u32>, &Value, bool) -> Result<()>,
) -> Result<()> {
    let roots = view.catalog(&["AcroForm", "Fields"])?;
    let mut waiting: Vec<_> = roots
        .items()
        .iter()
        .map(|field| (field.clone(), false))
        .collect();
    let mut seen = BTreeSet::new();
    while let Some((field, inherited)) = waiting.pop() {
        let number = field.as_ref().map(|id| id.0);
        if number.is_some_and(|number| !seen.insert(number)) {
            continue;
        }
        let field = view.resolve(&field)?;
        let is_signature = match &*view.resolve(field.get("FT"))? {
            Value::Null => inherited,
            kind => kind.is("Sig"),
        };
        visit(number, &field, is_signature)?;
        if field
            .get("Kids")
            .as_ref()
            .is_none_or(|id| seen.insert(id.0))
        {
            let kids = view.resolve(field.get("Kids"))?;
            waiting.extend(kids.items().iter().map(|kid| (kid.clone(), is_signature)));
        }
    }
    Ok(())
}

/// The signed fields, in the order of their revisions.
pub(super) fn signed(pdf: &Pdf) -> Result<Vec<Field>> {
    let (view, mut fields, mut seen) = (pdf.latest(), Vec::new(), BTreeSet::new());
    visit(view, &mut |number, field, is_signature| {
        let value = field.get("V");
        // A field's widgets may repeat its value.
        if !is_signature || value.as_ref().is_some_and(|id| !seen.insert(id.0)) {
            return Ok(());
        }
        let signature = view.resolve(value)?.into_owned();
        if matches!(signature, Value::Dict(_)) {
            check_count(fields.len() + 1)?;
            let cover = cover(pdf, value.as_ref().map(|id| id.0).or(number), &signature)?;
            fields.push(Field {
                number,
                signature,
                cover,
                locks: locks(view, field)?,
            });
        }
        Ok(())
    })?;
    fields.sort_by_key(|field| field.cover.as_ref().map(|cover| cover.gap.start));
    Ok(fields)
}

pub(super) fn check_count(signatures: usize) -> crate::Result<()> {
    let what = "the number of a PDF's signatures and time-stamps";
    Error::check_limit(what, MAX_PDF_SIGNATURES as u64, signatures as u64)
}

/// `holder` is the object that has the signature's dictionary.
fn cover(pdf: &Pdf, holder: Option<u32>, signature: &Value) -> Result<Option<Cover>> {
    let range: Option<Vec<_>> = signature
        .get("ByteRange")
        .items()
        .iter()
        .map(Value::as_u64)
        .collect();
    let (Some(&[0, start, resume, len]), Some(holder)) = (range.as_deref(), holder) else {
        return Ok(None);
    };
    let (gap, end) = (start..resume, resume.saturating_add(len));
    let span = pdf
        .latest()
        .placed(holder, true)?
        .map_or(0..0, |placed| placed.span);
    let is_inside = start < resume && resume <= end && end <= pdf.bytes.len();
    if !is_inside || signature.dict().repeats_a_key() {
        return Ok(None);
    }
    // A later revision may have written the dictionary again as it was. Then the one that was
    // signed is that of the revision's own section.
    let section = match pdf.end(end)? {
        Some(last) if last.is_clean => pdf
            .sections
            .iter()
            .position(|each| each.offset == last.start),
        _ => return Ok(None),
    };
    let signed = section
        .map(|section| pdf.view(section).placed(holder, true))
        .transpose()?;
    let span = signed.flatten().map_or(span, |placed| placed.span);
    if !(span.start < start && resume < span.end && span.end <= end) {
        return Ok(None);
    }
    let text = pdf.bytes.read(span.start..resume)?;
    let (before, skipped) = text.split_at((start - span.start) as usize);
    let contents = hex::encode(signature.get("Contents").bytes());
    let digits = skipped
        .strip_prefix(b"<")
        .and_then(|rest| rest.strip_suffix(b">"));
    let is_own = before.trim_ascii_end().ends_with(b"/Contents")
        && digits.is_some_and(|digits| digits.eq_ignore_ascii_case(&contents));
    Ok(is_own.then_some(Cover { gap, end, section }))
}

/// The digest of what each cover leaves in. The covers are in the order of their gaps, and share
/// the hashing of the bytes before them.
pub(super) fn digests(pdf: &Pdf, hash: Hash, covers: &[&Cover]) -> Result<Vec<Bytes>> {
    let feed = |hasher: &mut crate::Hasher, range| {
        pdf.bytes.stream(range, &mut |piece| {
            hasher.update(piece);
            Ok(())
        })
    };
    let (mut shared, mut done, mut digests) = (hash.hasher(), 0, Vec::new());
    for cover in covers {
        feed(&mut shared, done..cover.gap.start)?;
        done = cover.gap.start;
        pdf.bytes
            .spend(usize::try_from(cover.end - cover.gap.end).unwrap_or(usize::MAX))?;
        let mut hasher = shared.clone();
        feed(&mut hasher, cover.gap.end..cover.end)?;
        digests.push(hasher.finalize()?);
    }
    Ok(digests)
}

/// Whether a field, once signed, allows no more signatures: Acrobat's "Lock document after signing".
pub(super) fn locks(view: View, field: &Value) -> Result<bool> {
    Ok(view.at(field, &["Lock", "P"])?.as_u64() == Some(1))
}

/// Whether a certifying signature allows no more signatures.
pub(super) fn is_sealed(view: View) -> Result<bool> {
    let references = view.catalog(&["Perms", "DocMDP", "Reference"])?;
    let mut is_sealed = false;
    for reference in references.items() {
        is_sealed |= view.at(reference, &["TransformMethod"])?.is("DocMDP")
            && view.at(reference, &["TransformParams", "P"])?.as_u64() == Some(1);
    }
    Ok(is_sealed)
}
