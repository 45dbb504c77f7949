//! A parsed XML document, within the limits, and its elements.

use alloc::borrow::ToOwned;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use bergshamra_xml::uppsala::dom::NodeKindTag;
use bergshamra_xml::uppsala::{Document, NodeId, Parser};

use crate::base::limits::{MAX_XML_DEPTH, MAX_XML_MARKUP};
use crate::format::Failure;
use crate::path::{Code, Finding};
use crate::{Error, Result};

/// A namespace and a local name.
pub(crate) type Name = (&'static str, &'static str);

pub(crate) struct Tree<'t> {
    pub(super) document: Document<'t>,
    /// The element of each identifier, or `None` if several have it.
    ids: BTreeMap<String, Option<NodeId>>,
    /// The first value that stands in two attributes named `Id`.
    repeated_id: Option<String>,
    pub(super) nodes: u64,
    /// The most bytes of namespace declarations that are in scope anywhere.
    pub(super) scope_len: u64,
}

impl<'t> Tree<'t> {
    pub fn parse(text: &'t str) -> Result<Self, Failure> {
        // This bounds the nodes and the attributes before any is made.
        let markup = text.bytes().filter(|byte| matches!(byte, b'<' | b'='));
        let what = "the number of tags and attributes in an XML file";
        Error::check_limit(what, MAX_XML_MARKUP, markup.count() as u64)?;
        let parser = Parser::new().with_max_depth(MAX_XML_DEPTH);
        let document = parser.with_forbid_dtd(true).parse(text).map_err(|error| {
            match text.contains("<!DOCTYPE") {
                true => Finding::new(Code::Unsupported).with("XML with a DTD (<!DOCTYPE)"),
                false => Finding::new(Code::Malformed).with(format_args!("XML: {error}")),
            }
        })?;
        let mut tree = Self {
            document,
            ids: BTreeMap::new(),
            repeated_id: None,
            nodes: 0,
            scope_len: 0,
        };
        tree.survey();
        Ok(tree)
    }

    fn survey(&mut self) {
        let document = &self.document;
        let mut strict = alloc::collections::BTreeSet::new();
        let mut pending = Vec::from([(document.root(), 0)]);
        while let Some((node, mut scope_len)) = pending.pop() {
            document.for_each_ns_decl(node, |prefix, uri| {
                scope_len += (32 + prefix.len() + uri.len()) as u64;
            });
            document.for_each_attribute_full(node, |_, _, name, value| {
                self.nodes += 1;
                if name == "Id" && !strict.insert(value) {
                    self.repeated_id.get_or_insert_with(|| value.to_owned());
                }
                if matches!(name, "Id" | "ID" | "id") {
                    let holder = self.ids.entry(value.to_owned()).or_insert(Some(node));
                    *holder = holder.filter(|&first| first == node);
                }
            });
            self.nodes += 1;
            self.scope_len = self.scope_len.max(scope_len);
            pending.extend(document.children_iter(node).map(|child| (child, scope_len)));
        }
    }

    /// What stands above the root element.
    pub fn top(&self) -> Node<'_> {
        self.node(self.document.root())
    }

    pub fn root(&self) -> Node<'_> {
        self.top().children().next().unwrap_or(self.top())
    }

    fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }

    /// Data often repeats an `id` or an `ID`, so those need be unique only if they are referred to.
    pub fn check_ids(&self) -> Result<(), Finding> {
        self.repeated_id.as_deref().map(twice).map_or(Ok(()), Err)
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.ids.contains_key(id)
    }

    pub fn by_id(&self, id: &str) -> Result<Node<'_>, Finding> {
        match self.ids.get(id) {
            Some(Some(node)) => Ok(self.node(*node)),
            Some(None) => Err(twice(id)),
            None => Err(Finding::new(Code::SignedPartAbsent).with(format_args!("#{id}"))),
        }
    }
}

fn twice(id: &str) -> Finding {
    Finding::new(Code::Ambiguous).with(format_args!("two elements have the Id \"{id}\""))
}

/// An element, or the document itself.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(super) tree: &'a Tree<'a>,
    pub(super) id: NodeId,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.tree, other.tree) && self.id == other.id
    }
}

impl<'a> Node<'a> {
    fn document(self) -> &'a Document<'a> {
        &self.tree.document
    }

    /// The namespace and the local name.
    pub fn name(self) -> (&'a str, &'a str) {
        let parts = self.document().element_qname_parts(self.id);
        parts.map_or(("", ""), |(namespace, _, local)| {
            (namespace.unwrap_or_default(), local)
        })
    }

    pub fn is(self, name: Name) -> bool {
        self.name() == name
    }

    /// The attribute of this name that is in no namespace.
    pub fn attribute(self, local: &str) -> Option<&'a str> {
        self.attribute_in("", local)
    }

    pub fn attribute_in(self, namespace: &str, local: &str) -> Option<&'a str> {
        let mut found = None;
        (self.document()).for_each_attribute_full(self.id, |own, _, name, value| {
            if (own.unwrap_or_default(), name) == (namespace, local) {
                found = Some(value);
            }
        });
        found
    }

    pub fn required_attribute(self, local: &str) -> Result<&'a str, Finding> {
        self.attribute(local).ok_or_else(|| self.lacks(local))
    }

    /// The namespace that a prefix stands for here.
    pub fn namespace_of(self, prefix: &str) -> Option<&'a str> {
        self.upwards().find_map(|node| {
            let mut found = None;
            node.document().for_each_ns_decl(node.id, |own, uri| {
                found = found.or((own == prefix).then_some(uri));
            });
            found
        })
    }

    /// This node, and then each that holds it.
    pub fn upwards(self) -> impl Iterator<Item = Self> {
        core::iter::successors(Some(self), move |node| {
            let parent = node.document().parent(node.id);
            parent.map(|id| self.tree.node(id))
        })
    }

    pub fn is_within(self, other: Self) -> bool {
        self.upwards().any(|node| node == other)
    }

    /// The child elements.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let document = self.document();
        (document.children_iter(self.id))
            .filter(|&id| document.node_kind_tag_of(id) == Some(NodeKindTag::Element))
            .map(|id| self.tree.node(id))
    }

    pub fn all(self, name: Name) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is(name))
    }

    /// The child of this name. Two would leave in doubt which one counts.
    pub fn optional(self, name: Name) -> Result<Option<Self>, Finding> {
        let mut all = self.all(name);
        match (all.next(), all.next()) {
            (only, None) => Ok(only),
            _ => {
                let (own, child) = (self.name().1, name.1);
                let detail = format_args!("{own} has more than one {child}");
                Err(Finding::new(Code::Ambiguous).with(detail))
            }
        }
    }

    pub fn required(self, name: Name) -> Result<Self, Finding> {
        self.optional(name)?.ok_or_else(|| self.lacks(name.1))
    }

    fn lacks(self, what: &str) -> Finding {
        Finding::new(Code::Malformed).with(format_args!("{} has no {what}", self.name().1))
    }

    /// The elements of this name below, in order, but not those inside one of them.
    pub fn outermost(self, name: Name) -> Vec<Self> {
        let mut found = Vec::new();
        let mut pending = Vec::from([self.children()]);
        while let Some(level) = pending.last_mut() {
            match level.next() {
                Some(child) if child.is(name) => found.push(child),
                Some(child) => pending.push(child.children()),
                None => drop(pending.pop()),
            }
        }
        found
    }

    /// All the text inside, which a comment does not end.
    pub fn text(self) -> String {
        self.document().text_content_deep(self.id)
    }

    pub fn base64(self) -> Result<Vec<u8>, Finding> {
        let decoded = crate::text::base64::decode(self.text().as_bytes());
        let mut bytes = decoded.map_err(|error| {
            Finding::new(Code::Malformed).with(format_args!("{}: {error}", self.name().1))
        })?;
        Ok(core::mem::take(&mut bytes))
    }

    /// Where it stands in the text.
    pub fn range(self) -> Range<usize> {
        self.document().node_range(self.id).unwrap_or_default()
    }

    /// The text of this element within the bare tags of those that hold it, which give it its
    /// namespaces and `xml:` attributes.
    pub(super) fn excerpt(self) -> String {
        let source = |node: Self| &self.document().input_text()[node.range()];
        let (mut tags, mut ends) = (Vec::from([source(self)]), String::new());
        for holder in self.upwards().skip(1).filter(|&up| up != self.tree.top()) {
            let mut quote = None;
            let end = source(holder).bytes().position(|byte| {
                match (quote, byte) {
                    (None, b'"' | b'\'') => quote = Some(byte),
                    _ => quote = quote.filter(|&open| open != byte),
                }
                quote.is_none() && byte == b'>'
            });
            let tag = &source(holder)[..end.map_or(0, |end| end + 1)];
            let name = tag.split(['<', '>', ' ', '\t', '\n', '\r']).nth(1);
            ends += &["</", name.unwrap_or_default(), ">"].concat();
            tags.push(tag);
        }
        tags.reverse();
        tags.concat() + &ends
    }

    /// The edit of the text that makes `markup` the last thing inside this element.
    pub fn appending(self, markup: &str) -> Edit {
        let range = self.range();
        let source = &self.document().input_text()[range.clone()];
        match source.strip_suffix("/>") {
            Some(open) => {
                let name = open[1..].split_ascii_whitespace().next();
                let markup = [">", markup, "</", name.unwrap_or_default(), ">"].concat();
                Edit(range.end - 2..range.end, markup)
            }
            None => {
                let end = range.start + source.rfind("</").unwrap_or_default();
                Edit(end..end, markup.into())
            }
        }
    }
}

/// A place in a text, and what is to stand there. All else stays as it was written.
pub(crate) struct Edit(pub Range<usize>, pub String);

impl Edit {
    pub fn apply(self, text: &mut String) {
        text.replace_range(self.0, &self.1);
    }
}
