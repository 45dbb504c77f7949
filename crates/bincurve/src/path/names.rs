//! Name constraints (RFC 5280, sections 4.2.1.10 and 6.1.3).

use alloc::vec::Vec;
use core::net::IpAddr;

use super::run::Run;
use super::{Code, Effect, Finding};
use crate::x509::{GeneralName, NameConstraints};
use crate::{Certificate, Result};

/// Comparing this many bytes of names costs one unit of the budget.
const BYTES_PER_UNIT: usize = 1024;

impl Run<'_, '_> {
    /// Holds each certificate of `chain` to the constraints of all above it, the anchor's too.
    pub(super) fn check_names(&mut self, chain: &[Certificate], out: &mut Vec<Finding>) {
        for (i, ca) in chain.iter().enumerate().skip(1) {
            let Some(constraints) = &ca.readable().name_constraints else {
                continue;
            };
            let subtrees = constraints.permitted.len() + constraints.excluded.len();
            // A CA that renews its own key takes no new name.
            let cas = chain[1..i].iter().filter(|each| !each.is_self_issued());
            for certificate in chain[..1].iter().chain(cas) {
                let names = match names_of(certificate) {
                    Ok(names) => names,
                    Err(error) => {
                        out.push(Finding::about(Code::Malformed, certificate).with(error));
                        continue;
                    }
                };
                let size: usize = names.iter().map(|name| 64 + name.size()).sum();
                if self.spend(size.saturating_mul(1 + subtrees) / BYTES_PER_UNIT) {
                    out.extend(breach(certificate, &names, constraints));
                }
            }
        }
    }
}

fn names_of(certificate: &Certificate) -> Result<Vec<GeneralName>> {
    let (subject, mut names) = (
        certificate.subject(),
        certificate.readable().alternative_names()?,
    );
    let addresses = (subject.attributes().iter()).filter(|each| each.name() == "emailAddress");
    names.extend(addresses.map(|each| GeneralName::Email(each.text().unwrap_or_default().into())));
    names.extend((!subject.is_empty()).then(|| GeneralName::Directory(subject.clone())));
    Ok(names)
}

/// The first name that is not allowed, or else the first of which that cannot be told.
fn breach(
    certificate: &Certificate,
    names: &[GeneralName],
    constraints: &NameConstraints,
) -> Option<Finding> {
    let finding = |name| Finding::about(Code::NameConstraints, certificate).with(name);
    let mut unknown = None;
    for name in names {
        let against = |bases: &[GeneralName], excludes| -> Vec<_> {
            let same_form = bases.iter().filter(|base| base.form() == name.form());
            same_form
                .map(|base| is_within(name, base, excludes))
                .collect()
        };
        let permitted = against(&constraints.permitted, false);
        let excluded = against(&constraints.excluded, true);
        let is_permitted = permitted.is_empty() || permitted.contains(&Some(true));
        if excluded.contains(&Some(true)) || !is_permitted && !permitted.contains(&None) {
            return Some(finding(name));
        }
        if !is_permitted || excluded.contains(&None) {
            unknown = unknown.or(Some(name));
        }
    }
    unknown.map(|name| finding(name).having(Effect::Indeterminate))
}

/// Whether `name` is in the subtree `base`, if that can be told. Where `base` excludes, it is enough
/// that a wildcard may be.
fn is_within(name: &GeneralName, base: &GeneralName, excludes: bool) -> Option<bool> {
    use GeneralName::{Directory, Dns, Email, IpAddress, Uri};
    Some(match (name, base) {
        (Directory(name), Directory(base)) => name.is_within(base),
        (Dns(name), Dns(base)) => {
            let (name, base) = (host(name)?, base.trim_end_matches('.'));
            let parent = base.split_once('.').map(|(_, parent)| parent);
            let wildcard = name.strip_prefix("*.").zip(parent);
            base.is_empty()
                || is_host_in(name, base)
                || before(name, base).is_some_and(|start| start.ends_with('.'))
                || excludes && wildcard.is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        }
        (Email(name), Email(base)) => {
            let (local, domain) = name.rsplit_once('@')?;
            match base.rsplit_once('@') {
                Some((own, base)) => {
                    (own.is_empty() || local == own) && is_host_in(host(domain)?, base)
                }
                None => is_host_in(host(domain)?, base),
            }
        }
        (Uri(name), Uri(base)) => {
            let authority = name.split_once("://")?.1.split(['/', '?', '#']).next()?;
            let name = host(authority.rsplit('@').next()?.split(':').next()?)?;
            name.parse::<IpAddr>().err()?;
            is_host_in(name, base)
        }
        (IpAddress(address), IpAddress(base)) => {
            if !matches!((address.len(), base.len()), (4 | 16, 8 | 32)) {
                return None;
            }
            let (network, mask) = base.split_at(base.len() / 2);
            let mut bytes = address.iter().zip(network).zip(mask);
            address.len() == network.len() && bytes.all(|((a, b), mask)| (a ^ b) & mask == 0)
        }
        _ => return None,
    })
}

/// A host's name without a final dot, unless it has characters that could hide another.
fn host(name: &str) -> Option<&str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.*".contains(&byte);
    Some(name.trim_end_matches('.')).filter(|name| !name.is_empty() && name.bytes().all(is_plain))
}

/// What stands before `end`, in any case.
fn before<'a>(name: &'a str, end: &str) -> Option<&'a str> {
    let (start, rest) = name.split_at_checked(name.len().checked_sub(end.len())?)?;
    rest.eq_ignore_ascii_case(end).then_some(start)
}

/// A base that starts with a dot means every host below it, and any other that one host.
fn is_host_in(name: &str, base: &str) -> bool {
    let base = base.trim_end_matches('.');
    base.is_empty()
        || before(name, base).is_some_and(|start| start.is_empty() != base.starts_with('.'))
}

#[cfg(test)]
mod tests {
    use super::GeneralName::{self, Dns, Email, IpAddress, Uri};
    use super::is_within;

    #[test]
    fn each_form_matches_by_its_own_rule() {
        type Form = fn(alloc::string::String) -> GeneralName;
        let rows: [(Form, _, _, _); 16] = [
            (Dns, "WWW.Example.com.", "example.com", Some(true)),
            (Dns, "notexample.com", "example.com", Some(false)),
            (Dns, "example.com", ".example.com", Some(false)),
            (Dns, "anything", "", Some(true)),
            (Dns, "*.example.com", "a.example.com", Some(false)),
            (Dns, "evil.org\0.example.com", "example.com", None),
            (Email, "Ann@EXAMPLE.com", "Ann@example.com", Some(true)),
            (Email, "ann@example.com", "Ann@example.com", Some(false)),
            (Email, "a@b.example.com", "example.com", Some(false)),
            (Email, "a@b.example.com", ".example.com", Some(true)),
            (Email, "example.com", "example.com", None),
            (Uri, "http://example.com:80/x", "example.com", Some(true)),
            (
                Uri,
                "http://example.com@evil.org/",
                "example.com",
                Some(false),
            ),
            (
                Uri,
                "http://evil.org/example.com",
                "example.com",
                Some(false),
            ),
            (Uri, "http://192.0.2.1/", "example.com", None),
            (Uri, "urn:example.com", "example.com", None),
        ];
        for (form, name, base, expected) in rows {
            let found = is_within(&form(name.into()), &form(base.into()), false);
            assert_eq!(found, expected, "{name} in {base}");
        }
        let (wildcard, one) = (Dns("*.example.com".into()), Dns("a.example.com".into()));
        assert_eq!(is_within(&wildcard, &one, true), Some(true));

        let network = IpAddress([192, 0, 2, 0, 255, 255, 255, 0].into());
        for (address, expected) in [
            (&[192, 0, 2, 7][..], Some(true)),
            (&[192, 0, 3, 7], Some(false)),
            (&[0; 16], Some(false)),
            (&[192, 0, 2], None),
        ] {
            assert_eq!(
                is_within(&IpAddress(address.into()), &network, false),
                expected
            );
        }
    }
}
