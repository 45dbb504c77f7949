//! The keyword arguments of the methods of keys.

use bincurve::{
    ByteOrder, Curve, Hash, LoadOptions, PointForm, SaveOptions, Scheme, SignOptions,
    SignatureFormat,
};

use crate::convert::{Text, choice};
use crate::curve::CurveOrName;
use crate::error::{Raised, Result};

/// The stated scheme, or else the one that the curve was made for.
pub fn choose(stated: Option<&str>, curve: &Curve) -> Result<Scheme> {
    let Some(word) = stated else {
        return Ok(Scheme::for_curve(curve));
    };
    let choices: Vec<_> = Scheme::ALL
        .iter()
        .map(|&each| (each.name(), each))
        .collect();
    choice("scheme", word, &choices)
}

/// A byte order, which is refused for a key whose scheme has no choice.
pub fn byte_order(scheme: Option<Scheme>, stated: Option<&str>) -> Result<ByteOrder> {
    let choices = [("little", ByteOrder::Little), ("big", ByteOrder::Big)];
    match stated {
        None => Ok(ByteOrder::default()),
        Some(word) if scheme.is_none_or(Scheme::has_byte_order) => {
            choice("byte order", word, &choices)
        }
        Some(_) => Err(Raised::unusable("byte_order is for DSTU 4145 keys")),
    }
}

/// A point form, likewise.
pub fn point_form(scheme: Scheme, stated: Option<&str>) -> Result<PointForm> {
    match stated {
        None => Ok(PointForm::default()),
        Some(word) if !scheme.has_byte_order() => Ok(word.parse()?),
        Some(_) => Err(Raised::unusable("a DSTU 4145 key has one point form")),
    }
}

pub fn save_options(
    scheme: Scheme,
    form: Option<&str>,
    explicit: bool,
    order: Option<&str>,
) -> Result<SaveOptions<'static>> {
    let options = SaveOptions::new().explicit_parameters(explicit);
    let options = options.byte_order(byte_order(Some(scheme), order)?);
    Ok(options.point_form(point_form(scheme, form)?))
}

/// The arguments that say how a message is hashed and its signature written.
pub struct Signing {
    pub options: SignOptions,
    hash: Option<Hash>,
    prehashed: bool,
}

impl Signing {
    /// `scheme` is that of the key, if there is only one.
    #[inline]
    pub fn new(
        scheme: Option<Scheme>,
        hash: Option<&str>,
        prehashed: bool,
        format: &str,
        order: Option<&str>,
    ) -> Result<Self> {
        let hash = hash.map(str::parse).transpose()?;
        let formats = [("der", SignatureFormat::Der), ("raw", SignatureFormat::Raw)];
        let options = SignOptions::new().hash(hash).prehashed(prehashed);
        let options = options.format(choice("signature format", format, &formats)?);
        let options = options.byte_order(byte_order(scheme, order)?);
        Ok(Self {
            options,
            hash,
            prehashed,
        })
    }

    /// Checks that a message said to be a digest could be one of the stated or the default hash.
    pub fn check(&self, scheme: Scheme, message: &[u8]) -> bincurve::Result<()> {
        match self.prehashed {
            true => (self.hash.unwrap_or(scheme.default_hash())).check_digest(message),
            false => Ok(()),
        }
    }
}

/// Whether an error from verifying says that the signature cannot be read, which makes it invalid.
pub fn is_unreadable(error: &bincurve::Error) -> bool {
    matches!(
        error,
        bincurve::Error::Malformed { .. } | bincurve::Error::Length { .. }
    )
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
