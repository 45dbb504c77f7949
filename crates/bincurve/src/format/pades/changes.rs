//! What a later revision does to a signed PDF.
//!
//! It may add signatures, time-stamps and validation data, and rewrite what is never shown. So each
//! object that it writes must be out of the earlier catalog's reach, or the same as before, or
//! differ only by a new signature's field.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use super::fields::{self, Field};
use super::pdf::{Dict, Entry, Pdf, Result, Section, Value, View};
use super::reach::{Reach, Role, UNSEEN};
use super::strays;
use crate::Error;
use crate::format::Failure;
use crate::limits::MAX_PDF_DEPTH;

/// The worst that revisions do, the mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    Allowed,
    /// A later signer's own signature is drawn on a page.
    Drawn,
    /// It cannot be told whether a reader would see the same.
    Unclear(&'static str),
    Altered(&'static str),
}

use Change::{Allowed, Altered, Drawn, Unclear};

const CONTENT: Change = Altered("a page, its content or a field was changed");
const UNLISTED: Change = Unclear("it holds objects that its cross-references do not list");

/// The keys of lengths and fractions, which writers spell as `1` or `1.0` as they please.
const MEASURES: [&str; 16] = [
    "MediaBox",
    "CropBox",
    "BleedBox",
    "TrimBox",
    "ArtBox",
    "BBox",
    "Rect",
    "Matrix",
    "UserUnit",
    "Border",
    "C",
    "CA",
    "ca",
    "LW",
    "Dest",
    "OpenAction",
];

/// For each of `fields`, the worst that the revisions after it do.
pub(super) fn after_each(pdf: &Pdf, fields: &[Field]) -> Result<Vec<Change>> {
    let (count, len) = (pdf.sections.len(), pdf.bytes.len());
    let mut after = vec![Allowed; count];
    if !pdf.end(len)?.is_some_and(|end| end.is_clean) {
        after[count - 1] = Unclear("bytes that are no revision follow the end");
    }
    let covers = fields.iter().filter_map(|field| field.cover.as_ref());
    let first = covers
        .filter_map(|cover| Some((cover.section?, cover.end)))
        .min();
    let mut stray = None;
    if let Some((first, end)) = first.filter(|first| first.1 < len) {
        stray = strays::last(pdf, end)?;
        match each_revision(pdf, fields, first, &mut after) {
            Err(Failure::Input(Error::Malformed { reason, .. })) => {
                after[count - 1] = after[count - 1].max(Unclear(reason));
            }
            done => done?,
        }
    }
    for section in (1..count).rev() {
        after[section - 1] = after[section - 1].max(after[section]);
    }
    let of = |field: &Field| match &field.cover {
        Some(cover) if cover.end == len => Allowed,
        _ => (field.section()).map_or(Unclear("a later revision replaces the signed one"), |at| {
            after[at]
        }),
    };
    let with_strays = |field: &Field| match &field.cover {
        Some(cover) if stray > Some(cover.end) => of(field).max(UNLISTED),
        _ => of(field),
    };
    Ok(fields.iter().map(with_strays).collect())
}

/// Puts in `after[n]` what the section after the nth does.
fn each_revision(pdf: &Pdf, fields: &[Field], first: usize, after: &mut [Change]) -> Result<()> {
    let mut reach = Reach::default();
    let start = pdf.view(first);
    reach.extend(start, start.trailer().get("Root"), Role::Catalog)?;
    let mut last_table = 0;
    for (section, worst) in after.iter_mut().enumerate() {
        let own = &pdf.sections[section];
        let hybrid = own.trailer.get("XRefStm").as_u64();
        last_table = last_table.max(own.offset).max(hybrid.unwrap_or(0));
        if section < first {
            continue;
        }
        let ends = fields
            .iter()
            .filter(|field| field.section() == Some(section));
        if ends
            .filter_map(|field| field.cover.as_ref())
            .any(|cover| cover.end < reach.end || cover.end <= last_table)
        {
            *worst = Altered("the signed revision takes content from bytes that follow it");
        }
        if section + 1 < pdf.sections.len() {
            let (old, new) = (pdf.view(section), pdf.view(section + 1));
            *worst = Revision { old, new, fields }.judge(&mut reach)?.max(*worst);
        }
    }
    Ok(())
}

/// As [`View::resolve`]. Some viewers pass over a reference's generation, and others find no object.
fn follow<'v>(view: View, value: &'v Value) -> Result<Cow<'v, Value>> {
    let found = view.resolve(value)?;
    match value.as_ref() {
        Some((number, own)) if *found != Value::Null && own != view.entry(number).generation() => {
            Err(Error::malformed("PDF", "a reference has the wrong generation").into())
        }
        _ => Ok(found),
    }
}

/// Some writers keep fractions in 32 bits.
fn is_near(a: &Value, b: &Value) -> bool {
    let both = a.as_f64().zip(b.as_f64());
    both.is_some_and(|(a, b)| a == b || a as f32 == b as f32 && a.abs() < 1e6)
}

/// Whether it is just the `a` of a field that is named `a.b`.
fn is_group(field: &Value) -> bool {
    let mut keys = field.dict().0.iter().map(|entry| &entry.0[..]);
    *field.get("Kids") != Value::Null && keys.all(|key| matches!(key, b"T" | b"Kids" | b"Parent"))
}

struct Revision<'p, 'a> {
    old: View<'p, 'a>,
    new: View<'p, 'a>,
    fields: &'p [Field],
}

impl Revision<'_, '_> {
    fn judge(&self, reach: &mut Reach) -> Result<Change> {
        let Self { old, new, .. } = *self;
        let mut worst = self.catalog(&old.catalog(&[])?, &new.catalog(&[])?)?;
        let size = |view: View| view.trailer().get("Size").as_u64();
        let section = &new.pdf.sections[new.section];
        let is_hybrid = !section.is_stream && new.trailer().get("XRefStm").as_u64().is_some();
        if size(new) < size(old)
            || new.trailer().repeats_a_key()
            || new.trailer().has("XRefStm") != is_hybrid
        {
            worst = worst.max(Unclear("its trailer can be read in two ways"));
        }
        let mut signed = self
            .fields
            .iter()
            .filter(|field| field.section() == Some(new.section));
        let locked =
            |field: &Field| field.locks && field.section().is_some_and(|at| at < new.section);
        if signed.any(|field| !field.is_time_stamp())
            && (self.fields.iter().any(locked) || fields::is_sealed(old)?)
        {
            worst = worst.max(Altered(
                "it was certified or locked to take no more signatures",
            ));
        }
        // A stream of cross-references need not list itself, and so may have any number.
        let own = section.stream().map(|at| new.pdf.header(at)).transpose()?;
        if own.flatten().is_some_and(|own| reach.role(own.0).is_some()) {
            worst = worst.max(UNLISTED);
        }
        let mut rows = section.entries.clone();
        rows.sort_by_key(|row| row.0);
        let mut rewritten = Vec::new();
        for rows in rows.chunk_by(|a, b| a.0 == b.0) {
            let (number, entry) = (rows[0].0, new.entry(rows[0].0));
            // Viewers differ in which row they take. A hybrid table shows new objects as free.
            let may_be_free = is_hybrid && reach.role(number).is_none();
            if (rows.iter()).any(|row| row.1 != entry && !(may_be_free && row.1 == Entry::Free)) {
                worst = worst.max(Unclear("it lists an object twice"));
            }
            if old.entry(number) == entry {
                continue;
            }
            // A viewer that cannot read an object rebuilds the table, and may then find others.
            let after = new.object(number)?;
            let kind = new.at(&after, &["Type"])?;
            let mut streams = new.pdf.sections.iter().filter_map(Section::stream);
            let is_here = |own| matches!(entry, Entry::At { offset, .. } if offset == own);
            if kind.is("XRef") && !streams.any(is_here)
                || kind.is("ObjStm") && !new.lists_members(number)?
            {
                worst = worst.max(UNLISTED);
            }
            let Some(role) = reach.role(number) else {
                continue;
            };
            worst = worst.max(match old.entry(number).generation() == entry.generation() {
                true => self.object(number, role, &old.object(number)?, &after)?,
                false => CONTENT,
            });
            rewritten.push((after, role));
            // From now on, whoever replaces that object stream replaces this object.
            if let Entry::Packed { stream, .. } = entry {
                rewritten.push((Value::Ref((stream, 0)), Role::Fixed));
            }
        }
        reach.extend(new, new.trailer().get("Root"), Role::Catalog)?;
        for (value, role) in rewritten {
            reach.extend(new, &value, role)?;
        }
        Ok(worst)
    }

    fn object(&self, number: u32, role: Role, before: &Value, after: &Value) -> Result<Change> {
        if self.same(before, after)? {
            return Ok(Allowed);
        }
        let is_root = |view: View| {
            view.trailer()
                .get("Root")
                .as_ref()
                .is_some_and(|id| id.0 == number)
        };
        match role {
            Role::Catalog if is_root(self.old) && is_root(self.new) => Ok(Allowed),
            Role::Form => self.form(before, after),
            Role::List => self.list(before, after),
            Role::Support => Ok(Unclear(
                "it changes the form's fonts or the document's tags",
            )),
            Role::Names => Ok(CONTENT),
            _ if before.get("Type").is("Page") => {
                let rest = self.same_but(before, after, &["Annots", "Tabs"])?;
                Ok(rest.max(self.list(before.get("Annots"), after.get("Annots"))?))
            }
            _ if self.is_for_signature(self.old, before)? && !before.dict().has("V") => {
                let free = ["V", "AP", "F", "Ff", "DA", "MK", "Lock", "AS"];
                Ok(self
                    .same_but(before, after, &free)?
                    .max(self.field(&Value::Ref((number, 0)))?))
            }
            // Nothing marks a group as one, and it may pass for a node of another tree too.
            _ if is_group(before) && before.dict().has("T") => Ok(self
                .same_but(before, after, &["Kids"])?
                .max(self.list(before.get("Kids"), after.get("Kids"))?)
                .max(Unclear("it adds to a group of fields"))),
            _ => Ok(CONTENT),
        }
    }

    fn catalog(&self, before: &Value, after: &Value) -> Result<Change> {
        let rest = self.same_but(before, after, &[&UNSEEN[..], &["AcroForm"]].concat())?;
        Ok(rest.max(self.form(before.get("AcroForm"), after.get("AcroForm"))?))
    }

    fn form(&self, before: &Value, after: &Value) -> Result<Change> {
        if before == after {
            return Ok(Allowed);
        }
        let (before, after) = (follow(self.old, before)?, follow(self.new, after)?);
        let free = ["Fields", "SigFlags", "DA", "DR", "NeedAppearances"];
        let mut worst = self.same_but(&before, &after, &free)?;
        // The defaults of a form show only in fields that are not for signatures.
        let mut are_defaults_same = true;
        for key in &free[2..] {
            are_defaults_same &= self.same(before.get(key), after.get(key))?;
        }
        if !are_defaults_same && !self.only_adds_fonts(&before, &after)? {
            fields::visit(self.old, &mut |_, field, is_signature| {
                if !is_signature && field.dict().has("FT") {
                    worst = worst.max(Unclear("it changes how the form's fields are drawn"));
                }
                Ok(())
            })?;
        }
        Ok(worst.max(self.list(before.get("Fields"), after.get("Fields"))?))
    }

    fn only_adds_fonts(&self, before: &Value, after: &Value) -> Result<bool> {
        let (old, new) = (
            self.old.at(before, &["DR", "Font"])?,
            self.new.at(after, &["DR", "Font"])?,
        );
        let fonts = BTreeMap::from_iter(new.dict().0.iter().map(|font| (&font.0, &font.1)));
        let kept = (old.dict().0.iter()).all(|font| fonts.get(&font.0) == Some(&&font.1));
        let same = |key| before.get(key) == after.get(key);
        Ok(kept && !new.dict().repeats_a_key() && same("DA") && same("NeedAppearances"))
    }

    /// The old items stay, in their order, and each new one is a signature's.
    fn list(&self, before: &Value, after: &Value) -> Result<Change> {
        if before == after {
            return Ok(Allowed);
        }
        let (before, after) = (follow(self.old, before)?, follow(self.new, after)?);
        if !matches!(
            (&*before, &*after),
            (Value::Null | Value::Array(_), Value::Null | Value::Array(_))
        ) {
            return Ok(CONTENT);
        }
        let (mut kept, mut worst) = (before.items().iter().peekable(), Allowed);
        for item in after.items() {
            match kept.peek() {
                Some(old) if *old == item || old.as_ref().is_none() && self.same(old, item)? => {
                    kept.next();
                }
                _ => worst = worst.max(self.field(item)?),
            }
        }
        Ok(kept
            .next()
            .map_or(worst, |_| Altered("an annotation or a field was removed")))
    }

    fn is_for_signature(&self, view: View, field: &Value) -> Result<bool> {
        Ok(match view.at(field, &["FT"])? {
            Value::Null => view.at(field, &["Parent", "FT"])?.is("Sig"),
            kind => kind.is("Sig"),
        })
    }

    /// A new or newly signed field, with all that is below it and so takes its value.
    fn field(&self, top: &Value) -> Result<Change> {
        let (mut waiting, mut seen, mut worst) = (vec![top.clone()], BTreeSet::new(), Allowed);
        while let Some(item) = waiting.pop() {
            let number = item.as_ref().map(|id| id.0);
            if number.is_some_and(|number| !seen.insert(number)) {
                continue;
            }
            let field = self.new.resolve(&item)?;
            let kids = field.get("Kids");
            if !is_group(&field) {
                worst = worst.max(self.widget(number, &field)?);
            }
            if kids.as_ref().is_none_or(|id| seen.insert(id.0)) {
                waiting.extend_from_slice(self.new.resolve(kids)?.items());
            }
        }
        Ok(worst)
    }

    /// One field or widget of those. Only a signer of this very revision may show anything:
    /// an empty field needs no key, and nor does a time-stamp.
    fn widget(&self, number: Option<u32>, widget: &Value) -> Result<Change> {
        let kind = self.new.at(widget, &["Subtype"])?;
        if !self.is_for_signature(self.new, widget)? || !(kind.is("Widget") || kind == Value::Null)
        {
            return Ok(Altered("an annotation or a field was added"));
        }
        if widget.dict().repeats_a_key() || ["A", "AA"].iter().any(|key| widget.dict().has(key)) {
            return Ok(Unclear(
                "a new signature's field has an action, or a key twice",
            ));
        }
        let mut corners = Vec::new();
        for corner in self.new.at(widget, &["Rect"])?.items() {
            corners.push(self.new.resolve(corner)?.as_f64());
        }
        let is_invisible = match &corners[..] {
            [] => !widget.dict().has("AP") && !widget.dict().has("MK"),
            [Some(left), Some(bottom), Some(right), Some(top)] => left == right || bottom == top,
            _ => false,
        };
        let owners = [number, widget.get("Parent").as_ref().map(|id| id.0)];
        let is_signed = self.fields.iter().any(|field| {
            let is_new = field.section() == Some(self.new.section) && !field.is_time_stamp();
            is_new && field.number.is_some() && owners.contains(&field.number)
        });
        Ok(match (is_invisible, is_signed) {
            (true, _) => Allowed,
            (false, true) => Drawn,
            (false, false) => Unclear("it adds a visible field that no signer signed"),
        })
    }

    /// Whether two dictionaries are the same apart from the keys that are `free`.
    fn same_but(&self, before: &Value, after: &Value, free: &[&str]) -> Result<Change> {
        let rest = |value: &Value| {
            let entries = value.dict().0.iter();
            let is_fixed =
                |entry: &&(Vec<u8>, _)| !free.iter().any(|key| key.as_bytes() == entry.0);
            Value::Dict(Dict(entries.filter(is_fixed).cloned().collect()))
        };
        let is_dict = |value: &Value| matches!(value, Value::Null | Value::Dict(_));
        let is_same =
            is_dict(before) && is_dict(after) && self.same(&rest(before), &rest(after))?;
        Ok(match is_same {
            true if after.dict().repeats_a_key() => Unclear("a dictionary has a key twice"),
            true => Allowed,
            false => CONTENT,
        })
    }

    /// Two references to one object are the same: a change to that object is judged by itself.
    fn same(&self, before: &Value, after: &Value) -> Result<bool> {
        self.same_under(b"", (before, after), MAX_PDF_DEPTH)
    }

    /// `key` is that under which they stand, or the array that holds them.
    fn same_under(
        &self,
        key: &[u8],
        (before, after): (&Value, &Value),
        depth: usize,
    ) -> Result<bool> {
        if before == after || depth == 0 {
            return Ok(before == after);
        }
        let (before, after) = (follow(self.old, before)?, follow(self.new, after)?);
        let entries = |dict: &Dict| {
            let entries = dict.0.iter().filter(|entry| entry.1 != Value::Null);
            let mut entries: Vec<_> = entries.cloned().collect();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
        };
        let all = |keys: &[Vec<u8>], a: &[Value], b: &[Value]| -> Result<bool> {
            for (at, pair) in a.iter().zip(b).enumerate() {
                if !self.same_under(keys.get(at).map_or(key, |own| own), pair, depth - 1)? {
                    return Ok(false);
                }
            }
            Ok(a.len() == b.len())
        };
        let dicts = |a: &Dict, b: &Dict| {
            let is_clear = a == b || !a.repeats_a_key() && !b.repeats_a_key();
            let (a, b) = (entries(a), entries(b));
            Ok::<_, Failure>(is_clear && a.0 == b.0 && all(&a.0, &a.1, &b.1)?)
        };
        Ok(match (&*before, &*after) {
            (Value::Real(_), Value::Real(_)) => before == after || is_near(&before, &after),
            (Value::Real(_), _) | (_, Value::Real(_)) if is_near(&before, &after) => {
                if !MEASURES.iter().any(|each| each.as_bytes() == key) {
                    let reason = "it writes a number with a point that had none, or the reverse";
                    return Err(Error::malformed("PDF", reason).into());
                }
                true
            }
            (Value::Array(a), Value::Array(b)) => all(&[], a, b)?,
            (Value::Dict(a), Value::Dict(b)) => dicts(a, b)?,
            (Value::Stream(a, here), Value::Stream(b, there)) => {
                let bytes = &self.new.pdf.bytes;
                dicts(a, b)? && {
                    let (a, b) = (bytes.read(here.clone())?, bytes.read(there.clone())?);
                    bytes.spend(a.len() + b.len())?;
                    // If the length is wrong, a viewer reads on to the keyword.
                    for end in [here.end, there.end].into_iter().filter(|_| a == b) {
                        let next = bytes.read(end..end.saturating_add(32))?;
                        if !next.trim_ascii_start().starts_with(b"endstream") {
                            let reason = "it rewrites a stream whose length is wrong";
                            return Err(Error::malformed("PDF", reason).into());
                        }
                    }
                    a == b
                }
            }
            (a, b) => a == b,
        })
    }
}
