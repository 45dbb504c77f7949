//! PDF's objects (ISO 32000-1, section 7.3), owned, so that two revisions can be compared.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;

use hayro_syntax::object::{MaybeRef, Name, Object};
use hayro_syntax::reader::{Reader, ReaderContext, ReaderExt};

use crate::limits::MAX_PDF_DEPTH;

/// An object's number and its generation.
pub(crate) type Id = (u32, u16);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Null,
    Bool(bool),
    Integer(i64),
    /// As it is written. Viewers pass over `90.0` where they expect `90`.
    Real(String),
    String(Vec<u8>),
    Name(Vec<u8>),
    Array(Vec<Value>),
    Dict(Dict),
    Ref(Id),
    /// With the place of its data in the file.
    Stream(Dict, Range<u64>),
}

/// A key may stand twice. Viewers disagree on which counts, so both are kept for comparisons.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Dict(pub Vec<(Vec<u8>, Value)>);

impl Dict {
    pub fn of<const N: usize>(entries: [(&str, Value); N]) -> Self {
        Self(entries.map(|(key, value)| (key.into(), value)).into())
    }

    pub fn get(&self, key: &str) -> &Value {
        let found = self.0.iter().rfind(|entry| entry.0 == key.as_bytes());
        found.map_or(&Value::Null, |entry| &entry.1)
    }

    pub fn has(&self, key: &str) -> bool {
        *self.get(key) != Value::Null
    }

    pub fn set(&mut self, key: &str, value: Value) {
        self.0.retain(|entry| entry.0 != key.as_bytes());
        self.0.push((key.into(), value));
    }

    pub fn repeats_a_key(&self) -> bool {
        let mut keys: Vec<_> = self.0.iter().map(|entry| &entry.0).collect();
        keys.sort_unstable();
        keys.windows(2).any(|pair| pair[0] == pair[1])
    }
}

impl Value {
    pub fn name(name: &str) -> Self {
        Self::Name(name.into())
    }

    pub fn integer(number: u64) -> Self {
        Self::Integer(number as i64)
    }

    /// A text string: ASCII as it is, and anything else in UTF-16.
    pub fn text(text: &str) -> Self {
        Self::String(
            match text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
                true => text.into(),
                false => ([0xfeff].into_iter().chain(text.encode_utf16()))
                    .flat_map(u16::to_be_bytes)
                    .collect(),
            },
        )
    }

    pub fn is(&self, name: &str) -> bool {
        matches!(self, Self::Name(own) if own == name.as_bytes())
    }

    pub fn as_u64(&self) -> Option<u64> {
        match *self {
            Self::Integer(number) => number.try_into().ok(),
            _ => None,
        }
    }

    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(*number as f64),
            Self::Real(text) => text.parse().ok(),
            _ => None,
        }
    }

    pub fn as_ref(&self) -> Option<Id> {
        match *self {
            Self::Ref(id) => Some(id),
            _ => None,
        }
    }

    /// The items of an array. Anything else has none.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            _ => &[],
        }
    }

    /// The bytes of a string. Anything else has none.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::String(bytes) => bytes,
            _ => &[],
        }
    }

    /// The entries of a dictionary or a stream. Anything else has none.
    pub fn dict(&self) -> &Dict {
        static EMPTY: Dict = Dict(Vec::new());
        match self {
            Self::Dict(dict) | Self::Stream(dict, _) => dict,
            _ => &EMPTY,
        }
    }

    pub fn get(&self, key: &str) -> &Self {
        self.dict().get(key)
    }

    /// Reads one object. The crate reads the simple ones; its own dictionaries would pass over a
    /// repeated key or a stray word, which another reader may take otherwise.
    pub fn read(reader: &mut Reader) -> Option<Self> {
        Self::read_within(reader, MAX_PDF_DEPTH)
    }

    fn read_within(reader: &mut Reader, depth: usize) -> Option<Self> {
        let depth = depth.checked_sub(1)?;
        if word(reader, b"<<") {
            let mut entries = Vec::new();
            while !word(reader, b">>") {
                let key = reader.read_without_context::<Name>()?.to_vec();
                entries.push((key, Self::read_within(reader, depth)?));
            }
            return Some(Self::Dict(Dict(entries)));
        }
        if word(reader, b"[") {
            let mut items = Vec::new();
            while !word(reader, b"]") {
                items.push(Self::read_within(reader, depth)?);
            }
            return Some(Self::Array(items));
        }
        let (first, start) = (reader.peek_byte()?, reader.offset());
        if !first.is_ascii_digit() && !b"+-./<(ntf".contains(&first) {
            return None;
        }
        Some(
            match reader.read::<MaybeRef<Object>>(&ReaderContext::dummy())? {
                MaybeRef::Ref(id) => Self::Ref((id.obj_number, id.gen_number.try_into().ok()?)),
                MaybeRef::NotRef(Object::Null(_)) => Self::Null,
                MaybeRef::NotRef(Object::Boolean(value)) => Self::Bool(value),
                MaybeRef::NotRef(Object::Number(_)) => {
                    let text = str::from_utf8(reader.range(start..reader.offset())?).ok()?;
                    (text.parse()).map_or_else(|_| Self::Real(text.into()), Self::Integer)
                }
                MaybeRef::NotRef(Object::String(value)) => Self::String(value.to_vec()),
                MaybeRef::NotRef(Object::Name(value)) => Self::Name(value.to_vec()),
                MaybeRef::NotRef(_) => return None,
            },
        )
    }

    /// The object as it is written. Of a stream, that is its dictionary.
    pub fn encode(&self) -> String {
        let name = |name: &[u8]| {
            let plain = |byte: u8| byte.is_ascii_graphic() && !b"#%()/<>[]{}".contains(&byte);
            let characters = name.iter().map(|&byte| match plain(byte) {
                true => String::from(char::from(byte)),
                false => format!("#{byte:02X}"),
            });
            format!("/{}", String::from_iter(characters))
        };
        match self {
            Self::Null => "null".into(),
            Self::Bool(value) => format!("{value}"),
            Self::Integer(value) => format!("{value}"),
            Self::Real(text) => text.clone(),
            Self::String(bytes) => match str::from_utf8(bytes) {
                Ok(text)
                    if text
                        .chars()
                        .all(|c| matches!(c, ' '..='\'' | '*'..='[' | ']'..='~')) =>
                {
                    format!("({text})")
                }
                _ => format!(
                    "<{}>",
                    String::from_utf8_lossy(&crate::text::hex::encode(bytes))
                ),
            },
            Self::Name(own) => name(own),
            Self::Array(items) => {
                format!(
                    "[{}]",
                    Vec::from_iter(items.iter().map(Self::encode)).join(" ")
                )
            }
            Self::Dict(dict) | Self::Stream(dict, _) => {
                let entries = dict
                    .0
                    .iter()
                    .flat_map(|(key, value)| vec![name(key), value.encode()]);
                format!("<< {} >>", Vec::from_iter(entries).join(" "))
            }
            Self::Ref((number, generation)) => format!("{number} {generation} R"),
        }
    }
}

/// Passes over white space and comments, and then over `word` if it comes next.
pub(super) fn word(reader: &mut Reader, word: &[u8]) -> bool {
    reader.skip_white_spaces_and_comments();
    reader.forward_tag(word).is_some()
}

/// Digits, after any white space.
pub(super) fn unsigned(reader: &mut Reader) -> Option<u64> {
    reader.skip_white_spaces_and_comments();
    let start = reader.offset();
    reader.forward_while_1(|byte| byte.is_ascii_digit())?;
    str::from_utf8(reader.range(start..reader.offset())?)
        .ok()?
        .parse()
        .ok()
}
