//! Comparing references with what they refer to. Nobody signs them, so a reference can stop a pass
//! but never help one.

use alloc::vec::Vec;

use super::claim::{Reference, References};
use crate::Certificate;
use crate::path::pool::Pool;
use crate::path::run::{Item, Run};
use crate::path::{Code, Finding};

impl Run<'_, '_> {
    pub(super) fn check_references(
        &mut self,
        references: &References,
        path: &[Certificate],
    ) -> Option<Finding> {
        let (mut all_found, mut wrong) = (true, None);
        for reference in &references.list {
            all_found &= self.is_at_hand(reference, path, &mut wrong);
        }
        let what = references.what;
        match wrong {
            Some(certificate) => Some(Finding::about(Code::ReferenceMismatch, &certificate)),
            None if all_found => None,
            None if references.has_values => {
                Some(Finding::new(Code::ReferenceUnmatched).with(what))
            }
            None => Some(
                Finding::new(Code::ReferencesNotChecked)
                    .with(format_args!("{what} is not at hand")),
            ),
        }
    }

    /// A certificate that the reference names, and whose digest it misses, goes to `wrong`.
    fn is_at_hand(
        &mut self,
        reference: &Reference,
        path: &[Certificate],
        wrong: &mut Option<Certificate>,
    ) -> bool {
        match *reference {
            Reference::Certificate((hash, digest), ref name) => {
                let local = self.local.certificates().len();
                let mut named = match name {
                    Some((issuer, serial)) => {
                        let mut named = self.find(|pool| pool.numbered(serial));
                        named.retain(|each| {
                            each.serial_number() == *serial && each.issuer() == issuer
                        });
                        named
                    }
                    None if self.spend(path.len() + local) => {
                        [path, self.local.certificates()].concat()
                    }
                    None => Vec::new(),
                };
                let is_found = (named.iter())
                    .any(|each| self.has_digest(Item::Certificate(each.clone()), hash, digest));
                if !is_found && name.is_some() && wrong.is_none() {
                    *wrong = named.pop();
                }
                is_found
            }
            Reference::Crl((hash, digest)) => (self.find(Pool::crls).into_iter().rev())
                .any(|crl| self.has_digest(Item::Crl(crl), hash, digest)),
            Reference::Response(time, digest) => {
                let responses = self.find(|pool| pool.responses_at(time));
                responses.into_iter().any(|each| {
                    digest.is_none_or(|(hash, digest)| {
                        self.has_digest(Item::Ocsp(each), hash, digest)
                    })
                })
            }
            Reference::Other => false,
        }
    }
}
