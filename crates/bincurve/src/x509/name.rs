//! Distinguished names: their attributes, their text, and when two are the same.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::str::FromStr;

use once_cell::race::OnceBox;

use super::prepare::prepare;
use crate::asn1::{AnyOid, IA5_STRING, PRINTABLE_STRING, Reader, SET, UTF8_STRING, string, write};
use crate::{Error, Result};

const WHAT: &str = "name";

/// An attribute's short name, its identifier, and the type of string that it is written in.
#[rustfmt::skip]
const ATTRIBUTES: &[(&str, &str, u8)] = &[
    ("CN", "2.5.4.3", UTF8_STRING),
    ("SN", "2.5.4.4", UTF8_STRING),
    ("serialNumber", "2.5.4.5", PRINTABLE_STRING),
    ("C", "2.5.4.6", PRINTABLE_STRING),
    ("L", "2.5.4.7", UTF8_STRING),
    ("ST", "2.5.4.8", UTF8_STRING),
    ("street", "2.5.4.9", UTF8_STRING),
    ("O", "2.5.4.10", UTF8_STRING),
    ("OU", "2.5.4.11", UTF8_STRING),
    ("title", "2.5.4.12", UTF8_STRING),
    ("GN", "2.5.4.42", UTF8_STRING),
    ("organizationIdentifier", "2.5.4.97", UTF8_STRING),
    ("UID", "0.9.2342.19200300.100.1.1", UTF8_STRING),
    ("DC", "0.9.2342.19200300.100.1.25", IA5_STRING),
    ("emailAddress", "1.2.840.113549.1.9.1", IA5_STRING),
];

/// The dotted identifier and the string type of an attribute, from its short name or identifier.
fn look_up(name: &str) -> (&str, u8) {
    let row = (ATTRIBUTES.iter()).find(|row| row.0.eq_ignore_ascii_case(name) || row.1 == name);
    row.map_or((name, UTF8_STRING), |row| (row.1, row.2))
}

/// One part of a [`Name`], such as `CN=Example`.
#[derive(Clone, Debug)]
pub struct Attribute {
    oid: Vec<u8>,
    /// The text, or else the whole element.
    value: Result<String, Vec<u8>>,
    /// Whether it shares a relative name with the attribute before it.
    joined: bool,
}

impl Attribute {
    /// The identifier, in dotted form.
    pub fn oid(&self) -> String {
        AnyOid::new(&self.oid).map_or_else(String::new, |oid| oid.to_string())
    }

    /// A short name such as `CN`, or else the identifier.
    pub fn name(&self) -> String {
        let oid = self.oid();
        (ATTRIBUTES.iter().find(|row| row.1 == oid)).map_or(oid, |row| row.0.into())
    }

    /// The value, if it is a well-formed string of any type. Nothing in it is escaped.
    pub fn text(&self) -> Option<&str> {
        self.value.as_deref().ok()
    }

    fn write(&self, out: &mut String) {
        out.extend([&self.name(), "="]);
        match &self.value {
            Ok(text) => text.chars().for_each(|c| match c {
                ',' | '+' | '\\' => out.extend(['\\', c]),
                _ => string::push_escaped(out, c),
            }),
            Err(element) => {
                out.push('#');
                out.extend(
                    crate::text::hex::encode(element)
                        .iter()
                        .copied()
                        .map(char::from),
                );
            }
        }
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = String::new();
        self.write(&mut out);
        f.write_str(&out)
    }
}

/// The name of a subject or an issuer. It is cheap to clone.
///
/// Names compare as in RFC 5280, section 7.1: the type of a string, its case, its Unicode
/// normalisation and extra spaces make no difference, but the order of the attributes does.
///
/// A name displays as, and parses from, `C=UA, CN=Example`, in the order that it is encoded in.
/// A backslash goes before a comma, a plus or a backslash in a value. Controls, and marks that
/// change the direction of text, are shown escaped.
#[derive(Clone)]
pub struct Name(Arc<Parts>);

/// Most names that are read are never shown or compared, so all but the DER waits for its first use.
struct Parts {
    der: Vec<u8>,
    attributes: OnceBox<Vec<Attribute>>,
    /// The same bytes for any two names that match. Those of a name's first parts start them.
    canonical: OnceBox<Vec<u8>>,
    /// As it displays. One report may quote a name many times.
    text: OnceBox<String>,
}

/// An attribute as it is encoded.
struct Encoded<'a> {
    oid: &'a [u8],
    element: &'a [u8],
    tag: u8,
    content: &'a [u8],
}

/// Calls `take` with the members of each relative name.
fn walk(der: &[u8], what: &'static str, mut take: impl FnMut(&[Encoded])) -> Result<()> {
    let (mut relative_names, mut members) = (Reader::whole_sequence(der, what)?, Vec::new());
    while !relative_names.is_empty() {
        let mut set = relative_names.nested(SET)?;
        while !set.is_empty() {
            let mut fields = set.sequence()?;
            let (oid, element) = (fields.any_oid()?.as_bytes(), fields.rest());
            let (tag, content) = fields.any()?;
            fields.finish()?;
            members.push(Encoded {
                oid,
                element,
                tag,
                content,
            });
        }
        take(&members);
        members.clear();
    }
    Ok(())
}

impl Name {
    /// Reads a Name in DER, with nothing after it.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        Self::read(der, WHAT)
    }

    /// `what` names the structure that holds it.
    pub(crate) fn read(der: &[u8], what: &'static str) -> Result<Self> {
        walk(der, what, |_| {})?;
        Ok(Self(Arc::new(Parts {
            der: der.to_vec(),
            attributes: OnceBox::new(),
            canonical: OnceBox::new(),
            text: OnceBox::new(),
        })))
    }

    fn each_relative_name(&self, take: impl FnMut(&[Encoded])) {
        walk(&self.0.der, WHAT, take).expect("it was checked when it was read");
    }

    fn canonical(&self) -> &[u8] {
        self.0.canonical.get_or_init(|| {
            let (mut out, mut sorted) = (Vec::with_capacity(2 * self.0.der.len()), Vec::new());
            self.each_relative_name(|members| {
                sorted.extend(members.iter().map(|each| {
                    let text = string::decode(each.tag, each.content).map(|text| prepare(&text));
                    let is_text = u8::from(text.is_some());
                    let value = text.as_ref().map_or(each.element, String::as_bytes);
                    let lengths = [each.oid.len(), value.len()].map(usize::to_le_bytes);
                    [lengths.as_flattened(), each.oid, &[is_text], value].concat()
                }));
                sorted.sort_unstable();
                out.extend(sorted.len().to_le_bytes());
                sorted.drain(..).for_each(|member| out.extend(member));
            });
            Box::new(out)
        })
    }

    /// Whether it is `base`, or a name below it.
    pub(crate) fn is_within(&self, base: &Self) -> bool {
        self.canonical().starts_with(base.canonical())
    }

    /// The name with one more relative name, which has these members.
    pub(super) fn followed_by(&self, members: &[u8]) -> Result<Self> {
        let own = Reader::whole_sequence(&self.0.der, WHAT)?.rest();
        Self::from_der(&write::sequence(&[own, &write::element(SET, &[members])]))
    }

    /// The name in DER, as it was read.
    pub fn as_der(&self) -> &[u8] {
        &self.0.der
    }

    /// Whether it has no attribute.
    pub fn is_empty(&self) -> bool {
        self.attributes().is_empty()
    }

    /// The attributes, in the order that they are encoded in.
    pub fn attributes(&self) -> &[Attribute] {
        self.0.attributes.get_or_init(|| {
            let mut attributes = Vec::new();
            self.each_relative_name(|members| {
                attributes.extend(members.iter().enumerate().map(|(i, each)| Attribute {
                    oid: each.oid.to_vec(),
                    value:
                        string::decode(each.tag, each.content).ok_or_else(|| each.element.into()),
                    joined: i > 0,
                }));
            });
            Box::new(attributes)
        })
    }

    /// The text of the last attribute with this short name or dotted identifier, which is the most
    /// specific one. Nothing in it is escaped.
    pub fn get(&self, name: &str) -> Option<&str> {
        let oid = crate::asn1::oid_from_dotted(look_up(name).0)?;
        self.attributes()
            .iter()
            .rfind(|each| each.oid == oid)?
            .text()
    }

    /// The text of `CN`. Nothing in it is escaped.
    pub fn common_name(&self) -> Option<&str> {
        self.get("CN")
    }
}

/// Whether a PrintableString can hold this text.
pub(super) fn is_printable(text: &str) -> bool {
    (text.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b" '()+,-./:=?".contains(&byte))
}

/// Splits at each `separator` that no backslash escapes.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut escaped = false;
    text.split(move |c| {
        let splits = c == separator && !escaped;
        escaped = c == '\\' && !escaped;
        splits
    })
}

fn unescape(text: &str) -> Option<String> {
    let (mut characters, mut out) = (text.chars(), String::new());
    while let Some(c) = characters.next() {
        out.push(match c {
            '\\' => characters.next().filter(char::is_ascii_punctuation)?,
            _ => c,
        });
    }
    Some(out)
}

/// The DER of `CN=Example`.
fn encode_attribute(text: &str) -> Result<Vec<u8>> {
    let fault = |reason| Error::malformed(WHAT, reason);
    let (name, value) = text.split_once('=').ok_or(fault(
        "write it as in 'C=UA, CN=Example', with a backslash before a comma or a plus in a value",
    ))?;
    let (dotted, tag) = look_up(name.trim());
    let oid = write::dotted(dotted).or(Err(fault(
        "an attribute is unknown; write it as in 'C=UA, CN=Example', with CN, SN, GN, C, L, ST, \
         street, O, OU, title, serialNumber, organizationIdentifier, UID, DC, emailAddress or an OID",
    )))?;
    let starts_another = |part: &str| {
        let name = part.split_once('=').map(|(name, _)| name.trim());
        name.is_some_and(|name| name == "E" || write::dotted(look_up(name).0).is_ok())
    };
    if (['/', ';'].into_iter()).any(|mark| split(value, mark).skip(1).any(starts_another)) {
        return Err(fault(
            "it is ambiguous; write 'CN=Bob, O=Acme' with commas for several attributes, or \
             'CN=Bob\\/O=Acme' with a backslash before the slash or semicolon for one",
        ));
    }
    let value = unescape(value.trim()).ok_or(fault(
        "a backslash may stand only before punctuation, such as a comma",
    ))?;
    let is_country = value.len() == 2 && value.bytes().all(|byte| byte.is_ascii_alphabetic());
    Err(fault(match tag {
        _ if value.is_empty() => "an attribute has no value",
        _ if string::escape(&value) != value => {
            "a value has a control character or a direction mark"
        }
        _ if dotted == look_up("C").0 && !is_country => "C must be two Latin letters, such as UA",
        PRINTABLE_STRING if !is_printable(&value) => {
            "serialNumber may have only Latin letters, digits, spaces and '()+,-./:=?"
        }
        IA5_STRING if !value.is_ascii() => "emailAddress and DC must be ASCII",
        _ => {
            return Ok(write::sequence(&[
                &oid,
                &write::element(tag, &[value.as_bytes()]),
            ]));
        }
    }))
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let relative_name = |text| {
            let members: Result<Vec<_>> = split(text, '+').map(encode_attribute).collect();
            Ok(write::set_of(SET, members?))
        };
        let parts = split(text, ',').filter(|_| !text.trim().is_empty());
        let parts: Result<Vec<_>> = parts.map(relative_name).collect();
        Self::from_der(&write::sequence_of(parts?))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.text.get_or_init(|| {
            let mut text = String::with_capacity(self.0.der.len());
            for (i, attribute) in self.attributes().iter().enumerate() {
                text.push_str(match i {
                    0 => "",
                    _ if attribute.joined => "+",
                    _ => ", ",
                });
                attribute.write(&mut text);
            }
            Box::new(text)
        }))
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Name({self})")
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.0.der == other.0.der || self.canonical() == other.canonical()
    }
}

impl Eq for Name {}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Name {
    /// An order for use in maps, which means nothing to a reader.
    fn cmp(&self, other: &Self) -> Ordering {
        self.canonical().cmp(other.canonical())
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.canonical().hash(state);
    }
}
