//! Parts of an XML document, and their canonical forms.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use bergshamra_c14n::{C14nMode, C14nSink, canonicalize_doc_to};
use bergshamra_xml::nodeset::{NodeIdSet, NodeSet, NodeSetType};
use bergshamra_xml::uppsala::dom::NodeKindTag;

use super::names::{EXCLUSIVE, ds};
use super::tree::{Node, Tree};
use crate::base::limits::MAX_XML_WORK;
use crate::path::{Code, Finding};

const XML: &str = "http://www.w3.org/XML/1998/namespace";

/// How many bytes that are written count as one node that is visited.
const BYTES_PER_UNIT: u64 = 4;

/// A part of up to this many bytes is short, as is one of fewer bytes than its document has nodes.
const SHORT: u64 = 4096;

/// What is left of [`MAX_XML_WORK`] for one file. A few bytes can ask for a whole pass again.
pub(crate) struct Work(Cell<u64>);

impl Work {
    pub fn new() -> Self {
        Self(Cell::new(MAX_XML_WORK))
    }

    fn spend(&self, units: u64) -> Result<(), Finding> {
        let left = self.0.get().checked_sub(units);
        self.0.set(left.unwrap_or(0));
        let over = || Finding::new(Code::OverBudget).with("on the canonical forms of XML");
        left.map(drop).ok_or_else(over)
    }

    pub(super) fn spend_bytes(&self, len: usize) -> Result<(), Finding> {
        self.spend(1 + len as u64 / BYTES_PER_UNIT)
    }
}

/// A canonicalization method, with its list of prefixes.
#[derive(Clone, PartialEq)]
pub(crate) struct Method {
    mode: C14nMode,
    prefixes: Vec<String>,
}

impl Method {
    /// What XMLDSig and XAdES use where none is named.
    pub const IMPLIED: Self = Self::plain(C14nMode::Inclusive);
    /// What bincurve writes.
    pub const EXCLUSIVE: Self = Self::plain(C14nMode::Exclusive);

    const fn plain(mode: C14nMode) -> Self {
        let prefixes = Vec::new();
        Self { mode, prefixes }
    }

    /// From a `CanonicalizationMethod` or a `Transform`.
    pub fn read(element: Node<'_>) -> Result<Self, Finding> {
        let uri = element.required_attribute("Algorithm")?;
        let mode = C14nMode::from_uri(uri).ok_or_else(|| super::names::unsupported(uri))?;
        let list = element.optional((EXCLUSIVE, "InclusiveNamespaces"))?;
        let list = list.and_then(|list| list.attribute("PrefixList"));
        let prefixes = list.unwrap_or_default().split_ascii_whitespace();
        let prefixes = prefixes.map(String::from).collect();
        Ok(Self { mode, prefixes })
    }

    /// That which a time-stamp names.
    pub fn of_stamp(stamp: Node<'_>) -> Result<Self, Finding> {
        (stamp.optional(ds("CanonicalizationMethod"))?).map_or(Ok(Self::IMPLIED), Self::read)
    }
}

/// A node with all below it, less some signatures.
#[derive(Clone, PartialEq)]
pub(crate) struct Part<'a> {
    pub top: Node<'a>,
    pub comments: bool,
    pub without: Without<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Without<'a> {
    Nothing,
    This(Node<'a>),
    Signatures,
}

impl Without<'_> {
    pub fn drops(self, node: Node<'_>) -> bool {
        match self {
            Self::Nothing => false,
            Self::This(signature) => signature.id == node.id,
            Self::Signatures => node.is(ds("Signature")),
        }
    }
}

impl<'a> Part<'a> {
    pub fn whole(top: Node<'a>) -> Self {
        Self {
            top,
            comments: true,
            without: Without::Nothing,
        }
    }

    /// Its length in the text. A whole document counts as endless.
    fn len(&self) -> u64 {
        match self.top == self.top.tree.top() {
            true => u64::MAX,
            false => self.top.range().len() as u64,
        }
    }

    /// Calls `visit` with each node of the part, in the document's order.
    fn each(&self, mut visit: impl FnMut(Node<'a>, Option<NodeKindTag>)) {
        let tree = self.top.tree;
        let mut pending = Vec::from([self.top]);
        while let Some(node) = pending.pop() {
            let kind = tree.document.node_kind_tag_of(node.id);
            if !self.without.drops(node) && (self.comments || kind != Some(NodeKindTag::Comment)) {
                visit(node, kind);
                let children = tree.document.children_iter(node.id).rev();
                pending.extend(children.map(|id| Node { tree, id }));
            }
        }
    }

    /// The characters alone, which is what the base64 transform reads.
    pub fn text(&self, work: &Work) -> Result<String, Finding> {
        work.spend(self.top.tree.nodes.min(self.len()))?;
        let mut text = String::new();
        self.each(|node, kind| {
            if matches!(kind, Some(NodeKindTag::Text | NodeKindTag::CData)) {
                text.push_str(node.tree.document.text_content(node.id).unwrap_or_default());
            }
        });
        work.spend_bytes(text.len()).map(|()| text)
    }

    /// `bergshamra` walks the whole document for any part of it, so a short part is parsed again
    /// by itself. Otherwise a reference to each of many elements would cost their number squared.
    pub fn canonical(&self, method: &Method, work: &Work) -> Result<Vec<u8>, Finding> {
        let Self { top, comments, .. } = *self;
        let without = match self.without {
            Without::This(own) if own.is_within(top) => return self.in_place(method, work),
            Without::Signatures => Without::Signatures,
            _ => Without::Nothing,
        };
        if self.len() > top.tree.nodes.max(SHORT) {
            return self.in_place(method, work);
        }
        let text = top.excerpt();
        work.spend(text.len() as u64)?;
        let tree = Tree::parse(&text).map_err(|_| Finding::new(Code::Malformed))?;
        let top = (top.upwards().skip(1)).fold(tree.top(), |holder, _| {
            holder.children().next().unwrap_or(holder)
        });
        let part = Part {
            top,
            comments,
            without,
        };
        part.in_place(method, work)
    }

    fn in_place(&self, method: &Method, work: &Work) -> Result<Vec<u8>, Finding> {
        let tree = self.top.tree;
        work.spend(tree.nodes)?;
        let mut visible = NodeIdSet::default();
        self.each(|node, _| visible.extend([node.id.index()]));
        // Every declaration in scope, and every listed prefix, may be looked at for each element.
        let weight = tree.scope_len / 64 + method.prefixes.len() as u64;
        work.spend(weight.saturating_mul(visible.len() as u64))?;

        let visible = NodeSet::from_ids(visible, NodeSetType::Normal);
        let (Method { mode, prefixes }, mut sink) = (method, Metered(work, Ok(Vec::new())));
        canonicalize_doc_to(&tree.document, *mode, Some(&visible), prefixes, &mut sink)
            .map_err(|error| Finding::new(Code::Malformed).with(error))?;
        let mut bytes = sink.1?;
        if matches!(
            mode,
            C14nMode::Inclusive11 | C14nMode::Inclusive11WithComments
        ) && self.top != tree.top()
            && self.top.attribute_in(XML, "id").is_none()
        {
            drop_inherited_id(&mut bytes);
        }
        Ok(bytes)
    }
}

/// In version 1.1 an element does not inherit `xml:id`, but `bergshamra` gives it as in 1.0.
fn drop_inherited_id(canonical: &mut Vec<u8>) {
    // A quotation mark in a value is escaped, so names and values take turns.
    let (mut pieces, mut start) = (canonical.split_inclusive(|&byte| byte == b'"'), 0);
    while let (Some(name), Some(value)) = (pieces.next(), pieces.next()) {
        let end = start + name.len() + value.len();
        if name.contains(&b'>') {
            return;
        }
        if let Some(before) = name.strip_suffix(b" xml:id=\"") {
            canonical.drain(start + before.len()..end);
            return;
        }
        start = end;
    }
}

/// Keeps bytes while there is work left for them.
struct Metered<'a>(&'a Work, Result<Vec<u8>, Finding>);

impl C14nSink for Metered<'_> {
    fn write(&mut self, bytes: &[u8]) {
        let Ok(kept) = &mut self.1 else { return };
        let units = |len: usize| len as u64 / BYTES_PER_UNIT;
        match (self.0).spend(units(kept.len() + bytes.len()) - units(kept.len())) {
            Ok(()) => kept.extend_from_slice(bytes),
            Err(over) => self.1 = Err(over),
        }
    }
}
