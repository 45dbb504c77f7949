//! What ECDSA and DSTU 4145 keys share: the keyword arguments of their methods.

use bincurve::dstu::ByteOrder;
use bincurve::{Curve, Hash, LoadOptions, SaveOptions, Standing};

use crate::convert::{Text, choice};
use crate::curve::CurveOrName;
use crate::error::{Raised, Result};

/// The signature scheme that a key belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Scheme {
    Ecdsa,
    Dstu,
}

impl Scheme {
    /// The stated scheme, or else the one that the curve was made for.
    pub fn choose(stated: Option<&str>, curve: &Curve) -> Result<Self> {
        let choices = [Self::Ecdsa, Self::Dstu].map(|scheme| (scheme.name(), scheme));
        match stated {
            Some(word) => choice("scheme", word, &choices),
            None if curve.standing() == Standing::Dstu => Ok(Self::Dstu),
            None => Ok(Self::Ecdsa),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ecdsa => "ecdsa",
            Self::Dstu => "dstu4145",
        }
    }

    /// Only DSTU 4145 has a choice of byte order.
    pub fn byte_order(self, stated: Option<&str>) -> Result<ByteOrder> {
        let choices = [("little", ByteOrder::Little), ("big", ByteOrder::Big)];
        match (self, stated) {
            (_, None) => Ok(ByteOrder::Little),
            (Self::Dstu, Some(word)) => choice("byte order", word, &choices),
            (Self::Ecdsa, Some(_)) => Err(Raised::unusable("byte_order is for DSTU 4145 keys")),
        }
    }

    pub fn save_options(
        self,
        form: Option<&str>,
        explicit: bool,
        byte_order: Option<&str>,
    ) -> Result<SaveOptions<'static>> {
        let options = SaveOptions::new().explicit_parameters(explicit);
        let options = options.byte_order(self.byte_order(byte_order)?);
        Ok(options.point_form(self.point_form(form)?))
    }

    /// Only ECDSA has a choice of point form.
    pub fn point_form(self, stated: Option<&str>) -> Result<bincurve::PointForm> {
        match (self, stated) {
            (_, None) => Ok(Default::default()),
            (Self::Ecdsa, Some(word)) => Ok(word.parse()?),
            (Self::Dstu, Some(_)) => Err(Raised::unusable("a DSTU 4145 key has one point form")),
        }
    }
}

/// The error for a DSTU 4145 key in key agreement.
pub fn signs_only() -> Raised {
    Raised::unusable("a DSTU 4145 key is for signatures alone")
}

/// How a message is hashed and its signature written.
#[derive(Clone, Copy)]
pub struct Signing {
    pub hash: Hash,
    pub prehashed: bool,
    pub der: bool,
    pub byte_order: ByteOrder,
}

impl Signing {
    #[inline]
    pub fn new(
        scheme: Scheme,
        hash: Option<&str>,
        prehashed: bool,
        format: &str,
        byte_order: Option<&str>,
    ) -> Result<Self> {
        let hash = match (hash, scheme) {
            (Some(name), _) => name.parse()?,
            (None, Scheme::Ecdsa) => Hash::Sha256,
            (None, Scheme::Dstu) => Hash::Gost34311,
        };
        Ok(Self {
            hash,
            prehashed,
            der: choice("signature format", format, &[("der", true), ("raw", false)])?,
            byte_order: scheme.byte_order(byte_order)?,
        })
    }

    /// Checks that a message said to be a digest could be one.
    pub fn check(&self, message: &[u8]) -> bincurve::Result<()> {
        match self.prehashed {
            true => self.hash.check_digest(message),
            false => Ok(()),
        }
    }
}

pub fn load_options<'a>(
    password: &'a Option<Text<'_>>,
    curve: Option<CurveOrName>,
    allow_custom_curve: bool,
) -> LoadOptions<'a> {
    let mut options = LoadOptions::new().allow_custom_curve(allow_custom_curve);
    if let Some(Text(password)) = password {
        options = options.password(password);
    }
    match curve {
        Some(CurveOrName(curve)) => options.curve(curve),
        None => options,
    }
}
