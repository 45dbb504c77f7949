//! Prepared public keys, which carry a table of their multiples like the generator's.

use core::hash::{Hash, Hasher};

use bincurve_arith::{Fraction, Words};

use crate::PublicKey;
use crate::base::wiping::Work;

/// A key's table, if it has one. It changes no result, so all tables are equal.
#[derive(Clone, Default)]
pub(super) struct Table {
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
    shared: Option<alloc::sync::Arc<bincurve_arith::Prepared>>,
}

impl PartialEq for Table {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl PublicKey {
    /// The table of a prepared key.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(super) fn table(&self) -> Option<&bincurve_arith::Prepared> {
        #[cfg(target_has_atomic = "ptr")]
        return self.table.shared.as_deref();
        #[cfg(not(target_has_atomic = "ptr"))]
        None
    }

    /// What [`shared_x`](Self::shared_x) does to the stack.
    #[inline]
    pub(super) fn agreement(&self) -> Work {
        #[cfg(feature = "alloc")]
        if self.table().is_some() {
            return Work::Prepared;
        }
        Work::Agree
    }

    /// x of kQ.
    #[inline]
    pub(super) fn shared_x(&self, k: &Words) -> Words {
        let (group, backend) = (self.curve().group(), self.point.backend);
        #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
        if let Some(prepared) = &self.table.shared {
            return prepared.shared_x(group, backend, k);
        }
        group.shared_x(backend, k, &self.point.affine)
    }

    /// x of uG + vQ.
    #[inline]
    pub(super) fn sum_x_vartime(&self, u: &Words, v: &Words) -> Fraction<'_> {
        let (group, backend) = (self.curve().group(), self.point.backend);
        #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
        if let Some(prepared) = &self.table.shared {
            return prepared.mul_base_add_x_vartime(group, backend, u, v);
        }
        group.mul_base_add_x_vartime(backend, u, v, &self.point.affine)
    }
}

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
mod making {
    use alloc::sync::Arc;

    use bincurve_arith::Prepared;

    #[cfg(feature = "dstu")]
    use crate::scheme::dstu;
    use crate::{PublicKey, VerifyingKey};

    impl PublicKey {
        /// An equal key with a table of its multiples, for a key that verifies or agrees many times.
        ///
        /// [`verify`](Self::verify) and [`SecretKey::derive`](crate::SecretKey::derive) are then up
        /// to three times as fast, and the latter is still constant-time in the private key. The table
        /// repays its making after some tens of uses. It takes 50 kB at m = 233 and 290 kB at m = 571,
        /// and clones share it. MQV does not use it, nor does a build without `tables`.
        ///
        /// ```
        /// use bincurve::{Curve, Hash, SecretKey};
        ///
        /// let (server, client) = (SecretKey::generate(&Curve::K233)?, SecretKey::generate(&Curve::K233)?);
        /// let prepared = server.public_key().prepare();
        /// prepared.verify(Hash::Sha256, b"hello", &server.sign(Hash::Sha256, b"hello")?)?;
        /// assert_eq!(client.derive(&prepared)?, server.derive(client.public_key())?);
        /// # Ok::<(), bincurve::Error>(())
        /// ```
        #[must_use]
        pub fn prepare(&self) -> Self {
            let (mut key, point) = (self.clone(), &self.point);
            let make = || {
                Arc::new(Prepared::new(
                    point.curve.group(),
                    point.backend,
                    &point.affine,
                ))
            };
            key.table.shared.get_or_insert_with(make);
            key
        }

        /// Whether the key came from [`prepare`](Self::prepare).
        pub fn is_prepared(&self) -> bool {
            self.table.shared.is_some()
        }
    }

    #[cfg(feature = "dstu")]
    impl dstu::PublicKey {
        /// An equal key that verifies faster. See [`PublicKey::prepare`].
        #[must_use]
        pub fn prepare(&self) -> Self {
            Self(self.0.prepare())
        }

        /// Whether the key came from [`prepare`](Self::prepare).
        pub fn is_prepared(&self) -> bool {
            self.0.is_prepared()
        }
    }

    impl VerifyingKey {
        /// An equal key that verifies and agrees faster. See [`PublicKey::prepare`].
        #[must_use]
        pub fn prepare(&self) -> Self {
            match self {
                Self::Ecdsa(key) => Self::Ecdsa(key.prepare()),
                #[cfg(feature = "dstu")]
                Self::Dstu4145(key) => Self::Dstu4145(key.prepare()),
            }
        }

        /// Whether the key came from [`prepare`](Self::prepare).
        pub fn is_prepared(&self) -> bool {
            self.point().is_prepared()
        }
    }
}
