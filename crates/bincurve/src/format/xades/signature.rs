//! The parts of a `ds:Signature`, and the bytes that its time-stamps are over.

use alloc::vec::Vec;
use std::io::Write;

use super::canonical::{Method, Part, Work};
use super::files::Files;
use super::names::{XADES_141, XADES_VERSIONS, ds};
use super::reference::Reference;
use super::tree::Node;
use crate::format::Failure;
use crate::path::{Code, Finding};

/// The local name of an element of XAdES, in any of its versions.
pub(super) fn property_name<'a>(node: Node<'a>) -> Option<&'a str> {
    let (namespace, local) = node.name();
    XADES_VERSIONS.contains(&namespace).then_some(local)
}

/// The children that are elements of XAdES with this name.
pub(super) fn properties<'a>(
    holder: impl IntoIterator<Item = Node<'a>>,
    local: &'static str,
) -> impl Iterator<Item = Node<'a>> {
    let children = holder.into_iter().flat_map(Node::children);
    children.filter(move |&child| property_name(child) == Some(local))
}

/// The only such child.
pub(super) fn property<'a>(
    holder: impl IntoIterator<Item = Node<'a>>,
    local: &'static str,
) -> Result<Option<Node<'a>>, Finding> {
    let mut all = properties(holder, local);
    match (all.next(), all.next()) {
        (only, None) => Ok(only),
        _ => Err(Finding::new(Code::Ambiguous).with(format_args!("{local} stands twice"))),
    }
}

pub(super) struct Signature<'a> {
    pub element: Node<'a>,
    pub info: Node<'a>,
    pub value: Node<'a>,
    pub key_info: Option<Node<'a>>,
    /// `QualifyingProperties`, which plain XMLDSig lacks.
    pub qualifying: Option<Node<'a>>,
    /// `SignedProperties`
    pub signed: Option<Node<'a>>,
    /// `UnsignedSignatureProperties`
    pub unsigned: Option<Node<'a>>,
}

impl<'a> Signature<'a> {
    pub fn read(element: Node<'a>) -> Result<Self, Finding> {
        let qualifying = property(element.all(ds("Object")), "QualifyingProperties")?;
        let unsigned = property(qualifying, "UnsignedProperties")?;
        Ok(Self {
            element,
            info: element.required(ds("SignedInfo"))?,
            value: element.required(ds("SignatureValue"))?,
            key_info: element.optional(ds("KeyInfo"))?,
            qualifying,
            signed: property(qualifying, "SignedProperties")?,
            unsigned: property(unsigned, "UnsignedSignatureProperties")?,
        })
    }

    pub fn references(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.info.all(ds("Reference"))
    }

    pub fn unsigned_properties(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.unsigned.into_iter().flat_map(Node::children)
    }

    /// The objects but for that which holds the properties.
    pub fn other_objects(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let qualifying = self.qualifying;
        let holds = move |object| qualifying.is_some_and(|own| own.is_within(object));
        (self.element.all(ds("Object"))).filter(move |&object| !holds(object))
    }
}

/// Where the bytes of references and of elements come from.
pub(crate) struct Sources<'f> {
    pub files: &'f mut dyn Files,
    pub work: &'f Work,
}

impl Sources<'_> {
    /// Writes what a reference's transforms give. `last` is for nodes that they leave as nodes.
    pub(super) fn reference(
        &mut self,
        reference: &Reference<'_>,
        last: &Method,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        if !reference.data.is_plain_file() {
            return Ok(out.write_all(&self.transformed(reference, last)?)?);
        }
        let file = self.files.find(reference.uri)?;
        self.files.copy(file.index, out).map(drop)
    }

    pub(super) fn transformed(
        &mut self,
        Reference { data, uri, .. }: &Reference<'_>,
        last: &Method,
    ) -> Result<Vec<u8>, Failure> {
        if let Some(part) = &data.part {
            return data.of_part(part, last, self.work);
        }
        let file = self.files.find(*uri)?;
        data.of_file(self.files.load(file.index)?, last, self.work)
    }

    pub(super) fn element(&self, node: Node<'_>, method: &Method) -> Result<Vec<u8>, Finding> {
        Part::whole(node).canonical(method, self.work)
    }

    /// Writes what an archive time-stamp is over (EN 319 132-1, section 5.5.2.2): that of `stamp`,
    /// or else that of one which is to follow all the properties.
    pub(super) fn archived<'a>(
        &mut self,
        signature: &Signature<'a>,
        (stamp, method): (Option<Node<'a>>, &Method),
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        let mut referred = Vec::new();
        for reference in signature.references() {
            let reference = Reference::read(reference)?;
            self.reference(&reference, method, out)?;
            referred.extend(reference.data.part.map(|part| part.top));
        }
        // Before version 1.4.1, an object that a reference had given was not given again.
        let is_old = stamp.is_some_and(|stamp| stamp.name().0 != XADES_141);
        let objects = (signature.other_objects()).filter(|own| !is_old || !referred.contains(own));
        let before = (signature.unsigned_properties()).take_while(|&each| Some(each) != stamp);
        let own = [
            Some(signature.info),
            Some(signature.value),
            signature.key_info,
        ];
        for element in own.into_iter().flatten().chain(before).chain(objects) {
            out.write_all(&self.element(element, method)?)?;
        }
        Ok(())
    }
}
