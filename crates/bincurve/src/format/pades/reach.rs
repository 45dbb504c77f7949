//! Which objects of a PDF bear on what a reader sees, and how.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::pdf::{Entry, Result, Value, View};

/// The catalog's keys for what is never shown: validation data, metadata and versions.
pub(super) const UNSEEN: [&str; 4] = ["DSS", "Metadata", "Extensions", "Version"];

/// The keys of the dictionaries that are [`Role::Names`].
const NAMED: [&str; 9] = [
    "Font",
    "XObject",
    "ExtGState",
    "ColorSpace",
    "Pattern",
    "Shading",
    "Properties",
    "CharProcs",
    "N",
];

/// What an object is used as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Catalog,
    Form,
    /// A page's annotations, or the form's fields.
    List,
    /// The form's default fonts, or the structure for screen readers. Some signers add to them.
    Support,
    /// Anything else, and whatever has several uses.
    Fixed,
    /// Fonts, images or the like, by the names under which they are drawn. Every key of it shows,
    /// even if it also passes for a page, a field or the catalog.
    Names,
}

/// The objects that the catalog leads to, including those that are referred to and missing.
#[derive(Default)]
pub(super) struct Reach {
    roles: BTreeMap<u32, Role>,
    /// Where the last of their bytes is in the file.
    pub end: u64,
}

impl Reach {
    pub fn role(&self, number: u32) -> Option<Role> {
        self.roles.get(&number).copied()
    }

    /// Adds all that `value` leads to, if it is used as `role`.
    pub fn extend(&mut self, view: View, value: &Value, role: Role) -> Result<()> {
        let mut waiting = Vec::new();
        references(value, role, &mut waiting);
        let mut support = Vec::new();
        loop {
            // What support shares with the pages is the pages', so it comes last.
            let (number, role) = match waiting.pop() {
                Some(next @ (_, Role::Support)) => {
                    support.push(next);
                    continue;
                }
                Some(next) => next,
                None => match support.pop() {
                    Some(next) => next,
                    None => return Ok(()),
                },
            };
            let role = match self.role(number) {
                Some(Role::Names) => continue,
                _ if role == Role::Names => role,
                None | Some(Role::Support) if self.role(number) != Some(role) => role,
                // A certifying signature refers to the catalog.
                Some(Role::Form | Role::List)
                    if ![Role::Support, self.roles[&number]].contains(&role) =>
                {
                    Role::Fixed
                }
                _ => continue,
            };
            self.roles.insert(number, role);
            let object = match view.entry(number) {
                Entry::Packed { stream, .. } => {
                    waiting.push((stream, Role::Fixed));
                    view.object(number)?
                }
                _ => view.placed(number, true)?.map_or(Value::Null, |placed| {
                    self.end = self.end.max(placed.span.end);
                    placed.value
                }),
            };
            references(&object, role, &mut waiting);
        }
    }
}

fn references(value: &Value, role: Role, out: &mut Vec<(u32, Role)>) {
    let inner = if role == Role::Support {
        role
    } else {
        Role::Fixed
    };
    if let Value::Ref((number, _)) = value {
        out.push((*number, role));
    }
    (value.items().iter()).for_each(|item| references(item, inner, out));
    for (key, value) in &value.dict().0 {
        let role = match (role, &key[..]) {
            (Role::Catalog, _) if UNSEEN.iter().any(|name| name.as_bytes() == key) => continue,
            (Role::Catalog, b"AcroForm") => Role::Form,
            (Role::Catalog, b"StructTreeRoot") | (Role::Form, b"DR") => Role::Support,
            (Role::Form, b"Fields") | (Role::Fixed, b"Annots") => Role::List,
            (Role::Support, _) => role,
            _ if NAMED.iter().any(|name| name.as_bytes() == key) => Role::Names,
            _ => inner,
        };
        references(value, role, out);
    }
}
