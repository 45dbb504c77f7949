//! What was fetched, kept between documents.
//!
//! Being here vouches for nothing: each validation checks again whatever it takes.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::pool::Nonce;
use super::{Finding, OcspResponse};
use crate::x509::Crl;
use crate::{Certificate, Time, limits};

/// What an entry is taken to cost beside its DER, in bytes.
const OVERHEAD: usize = 16 << 10;

/// What an address is asked for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    List(String),
    /// With the certificate's DER.
    Answer(String, Vec<u8>),
    Issuers(String),
}

#[derive(Clone)]
pub(super) enum Data {
    List(Crl),
    Answer(OcspResponse, Nonce),
    Issuers(Vec<Certificate>),
}

impl Data {
    fn size(&self) -> usize {
        match self {
            Self::List(crl) => crl.as_der().len(),
            Self::Answer(response, _) => response.as_der().len(),
            Self::Issuers(all) => all.iter().map(|each| each.as_der().len()).sum(),
        }
    }
}

/// Data, and the time from which it must be fetched again.
pub(super) type Dated = (Data, Time);

struct Entry {
    /// Empty while one thread fetches, for which the others wait. `None` if that failed.
    slot: Arc<OnceLock<Option<Dated>>>,
    size: usize,
    used: u64,
}

#[derive(Default)]
struct Entries {
    map: BTreeMap<Key, Entry>,
    size: usize,
    uses: u64,
}

impl Entries {
    fn remove(&mut self, key: &Key) {
        self.size -= self.map.remove(key).map_or(0, |entry| entry.size);
    }

    /// Drops those that were used longest ago, until the rest fit.
    fn trim(&mut self, room: usize) {
        while self.size > room {
            let kept = self.map.iter().filter(|(_, entry)| entry.size > 0);
            let Some((oldest, _)) = kept.min_by_key(|(_, entry)| entry.used) else {
                return;
            };
            self.remove(&oldest.clone());
        }
    }
}

#[derive(Clone)]
pub(crate) struct Cache {
    entries: Arc<Mutex<Entries>>,
    room: usize,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            entries: Arc::default(),
            room: limits::MAX_CACHE_LEN,
        }
    }
}

impl Cache {
    fn lock(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is kept under `key` and still current at `clock`, or else what `fetch` gives. Threads
    /// that ask at once share one download. A failure is never kept, nor shared.
    pub(super) fn get(
        &self,
        key: &Key,
        clock: Time,
        mut fetch: impl FnMut() -> Result<Dated, Finding>,
    ) -> Result<Data, Finding> {
        let is_current =
            |found: &Option<Dated>| found.as_ref().is_some_and(|dated| clock < dated.1);
        let slot = {
            let mut entries = self.lock();
            if (entries.map.get(key).and_then(|entry| entry.slot.get()))
                .is_some_and(|found| !is_current(found))
            {
                entries.remove(key);
            }
            entries.uses += 1;
            let used = entries.uses;
            let entry = entries.map.entry(key.clone()).or_insert_with(|| Entry {
                slot: Arc::default(),
                size: 0,
                used,
            });
            entry.used = used;
            entry.slot.clone()
        };
        let mut own = None;
        let found = slot.get_or_init(|| own.insert(fetch()).as_ref().ok().cloned());
        let Some(own) = own else {
            return match found {
                Some((data, _)) => Ok(data.clone()),
                None => fetch().map(|(data, _)| data),
            };
        };

        let mut entries = self.lock();
        if let Some(entry) =
            (entries.map.get_mut(key)).filter(|entry| Arc::ptr_eq(&entry.slot, &slot))
        {
            match &own {
                Ok((data, _)) if is_current(found) => {
                    entry.size = OVERHEAD + data.size();
                    entries.size += entry.size;
                    entries.trim(self.room);
                }
                _ => entries.remove(key),
            }
        }
        own.map(|(data, _)| data)
    }

    /// Drops what proved to be of no use.
    pub(super) fn forget(&self, key: &Key) {
        self.lock().remove(key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path::Code;

    #[test]
    fn entries_go_when_they_lapse_or_the_room_is_full() {
        let cache = Cache {
            room: 2 * OVERHEAD,
            ..Cache::default()
        };
        let day = |number| Time::MIN.plus_days(number);
        let is_fetched = |url: &str, today, works: bool| {
            let mut is_fetched = false;
            let result = cache.get(&Key::Issuers(url.into()), day(today), || {
                is_fetched = true;
                let dated = (Data::Issuers(Vec::new()), day(today + 2));
                works
                    .then_some(dated)
                    .ok_or(Finding::new(Code::FetchFailed))
            });
            assert_eq!(result.is_ok(), works || !is_fetched);
            is_fetched
        };
        assert!(is_fetched("a", 0, false) && is_fetched("a", 0, true));
        assert!(!is_fetched("a", 1, false));
        assert!(is_fetched("a", 2, true) && is_fetched("b", 2, true));
        assert!(!is_fetched("a", 2, true) && is_fetched("c", 2, true));
        assert!(!is_fetched("a", 2, true) && is_fetched("b", 2, true));
        assert_eq!(cache.lock().size, 2 * OVERHEAD);
    }
}
