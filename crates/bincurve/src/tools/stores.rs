//! Describing a key store.

use alloc::vec;
use alloc::vec::Vec;

use super::certificates::certificate;
use crate::asn1::string::escape;
use crate::load::item::{Kind, items};
use crate::{
    Certificate, Inspection, KeyStore, LoadOptions, Purpose, Result, SkippedKey, StoredKey, Value,
};

type Fields = Vec<(&'static str, Value)>;

pub(super) fn describe(data: &[u8], options: &LoadOptions) -> Option<Result<Inspection>> {
    let mut items = items(data, None).ok()?;
    let Kind::Store(format) = items[0].kind else {
        return None;
    };
    Some(Ok(Inspection::of("key store", |out| {
        out.push("format", Value::text(format.name()));
        out.push("encoding", Value::text(items[0].encoding.name()));
        let mut store = KeyStore::of_items(&mut items, options)?;
        if options.entry.is_some() {
            store = store.narrowed(options.entry)?;
        }
        out.push(
            "integrity",
            Value::text(store.integrity().unwrap_or("none")),
        );
        out.push("keys", keys(&store)?);
        let shown = store
            .certificates()
            .iter()
            .map(|each| certificate(each, options).to_value());
        out.push("certificates", Value::List(shown.collect()));
        store
            .faults()
            .next()
            .map_or(Ok(()), |key| Err(key.reason().clone()))
    })))
}

/// Every key, in the file's order.
pub(super) fn keys(store: &KeyStore) -> Result<Value> {
    let mut all: Vec<_> = store
        .skipped()
        .iter()
        .map(|key| (key.entry(), skipped(key)))
        .collect();
    for key in store.keys() {
        all.push((key.entry(), usable(store, key)?));
    }
    all.sort_by_key(|(entry, _)| *entry);
    Ok(Value::List(
        all.into_iter()
            .map(|(_, fields)| Value::Record(fields))
            .collect(),
    ))
}

fn labels(entry: usize, name: Option<&str>) -> Fields {
    let name = name.map_or(Value::Null, |name| Value::Text(escape(name)));
    vec![("entry", Value::Number(entry as u64)), ("name", name)]
}

fn usable(store: &KeyStore, key: &StoredKey) -> Result<Fields> {
    let public = Inspection::of("public key", |out| {
        out.push("scheme", Value::text(key.key().scheme()));
        out.public_key(&key.key().verifying_key());
        Ok(())
    });
    let subject = store
        .certificate_of(key, &[], Purpose::Any)
        .map(Certificate::subject);
    let mut fields = labels(key.entry(), key.name());
    fields.extend_from_slice(public.fields());
    fields.push(("key_identifier", Value::hex(&key.identifier()?)));
    fields.push(("subject", subject.map_or(Value::Null, Value::text)));
    fields.push(("problem", Value::Null));
    Ok(fields)
}

fn skipped(key: &SkippedKey) -> Fields {
    let mut fields = labels(key.entry(), key.name());
    fields.extend(
        ["curve", "public_key", "key_identifier", "subject"].map(|name| (name, Value::Null)),
    );
    fields.push(("problem", Value::text(key.reason())));
    fields
}
