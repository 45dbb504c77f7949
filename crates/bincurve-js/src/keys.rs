//! Keys and key stores.

use bincurve::{
    ByteOrder, Curve, Error, SaveOptions, Scheme, SecretFormat, SignOptions, SignatureFormat,
    SigningKey, VerifyingKey, Zeroizing,
};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::pieces::Reader;
use crate::{Opening, parse};

fn scheme_and_curve(scheme: Option<String>, curve: &str) -> Result<(Scheme, Curve)> {
    let curve = curve.parse()?;
    Ok((parse(scheme)?.unwrap_or(Scheme::for_curve(&curve)), curve))
}

/// A byte order, which is refused if the scheme has no choice.
fn byte_order(scheme: Scheme, name: Option<String>) -> Result<ByteOrder> {
    if name.is_some() && !scheme.has_byte_order() {
        return Err(Thrown::option("byteOrder is for DSTU 4145 keys"));
    }
    Ok(parse(name)?.unwrap_or_default())
}

fn sign_options(
    scheme: Scheme,
    hash: Option<String>,
    prehashed: bool,
    raw: bool,
    order: Option<String>,
) -> Result<SignOptions> {
    let hash = parse(hash)?.unwrap_or(scheme.default_hash());
    let format = match raw {
        true => SignatureFormat::Raw,
        false => SignatureFormat::Der,
    };
    let options = SignOptions::new().hash(hash).prehashed(prehashed);
    Ok(options
        .format(format)
        .byte_order(byte_order(scheme, order)?))
}

/// The digest that a key of this scheme signs.
#[wasm_bindgen]
pub fn digest_for(scheme: &str, hash: Option<String>, message: &Reader) -> Result<Vec<u8>> {
    let hash = parse(hash)?.unwrap_or(scheme.parse::<Scheme>()?.default_hash());
    Ok(message.source().hash(hash)?.to_vec())
}

/// Secret bytes on their way out. They are wiped here once JavaScript has a copy.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Uint8Array, typescript_type = "Uint8Array<ArrayBuffer>")]
    pub type Copied;

    #[wasm_bindgen(constructor, js_class = Uint8Array)]
    pub fn new(bytes: &[u8]) -> Copied;
}

/// A private key.
#[wasm_bindgen]
pub struct Secret(pub(crate) SigningKey);

#[wasm_bindgen]
impl Secret {
    /// A random key.
    pub fn generate(curve: &str, scheme: Option<String>) -> Result<Secret> {
        let (scheme, curve) = scheme_and_curve(scheme, curve)?;
        Ok(Self(SigningKey::generate(scheme, &curve)?))
    }

    /// The key of a file.
    pub fn load(data: Vec<u8>, opening: Opening) -> Result<Secret> {
        Ok(Self(SigningKey::load(
            &Zeroizing::new(data),
            &opening.options(),
        )?))
    }

    /// The key with this scalar.
    pub fn from_bytes(curve: &str, scalar: Vec<u8>, scheme: Option<String>) -> Result<Secret> {
        let scalar = Zeroizing::new(scalar);
        let (scheme, curve) = scheme_and_curve(scheme, curve)?;
        Ok(Self(SigningKey::from_bytes(scheme, &curve, &scalar)?))
    }

    /// The public key.
    pub fn public_key(&self) -> Public {
        Public(self.0.verifying_key())
    }

    /// The scalar.
    pub fn to_bytes(&self) -> Copied {
        bincurve::wiping(|| Copied::new(&self.0.to_bytes()))
    }

    /// PKCS#8.
    pub fn save(
        &self,
        pem: bool,
        password: Option<Vec<u8>>,
        cipher: Option<String>,
    ) -> Result<Copied> {
        let password = password.map(Zeroizing::new);
        let options = parse(cipher)?
            .into_iter()
            .fold(SaveOptions::new(), SaveOptions::cipher);
        let options = password
            .iter()
            .fold(options, |options, each| options.password(each));
        Ok(Copied::new(&match pem {
            true => self.0.to_pem(SecretFormat::Pkcs8, &options)?,
            false => self.0.to_der(SecretFormat::Pkcs8, &options)?,
        }))
    }

    /// An encoded signature.
    pub fn sign(
        &self,
        message: &[u8],
        hash: Option<String>,
        prehashed: bool,
        raw: bool,
        order: Option<String>,
    ) -> Result<Vec<u8>> {
        let options = sign_options(self.0.scheme(), hash, prehashed, raw, order)?;
        Ok(self.0.sign(message, &options)?.to_vec())
    }

    /// ECDH.
    pub fn derive(&self, peer: &Public, cofactor: bool) -> Result<Copied> {
        bincurve::wiping(|| {
            let (key, peer) = (self.0.as_ecdsa()?, peer.0.as_ecdsa()?);
            let secret = match cofactor {
                true => key.derive_cofactor(peer)?,
                false => key.derive(peer)?,
            };
            Ok(Copied::new(secret.as_bytes()))
        })
    }
}

/// A public key.
#[wasm_bindgen]
pub struct Public(pub(crate) VerifyingKey);

#[wasm_bindgen]
impl Public {
    /// The key of a file.
    pub fn load(data: Vec<u8>, opening: Opening) -> Result<Public> {
        Ok(Self(VerifyingKey::load(
            &Zeroizing::new(data),
            &opening.options(),
        )?))
    }

    /// The key with this point.
    pub fn from_bytes(
        curve: &str,
        point: &[u8],
        scheme: Option<String>,
        order: Option<String>,
    ) -> Result<Public> {
        let (scheme, curve) = scheme_and_curve(scheme, curve)?;
        Ok(Self(VerifyingKey::from_bytes(
            scheme,
            &curve,
            point,
            byte_order(scheme, order)?,
        )?))
    }

    /// The curve's name.
    pub fn curve(&self) -> String {
        self.0.curve().name().into()
    }

    /// The scheme's name.
    pub fn scheme(&self) -> String {
        self.0.scheme().name().into()
    }

    /// Whether the two are one key.
    pub fn equals(&self, other: &Public) -> bool {
        self.0 == other.0
    }

    /// The point.
    pub fn to_bytes(&self, form: Option<String>, order: Option<String>) -> Result<Vec<u8>> {
        if form.is_some() && self.0.scheme().has_byte_order() {
            return Err(Thrown::option("a DSTU 4145 key has one point form"));
        }
        let order = byte_order(self.0.scheme(), order)?;
        Ok(self
            .0
            .to_bytes(parse(form)?.unwrap_or_default(), order)
            .to_vec())
    }

    /// A SubjectPublicKeyInfo.
    pub fn save(&self, pem: bool) -> Result<Vec<u8>> {
        Ok(match pem {
            true => self.0.to_pem(&SaveOptions::new())?.into_bytes(),
            false => self.0.to_der(&SaveOptions::new())?,
        })
    }

    /// Whether the signature is right. One that cannot be read is not.
    pub fn verify(
        &self,
        signature: &[u8],
        message: &[u8],
        hash: Option<String>,
        prehashed: bool,
        raw: bool,
        order: Option<String>,
    ) -> Result<bool> {
        let options = sign_options(self.0.scheme(), hash, prehashed, raw, order)?;
        match self.0.verify(message, signature, &options) {
            Err(Error::InvalidSignature | Error::Malformed { .. } | Error::Length { .. }) => {
                Ok(false)
            }
            verdict => Ok(verdict.map(|()| true)?),
        }
    }
}
