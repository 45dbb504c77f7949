//! Appending a revision (ISO 32000-1, section 7.5.6). No earlier byte changes.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Dict, Id, Pdf, Result, Value, View};
use crate::Error;

/// New objects, and new versions of old ones.
pub(crate) struct Update {
    size: u64,
    objects: BTreeMap<Id, Vec<u8>>,
    changed: BTreeMap<Id, Value>,
}

fn stream(mut dict: Dict, data: &[u8]) -> Vec<u8> {
    dict.set("Length", Value::integer(data.len() as u64));
    [
        Value::Dict(dict).encode().as_bytes(),
        b"\nstream\n",
        data,
        b"\nendstream",
    ]
    .concat()
}

impl Update {
    pub fn after(view: View) -> Self {
        Self {
            size: view.size(),
            objects: BTreeMap::new(),
            changed: BTreeMap::new(),
        }
    }

    /// A new object that is written as these bytes.
    pub fn add_encoded(&mut self, bytes: Vec<u8>) -> Result<Id> {
        Error::check_limit("the number of a PDF's object", i32::MAX as u64, self.size)?;
        let id = (self.size as u32, 0);
        self.size += 1;
        self.objects.insert(id, bytes);
        Ok(id)
    }

    pub fn add(&mut self, dict: Dict) -> Result<Value> {
        self.add_encoded(Value::Dict(dict).encode().into())
            .map(Value::Ref)
    }

    pub fn add_stream(&mut self, dict: Dict, data: &[u8]) -> Result<Value> {
        self.add_encoded(stream(dict, data)).map(Value::Ref)
    }

    /// Changes the value at the end of a path of keys from the object `id`. Only the last object
    /// on the way is written again, and missing dictionaries are made.
    pub fn change(
        &mut self,
        view: View,
        id: Id,
        path: &[&str],
        change: impl FnOnce(&mut Value),
    ) -> Result<()> {
        let mut object = self
            .changed
            .get(&id)
            .cloned()
            .map_or_else(|| view.object(id.0), Ok)?;
        let mut value = &mut object;
        for (done, key) in path.iter().enumerate() {
            let mut inner = value.get(key).clone();
            if let Value::Ref(id) = inner {
                if view.object(id.0)? != Value::Null {
                    return self.change(view, id, &path[done + 1..], change);
                }
                inner = Value::Null;
            }
            if *value == Value::Null {
                *value = Value::Dict(Dict::default());
            }
            let Value::Dict(dict) = value else {
                return Err(Error::malformed("PDF", "a page or the form is no dictionary").into());
            };
            dict.set(key, inner);
            value = &mut dict.0.last_mut().expect("it was just set").1;
        }
        change(value);
        self.changed.insert(id, object);
        Ok(())
    }

    /// Appends the revision, and returns where each object starts.
    pub fn append(mut self, pdf: &mut Pdf) -> Result<BTreeMap<Id, u64>> {
        let last = pdf.sections.last().expect("a PDF has a section");
        let (is_stream, mut trailer) = (last.is_stream, Dict::default());
        for key in ["Root", "Info", "ID"]
            .into_iter()
            .filter(|key| last.trailer.has(key))
        {
            trailer.set(key, last.trailer.get(key).clone());
        }
        trailer.set("Prev", Value::integer(last.offset));

        let mut offsets = BTreeMap::new();
        (self.objects).extend(
            self.changed
                .iter()
                .map(|(id, value)| (*id, value.encode().into())),
        );
        pdf.bytes.tail.push(b'\n');
        for (id, body) in core::mem::take(&mut self.objects) {
            offsets.insert(id, pdf.bytes.len());
            pdf.bytes.tail.extend(object(id, &body));
        }
        let start = pdf.bytes.len();
        // Some viewers take only the kind of cross-references that the file has.
        let section = if is_stream {
            let id = self.add_encoded(Vec::new())?;
            offsets.insert(id, start);
            trailer.set("Size", Value::integer(self.size));
            object(id, &rows(trailer, &offsets))
        } else {
            trailer.set("Size", Value::integer(self.size));
            let rows = offsets.iter().map(|((number, generation), offset)| {
                format!("{number} 1\n{offset:010} {generation:05} n \n")
            });
            let (rows, trailer) = (String::from_iter(rows), Value::Dict(trailer).encode());
            Error::check_limit("the size of a PDF", 9_999_999_999, start)?;
            format!("xref\n0 1\n0000000000 65535 f \n{rows}trailer\n{trailer}\n").into()
        };
        pdf.bytes.tail.extend(section);
        pdf.bytes
            .tail
            .extend(format!("startxref\n{start}\n%%EOF\n").bytes());
        pdf.appended(start).map(|()| offsets)
    }
}

fn object((number, generation): Id, body: &[u8]) -> Vec<u8> {
    [
        format!("{number} {generation} obj\n").as_bytes(),
        body,
        b"\nendobj\n",
    ]
    .concat()
}

/// A cross-reference stream.
fn rows(mut trailer: Dict, offsets: &BTreeMap<Id, u64>) -> Vec<u8> {
    let (mut index, mut data) = (Vec::new(), Vec::new());
    for (&(number, generation), offset) in offsets {
        index.extend([number.into(), 1].map(Value::integer));
        data.extend([&[1], &offset.to_be_bytes()[3..], &generation.to_be_bytes()].concat());
    }
    trailer.set("Type", Value::name("XRef"));
    trailer.set("Index", Value::Array(index));
    trailer.set("W", Value::Array([1, 5, 2].map(Value::integer).into()));
    stream(trailer, &data)
}
