//! The generator's table on the general tier, which is made once a curve has been used a few times.

use alloc::{boxed::Box, sync::Arc};
use core::sync::atomic::{AtomicUsize, Ordering};

use once_cell::race::OnceBox;

use crate::{Group, cpu::Backend, mul::Table, prepared::table::Owned};

/// The multiplications of G that take about as long as making its table. Waiting for them means that
/// no program loses more than that time by the table, or by being without it.
const USES: usize = 16;

/// A table, and how often it has been missed. Which call makes it depends on no secret.
pub struct Kept {
    uses: AtomicUsize,
    table: OnceBox<Option<Owned>>,
}

impl Kept {
    pub const fn new() -> Self {
        Self {
            uses: AtomicUsize::new(0),
            table: OnceBox::new(),
        }
    }
}

/// Where a group has its [`Kept`].
#[derive(Clone)]
pub enum Home {
    /// A constant cannot refer to a static that changes, so a named curve finds its own by a call.
    Named(fn() -> &'static Kept),
    Custom(Arc<Kept>),
}

impl Default for Home {
    fn default() -> Self {
        Self::Custom(Arc::new(Kept::new()))
    }
}

impl Group {
    /// The table, if G has been multiplied often enough with these `uses` more.
    pub(crate) fn kept_table(&self, backend: Backend, uses: usize) -> Option<Table<'_>> {
        let kept = match &self.kept {
            Home::Named(find) => find(),
            Home::Custom(kept) => kept,
        };
        let is_due = || kept.uses.fetch_add(uses.min(USES + 1), Ordering::Relaxed) + uses > USES;
        if kept.table.get().is_none() && !is_due() {
            return None;
        }
        let make = || Box::new(Owned::new(self, backend, &self.generator));
        kept.table.get_or_init(make).as_ref().map(Owned::borrow)
    }
}
