//! A reference: what it points to, and the bytes that its transforms make of that.

use alloc::string::String;
use alloc::vec::Vec;

use super::canonical::{Method, Part, Without, Work};
use super::names::{self, DSIG, ENVELOPED, FILTER2, ds, unsupported};
use super::text::Text;
use super::tree::{Node, Tree};
use crate::base::limits::MAX_XML_TRANSFORMS;
use crate::format::Failure;
use crate::path::{Code, Finding};
use crate::{Error, Hash, Result};

const BASE64: &str = "http://www.w3.org/2000/09/xmldsig#base64";
const XPATH: &str = "http://www.w3.org/TR/1999/REC-xpath-19991116";

/// The XPath expressions that are known, without spaces and with `ds` for the prefix: the transform,
/// the expression, and whether it leaves out every signature or only its own.
const EXPRESSIONS: [(&str, &str, bool); 5] = [
    (FILTER2, "/descendant::ds:Signature", true),
    (FILTER2, "//ds:Signature", true),
    (FILTER2, "here()/ancestor::ds:Signature[1]", false),
    (XPATH, "not(ancestor-or-self::ds:Signature)", true),
    (
        XPATH,
        "count(ancestor-or-self::ds:Signature|here()/ancestor::ds:Signature[1])\
         >count(ancestor-or-self::ds:Signature)",
        false,
    ),
];

/// A `DigestMethod` and a `DigestValue`.
pub(crate) struct Digest {
    pub hash: Hash,
    pub value: Vec<u8>,
}

impl Digest {
    pub fn read(holder: Node<'_>) -> Result<Self, Finding> {
        let method = holder.required(ds("DigestMethod"))?;
        Ok(Self {
            hash: names::hash(method.required_attribute("Algorithm")?)?,
            value: holder.required(ds("DigestValue"))?.base64()?,
        })
    }

    pub fn is_of(&self, data: &[u8]) -> bool {
        (self.hash.digest(data)).is_ok_and(|digest| *digest == *self.value)
    }
}

pub(super) struct Reference<'a> {
    pub uri: Option<&'a str>,
    pub data: Data<'a>,
    pub digest: Digest,
}

/// Where some bytes come from, and what is done to them.
#[derive(Clone, PartialEq)]
pub(super) struct Data<'a> {
    /// `None` for a file.
    pub part: Option<Part<'a>>,
    steps: Vec<Step<'a>>,
}

#[derive(Clone, PartialEq)]
enum Step<'a> {
    Leave(Without<'a>),
    Canonical(Method),
    Base64,
}

impl<'a> Reference<'a> {
    pub fn read(element: Node<'a>) -> Result<Self, Finding> {
        let uri = element.attribute("URI");
        let transforms = element.optional(ds("Transforms"))?;
        let transforms: Vec<_> = transforms.into_iter().flat_map(Node::children).collect();
        let what = "the number of a reference's transforms";
        Error::check_limit(what, MAX_XML_TRANSFORMS, transforms.len() as u64)
            .map_err(|error| Finding::unusable(&error))?;
        let steps = transforms.into_iter().map(Step::read);
        let data = Data {
            steps: steps.collect::<Result<_, _>>()?,
            part: uri.map_or(Ok(None), |uri| part(element.tree, uri))?,
        };
        Ok(Self {
            uri,
            data,
            digest: Digest::read(element)?,
        })
    }
}

/// What a URI selects, if that is in the same document.
fn part<'a>(tree: &'a Tree<'a>, uri: &str) -> Result<Option<Part<'a>>, Finding> {
    let (top, comments) = match uri.strip_prefix('#') {
        None if uri.is_empty() => (tree.top(), false),
        None => return Ok(None),
        Some("xpointer(/)") => (tree.top(), true),
        Some(fragment) => {
            let fragment = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy();
            let quoted = fragment.strip_prefix("xpointer(id(");
            match quoted.and_then(|quoted| quoted.strip_suffix("))")) {
                Some(quoted) => (tree.by_id(quoted.trim_matches(['\'', '"']))?, true),
                None if fragment.contains('(') => return Err(unsupported(uri)),
                None => (tree.by_id(&fragment)?, false),
            }
        }
    };
    Ok(Some(Part {
        comments,
        ..Part::whole(top)
    }))
}

impl<'a> Step<'a> {
    fn read(transform: Node<'a>) -> Result<Self, Finding> {
        let own = transform.upwards().find(|node| node.is(ds("Signature")));
        let own = own.map_or(Without::Nothing, Without::This);
        match transform.required_attribute("Algorithm")? {
            ENVELOPED => Ok(Self::Leave(own)),
            BASE64 => Ok(Self::Base64),
            kind @ (FILTER2 | XPATH) => {
                let all = leaves_out_all(transform, kind)?;
                Ok(Self::Leave(if all { Without::Signatures } else { own }))
            }
            _ => Method::read(transform).map(Self::Canonical),
        }
    }
}

/// Whether an XPath transform leaves out every signature, or else its own. Any other is refused.
fn leaves_out_all(transform: Node<'_>, kind: &str) -> Result<bool, Finding> {
    let mut children = transform.children();
    let (Some(path), None) = (children.next(), children.next()) else {
        return Err(unsupported("an XPath transform of several expressions"));
    };
    let written = path.text();
    let expression: String = written.split_ascii_whitespace().collect();
    let before = expression.split(":Signature").next().unwrap_or_default();
    let prefix = before.rsplit([':', '/']).next().unwrap_or_default();
    let is_sound = path.namespace_of(prefix) == Some(DSIG)
        && match kind {
            FILTER2 => path.is((FILTER2, "XPath")) && path.attribute("Filter") == Some("subtract"),
            _ => path.is(ds("XPath")),
        };
    let known = EXPRESSIONS.iter().find(|(own, known, _)| {
        *own == kind && known.replace("ds:", &[prefix, ":"].concat()) == expression
    });
    (known.filter(|_| is_sound).map(|known| known.2))
        .ok_or_else(|| unsupported(format_args!("the XPath expression {written}")))
}

impl<'a> Data<'a> {
    /// Whether it is a file's own bytes, which need not be held in memory.
    pub fn is_plain_file(&self) -> bool {
        self.part.is_none() && self.steps.is_empty()
    }

    /// Whether the bytes are XML's own, and not what its text encodes.
    pub fn is_markup(&self) -> bool {
        !self.steps.contains(&Step::Base64)
    }

    /// Whether the bytes hold this element, with its markup and everything in it.
    pub fn covers(&self, node: Node<'_>) -> bool {
        let drops = |step: &Step<'_>| match step {
            Step::Leave(without) => node.upwards().any(|holder| without.drops(holder)),
            Step::Canonical(_) => false,
            Step::Base64 => true,
        };
        let holds = |part: &Part<'_>| node.upwards().any(|holder| holder.id == part.top.id);
        self.part.as_ref().is_some_and(holds) && !self.steps.iter().any(drops)
    }

    /// The bytes of a part of the document. `last` is for nodes that no transform made bytes of.
    pub fn of_part(&self, part: &Part<'a>, last: &Method, work: &Work) -> Result<Vec<u8>, Failure> {
        from_nodes(part.clone(), &self.steps, last, work)
    }

    pub fn of_file(&self, bytes: Vec<u8>, last: &Method, work: &Work) -> Result<Vec<u8>, Failure> {
        from_bytes(bytes, &self.steps, last, work)
    }
}

fn from_nodes<'a>(
    mut part: Part<'a>,
    steps: &[Step<'a>],
    last: &Method,
    work: &Work,
) -> Result<Vec<u8>, Failure> {
    let Some((step, rest)) = steps.split_first() else {
        return Ok(part.canonical(last, work)?);
    };
    let bytes = match step {
        Step::Canonical(method) => part.canonical(method, work)?,
        Step::Base64 => base64(part.text(work)?.as_bytes())?,
        Step::Leave(without) => {
            if part.top.upwards().any(|holder| without.drops(holder)) {
                let detail = "a transform leaves out all that its reference points to";
                return Err(Finding::new(Code::Malformed).with(detail).into());
            }
            if part.without != Without::Signatures {
                part.without = *without;
            }
            return from_nodes(part, rest, last, work);
        }
    };
    from_bytes(bytes, rest, last, work)
}

fn from_bytes(
    bytes: Vec<u8>,
    steps: &[Step<'_>],
    last: &Method,
    work: &Work,
) -> Result<Vec<u8>, Failure> {
    let Some((step, rest)) = steps.split_first() else {
        return Ok(bytes);
    };
    work.spend_bytes(bytes.len())?;
    if *step == Step::Base64 {
        return from_bytes(base64(&bytes)?, rest, last, work);
    }
    // The bytes become another document, in which no signature is this one.
    if (steps.iter()).any(|step| matches!(step, Step::Leave(Without::This(_)))) {
        return Err(unsupported("the enveloped-signature transform on other bytes").into());
    }
    let text = Text::decode(&bytes)?;
    let tree = Tree::parse(&text.string)?;
    from_nodes(Part::whole(tree.top()), steps, last, work)
}

fn base64(text: &[u8]) -> Result<Vec<u8>> {
    crate::text::base64::decode(text).map(|mut bytes| core::mem::take(&mut *bytes))
}
