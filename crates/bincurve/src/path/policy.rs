//! Certificate policies (RFC 5280, sections 6.1.3 to 6.1.5), with any policy acceptable at the start.
//!
//! All that then matters of the tree of valid policies is whether it is empty. That depends only on
//! the policies which its deepest level expects of the next certificate, so one set stands for the
//! tree, and mappings cannot make it grow exponentially.

use alloc::collections::BTreeSet;
use alloc::string::String;

use super::run::Run;
use super::{Code, Finding};
use crate::Certificate;

const ANY: &str = "2.5.29.32.0";

/// Looking at this many policies costs one unit of the budget.
const POLICIES_PER_UNIT: usize = 8;

impl Run<'_, '_> {
    /// `path` goes from the first certificate up, and lacks the anchor.
    pub(super) fn check_policies(&mut self, path: &[Certificate]) -> Option<Finding> {
        // How many more certificates may do without a policy, map one, and assert anyPolicy.
        let [mut explicit, mut mapping, mut any] = [u64::MAX; 3];
        let mut expected = BTreeSet::from([ANY]);
        for (i, certificate) in path.iter().enumerate().rev() {
            let (policies, limits) = (
                &certificate.readable().policies,
                &certificate.readable().policy_limits,
            );
            if !self.spend(
                (expected.len() + policies.len() + limits.mappings.len()) / POLICIES_PER_UNIT,
            ) {
                return None;
            }
            let fault = || Some(Finding::about(Code::PolicyConstraints, certificate));
            let only_renews = i > 0 && certificate.is_self_issued();

            let asserted = policies
                .iter()
                .map(String::as_str)
                .filter(|&each| each != ANY);
            let mut valid: BTreeSet<_> = asserted
                .filter(|each| expected.contains(each) || expected.contains(ANY))
                .collect();
            if policies.iter().any(|each| each == ANY) && (any > 0 || only_renews) {
                valid.append(&mut expected);
            }
            if i == 0 {
                let is_required = explicit <= 1 || limits.require_explicit == Some(0);
                return fault().filter(|_| is_required && valid.is_empty());
            }
            let maps_any = (limits.mappings.iter()).any(|(from, to)| from == ANY || to == ANY);
            if explicit == 0 && valid.is_empty() || maps_any {
                return fault();
            }

            expected = valid.clone();
            for (from, _) in &limits.mappings {
                expected.remove(from.as_str());
            }
            for (from, to) in limits.mappings.iter().filter(|_| mapping > 0) {
                if valid.contains(from.as_str()) || valid.contains(ANY) {
                    expected.insert(to);
                }
            }
            for (count, limit) in [
                (&mut explicit, limits.require_explicit),
                (&mut mapping, limits.inhibit_mapping),
                (&mut any, limits.inhibit_any),
            ] {
                *count =
                    (count.saturating_sub(u64::from(!only_renews))).min(limit.unwrap_or(u64::MAX));
            }
        }
        None
    }
}
