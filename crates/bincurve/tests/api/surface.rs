//! The API as programs use it, checked by the compiler. Add to these lists, but change no entry.

use std::fmt::{Display, LowerHex};
use std::ops::Deref;
use std::panic::UnwindSafe;
use std::str::FromStr;
use std::{error, hash, io};

use bincurve::*;
use bincurve_testkit::{items, traits, variants};

items! {
    Certificate::load: fn(&[u8]) -> Result<Certificate>;
    Certificate::from_der: fn(&[u8]) -> Result<Certificate>;
    Certificate::as_der: fn(&Certificate) -> &[u8];
    Certificate::subject: fn(&Certificate) -> String;
    Certificate::issuer: fn(&Certificate) -> String;
    Certificate::not_before: fn(&Certificate) -> String;
    Certificate::not_after: fn(&Certificate) -> String;
    Certificate::serial_number: fn(&Certificate) -> &[u8];
    Certificate::signature_algorithm: fn(&Certificate) -> String;
    Certificate::public_key: fn(&Certificate, &LoadOptions) -> Result<Key>;
    Certificate::names_issuer: fn(&Certificate, &Certificate) -> bool;
    Certificate::verify_signature: fn(&Certificate, &Key) -> Result<()>;
    PublicKey::prepare: fn(&PublicKey) -> PublicKey;
    PublicKey::is_prepared: fn(&PublicKey) -> bool;
    VerifyingKey::prepare: fn(&VerifyingKey) -> VerifyingKey;
    VerifyingKey::is_prepared: fn(&VerifyingKey) -> bool;
    dstu::PublicKey::prepare: fn(&dstu::PublicKey) -> dstu::PublicKey;
    dstu::PublicKey::is_prepared: fn(&dstu::PublicKey) -> bool;
    Curve::msm_vartime: fn(&Curve, &[Scalar], &[Point]) -> Result<Point>;
    Curve::custom: fn(&CurveParameters) -> Result<Curve>;
    Curve::K163: Curve;
    Curve::B163: Curve;
    Curve::K233: Curve;
    Curve::B233: Curve;
    Curve::K283: Curve;
    Curve::B283: Curve;
    Curve::K409: Curve;
    Curve::B409: Curve;
    Curve::K571: Curve;
    Curve::B571: Curve;
    Curve::CURVE2251: Curve;
    Curve::name: fn(&Curve) -> &'static str;
    Curve::nist_name: fn(&Curve) -> Option<&'static str>;
    Curve::oid: fn(&Curve) -> Option<&'static str>;
    Curve::standing: fn(&Curve) -> Standing;
    Curve::is_custom: fn(&Curve) -> bool;
    Curve::is_koblitz: fn(&Curve) -> bool;
    Curve::is_tuned: fn(&Curve) -> bool;
    Curve::security_bits: fn(&Curve) -> usize;
    Curve::degree: fn(&Curve) -> usize;
    Curve::field: fn(&Curve) -> Field;
    Curve::field_len: fn(&Curve) -> usize;
    Curve::order_bits: fn(&Curve) -> usize;
    Curve::order_len: fn(&Curve) -> usize;
    Curve::order: fn(&Curve) -> Bytes;
    Curve::cofactor: fn(&Curve) -> u64;
    Curve::a: fn(&Curve) -> Bytes;
    Curve::b: fn(&Curve) -> Bytes;
    Curve::generator_x: fn(&Curve) -> Bytes;
    Curve::generator_y: fn(&Curve) -> Bytes;
    Curve::generator: fn(&Curve) -> Result<Point>;
    Curve::infinity: fn(&Curve) -> Result<Point>;
    CurveParameters::new:
        fn(&'static [usize], &'static [u8], &'static [u8], &'static [u8], &'static [u8])
            -> CurveParameters<'static>;
    CurveParameters::cofactor:
        fn(CurveParameters<'static>, Option<u64>) -> CurveParameters<'static>;
    Encoding::name: fn(Encoding) -> &'static str;
    Explainer::new: fn(Hash, bool) -> Explainer;
    Explainer::update: fn(&mut Explainer, &[u8]);
    Explainer::explain: fn(Explainer, &PublicKey, &Signature) -> Option<Explanation>;
    Explainer::explain_dstu:
        fn(Explainer, &dstu::PublicKey, &[dstu::Signature]) -> Option<Explanation>;
    Field::new: fn(&[usize]) -> Result<Field>;
    Field::degree: fn(&Field) -> usize;
    Field::element_len: fn(&Field) -> usize;
    Field::element: fn(&Field, &[u8]) -> Result<FieldElement>;
    FieldElement::field: fn(&FieldElement) -> &Field;
    FieldElement::to_bytes: fn(&FieldElement) -> Bytes;
    FieldElement::is_zero: fn(&FieldElement) -> bool;
    FieldElement::add: fn(&FieldElement, &FieldElement) -> Result<FieldElement>;
    FieldElement::mul: fn(&FieldElement, &FieldElement) -> Result<FieldElement>;
    FieldElement::div: fn(&FieldElement, &FieldElement) -> Result<FieldElement>;
    FieldElement::square: fn(&FieldElement) -> FieldElement;
    FieldElement::sqrt: fn(&FieldElement) -> FieldElement;
    FieldElement::invert: fn(&FieldElement) -> Result<FieldElement>;
    FieldElement::pow: fn(&FieldElement, &[u8]) -> FieldElement;
    FieldElement::trace: fn(&FieldElement) -> u8;
    FieldElement::solve_quadratic: fn(&FieldElement) -> Option<FieldElement>;
    Hash::ALL: &'static [Hash];
    Hash::name: fn(Hash) -> &'static str;
    Hash::output_len: fn(Hash) -> usize;
    Hash::hasher: fn(Hash) -> Hasher;
    Hash::digest: fn(Hash, &[u8]) -> Result<Bytes>;
    Hash::check_digest: fn(Hash, &[u8]) -> Result<()>;
    Hasher::update: fn(&mut Hasher, &[u8]);
    Hasher::finalize: fn(Hasher) -> Result<Bytes>;
    Key::load_with: fn(&[u8], &LoadOptions) -> Result<Key>;
    Key::load_secret: fn(&[u8], &LoadOptions) -> Result<Key>;
    Key::load_public: fn(&[u8], &LoadOptions) -> Result<Key>;
    Key::curve: fn(&Key) -> &Curve;
    Key::into_public: fn(Key) -> Key;
    KeyFile::read: fn(&[u8], &LoadOptions) -> Result<KeyFile>;
    KeyFile::key: fn(&KeyFile) -> &Key;
    KeyFile::into_key: fn(KeyFile) -> Key;
    KeyFile::format: fn(&KeyFile) -> KeyFormat;
    KeyFile::encoding: fn(&KeyFile) -> Encoding;
    KeyFile::is_encrypted: fn(&KeyFile) -> bool;
    KeyFormat::name: fn(KeyFormat) -> &'static str;
    LoadOptions::new: fn() -> LoadOptions<'static>;
    LoadOptions::password: fn(LoadOptions<'static>, &'static [u8]) -> LoadOptions<'static>;
    LoadOptions::curve: fn(LoadOptions<'static>, Curve) -> LoadOptions<'static>;
    LoadOptions::allow_custom_curve: fn(LoadOptions<'static>, bool) -> LoadOptions<'static>;
    Point::from_bytes: fn(&Curve, &[u8]) -> Result<Point>;
    Point::from_coordinates: fn(&Curve, &[u8], &[u8]) -> Result<Point>;
    Point::to_bytes: fn(&Point, PointForm) -> Bytes;
    Point::x: fn(&Point) -> Option<Bytes>;
    Point::y: fn(&Point) -> Option<Bytes>;
    Point::is_infinity: fn(&Point) -> bool;
    Point::curve: fn(&Point) -> &Curve;
    Point::add: fn(&Point, &Point) -> Result<Point>;
    Point::sub: fn(&Point, &Point) -> Result<Point>;
    Point::neg: fn(&Point) -> Point;
    Point::double: fn(&Point) -> Point;
    Point::mul: fn(&Point, &SecretScalar) -> Result<Point>;
    Point::mul_base: fn(&SecretScalar) -> Result<Point>;
    Point::mul_add_vartime: fn(&Scalar, &Point, &Scalar, &Point) -> Result<Point>;
    PublicKey::verify: fn(&PublicKey, Hash, &[u8], &Signature) -> Result<()>;
    PublicKey::verify_prehashed: fn(&PublicKey, Hash, &[u8], &Signature) -> Result<()>;
    PublicKey::load: fn(&[u8]) -> Result<PublicKey>;
    PublicKey::load_with: fn(&[u8], &LoadOptions) -> Result<PublicKey>;
    PublicKey::to_der: fn(&PublicKey, &SaveOptions) -> Result<Vec<u8>>;
    PublicKey::to_pem: fn(&PublicKey, &SaveOptions) -> Result<String>;
    PublicKey::from_bytes: fn(&Curve, &[u8]) -> Result<PublicKey>;
    PublicKey::from_coordinates: fn(&Curve, &[u8], &[u8]) -> Result<PublicKey>;
    PublicKey::from_point: fn(&Point) -> Result<PublicKey>;
    PublicKey::to_bytes: fn(&PublicKey, PointForm) -> Bytes;
    PublicKey::x: fn(&PublicKey) -> Bytes;
    PublicKey::y: fn(&PublicKey) -> Bytes;
    PublicKey::to_point: fn(&PublicKey) -> Point;
    PublicKey::curve: fn(&PublicKey) -> &Curve;
    SaveOptions::new: fn() -> SaveOptions<'static>;
    SaveOptions::point_form: fn(SaveOptions<'static>, PointForm) -> SaveOptions<'static>;
    SaveOptions::explicit_parameters: fn(SaveOptions<'static>, bool) -> SaveOptions<'static>;
    SaveOptions::byte_order: fn(SaveOptions<'static>, dstu::ByteOrder) -> SaveOptions<'static>;
    SaveOptions::password: fn(SaveOptions<'static>, &'static [u8]) -> SaveOptions<'static>;
    Scalar::from_bytes: fn(&Curve, &[u8]) -> Result<Scalar>;
    Scalar::reduce: fn(&Curve, &[u8]) -> Scalar;
    Scalar::parse: fn(&Curve, &'static str) -> Result<Scalar>;
    Scalar::curve: fn(&Scalar) -> &Curve;
    Scalar::add: fn(&Scalar, &Scalar) -> Result<Scalar>;
    Scalar::sub: fn(&Scalar, &Scalar) -> Result<Scalar>;
    Scalar::mul: fn(&Scalar, &Scalar) -> Result<Scalar>;
    Scalar::neg: fn(&Scalar) -> Scalar;
    Scalar::invert: fn(&Scalar) -> Result<Scalar>;
    Scalar::to_bytes: fn(&Scalar) -> Bytes;
    SecretKey::derive: fn(&SecretKey, &PublicKey) -> Result<SharedSecret>;
    SecretKey::derive_cofactor: fn(&SecretKey, &PublicKey) -> Result<SharedSecret>;
    SecretKey::sign: fn(&SecretKey, Hash, &[u8]) -> Result<Signature>;
    SecretKey::sign_prehashed: fn(&SecretKey, Hash, &[u8]) -> Result<Signature>;
    SecretKey::load: fn(&[u8]) -> Result<SecretKey>;
    SecretKey::load_with: fn(&[u8], &LoadOptions) -> Result<SecretKey>;
    SecretKey::to_der: fn(&SecretKey, SecretFormat, &SaveOptions) -> Result<Zeroizing<Vec<u8>>>;
    SecretKey::to_pem: fn(&SecretKey, SecretFormat, &SaveOptions) -> Result<Zeroizing<Vec<u8>>>;
    SecretKey::generate: fn(&Curve) -> Result<SecretKey>;
    SecretKey::generate_with: fn(&Curve, &mut dyn Random) -> Result<SecretKey>;
    SecretKey::from_bytes: fn(&Curve, &[u8]) -> Result<SecretKey>;
    SecretKey::from_scalar: fn(&SecretScalar) -> Result<SecretKey>;
    SecretKey::to_bytes: fn(&SecretKey) -> SecretBytes;
    SecretKey::to_scalar: fn(&SecretKey) -> SecretScalar;
    SecretKey::curve: fn(&SecretKey) -> &Curve;
    SecretKey::public_key: fn(&SecretKey) -> &PublicKey;
    SecretScalar::from_bytes: fn(&Curve, &[u8]) -> Result<SecretScalar>;
    SecretScalar::reduce: fn(&Curve, &[u8]) -> SecretScalar;
    SecretScalar::parse: fn(&Curve, &'static str) -> Result<SecretScalar>;
    SecretScalar::curve: fn(&SecretScalar) -> &Curve;
    SecretScalar::add: fn(&SecretScalar, &SecretScalar) -> Result<SecretScalar>;
    SecretScalar::sub: fn(&SecretScalar, &SecretScalar) -> Result<SecretScalar>;
    SecretScalar::mul: fn(&SecretScalar, &SecretScalar) -> Result<SecretScalar>;
    SecretScalar::neg: fn(&SecretScalar) -> SecretScalar;
    SecretScalar::invert: fn(&SecretScalar) -> Result<SecretScalar>;
    SecretScalar::random: fn(&Curve, &mut dyn Random) -> Result<SecretScalar>;
    SecretScalar::to_bytes: fn(&SecretScalar) -> SecretBytes;
    SharedSecret::as_bytes: fn(&SharedSecret) -> &[u8];
    Signature::detect: fn(&Curve, &[u8]) -> Result<(Signature, SignatureFormat)>;
    Signature::from_der: fn(&[u8]) -> Result<Signature>;
    Signature::from_raw: fn(&Curve, &[u8]) -> Result<Signature>;
    Signature::from_integers: fn(&[u8], &[u8]) -> Result<Signature>;
    Signature::to_der: fn(&Signature) -> Bytes;
    Signature::to_raw: fn(&Signature, &Curve) -> Result<Bytes>;
    Signature::r: fn(&Signature) -> Bytes;
    Signature::s: fn(&Signature) -> Bytes;
    SignatureFormat::name: fn(SignatureFormat) -> &'static str;
    Standing::name: fn(Standing) -> &'static str;
    backend: fn() -> Result<&'static str>;
    derive_many: fn(&[(&SecretKey, &PublicKey)]) -> Vec<Result<SharedSecret>>;
    derive_many_cofactor: fn(&[(&SecretKey, &PublicKey)]) -> Vec<Result<SharedSecret>>;
    inspect: fn(&[u8], &LoadOptions) -> Result<Inspection>;
    sign_many: fn(Hash, &[(&SecretKey, &[u8])]) -> Vec<Result<Signature>>;
    sign_many_prehashed: fn(Hash, &[(&SecretKey, &[u8])]) -> Vec<Result<Signature>>;
    SecretKey::generate_many: fn(&Curve, usize) -> Result<Vec<SecretKey>>;
    SigningKey::generate_many: fn(Scheme, &Curve, usize) -> Result<Vec<SigningKey>>;
    SigningKey::sign_many: fn(&[(&SigningKey, &[u8])], &SignOptions) -> Vec<Result<Bytes>>;
    verify_many: fn(Hash, &[(&PublicKey, &[u8], &Signature)]) -> Vec<Result<()>>;
    verify_many_prehashed: fn(Hash, &[(&PublicKey, &[u8], &Signature)]) -> Vec<Result<()>>;
    cms::SignedData::load: fn(&[u8]) -> Result<cms::SignedData>;
    cms::SignedData::read:
        fn(&mut dyn io::Read, &mut dyn io::Write) -> io::Result<Result<cms::SignedData>>;
    cms::SignedData::is_detached: fn(&cms::SignedData) -> bool;
    cms::SignedData::allow_text: fn(cms::SignedData, bool) -> cms::SignedData;
    cms::SignedData::update: fn(&mut cms::SignedData, &[u8]);
    cms::SignedData::verify: fn(&cms::SignedData, &[Certificate], &LoadOptions) -> Vec<cms::Signer>;
    cms::Signer::result: fn(&cms::Signer) -> Result<()>;
    cms::Signer::fault: fn(&cms::Signer) -> Option<&'static str>;
    cms::Signer::certificate: fn(&cms::Signer) -> Option<&Certificate>;
    cms::Signer::hash: fn(&cms::Signer) -> Option<Hash>;
    cms::Signer::signed_as_text: fn(&cms::Signer) -> bool;
    cms::Signer::signature_hash: fn(&cms::Signer) -> Option<Hash>;
    cms::Signer::signing_time: fn(&cms::Signer) -> Option<Time>;
    cms::Signer::not_checked: fn(&cms::Signer) -> &[String];
    cms::SignedData::from_der: fn(&[u8]) -> Result<cms::SignedData>;
    cms::SignedData::certificates: fn(&cms::SignedData) -> &[Certificate];
    cms::SignedData::warnings: fn(&cms::SignedData) -> &[&'static str];
    cms::SignOptions::new: fn() -> cms::SignOptions;
    cms::SignOptions::hash: fn(cms::SignOptions, Hash) -> cms::SignOptions;
    cms::SignOptions::content_type: fn(cms::SignOptions, &str) -> cms::SignOptions;
    cms::SignOptions::embed_certificates: fn(cms::SignOptions, bool) -> cms::SignOptions;
    cms::Signing::new:
        fn(&SigningKey, &[Certificate], Time, &cms::SignOptions) -> Result<cms::Signing>;
    cms::Signing::add_to: fn(cms::Signing, cms::SignedData) -> Result<cms::Signing>;
    cms::Signing::certificate: fn(&cms::Signing) -> &Certificate;
    cms::Signing::warnings: fn(&cms::Signing) -> Vec<String>;
    cms::Signing::update: fn(&mut cms::Signing, &[u8]);
    cms::Signing::finish: fn(cms::Signing) -> Result<cms::Draft>;
    cms::Draft::signature: fn(&cms::Draft) -> &[u8];
    cms::Draft::hash: fn(&cms::Draft) -> Hash;
    cms::Draft::certificate: fn(&cms::Draft) -> &Certificate;
    cms::Draft::add_unsigned_attribute: fn(&mut cms::Draft, &str, &[u8]) -> Result<()>;
    cms::Draft::to_detached: fn(&cms::Draft) -> Vec<u8>;
    cms::Draft::to_attached: fn(&cms::Draft, &[u8]) -> Result<Vec<u8>>;
    cms::Draft::frame: fn(&cms::Draft) -> [Vec<u8>; 2];
    cms::to_pem: fn(&[u8]) -> String;
    cms::encrypt:
        fn(&[u8], &[Certificate], &cms::EncryptOptions, &mut dyn Random) -> Result<Vec<u8>>;
    cms::EncryptOptions::new: fn() -> cms::EncryptOptions;
    cms::EncryptOptions::cipher: fn(cms::EncryptOptions, Cipher) -> cms::EncryptOptions;
    cms::EncryptOptions::sender:
        fn(cms::EncryptOptions, &SigningKey, &[Certificate]) -> Result<cms::EncryptOptions>;
    cms::EncryptOptions::sender_certificate: fn(&cms::EncryptOptions) -> Option<&Certificate>;
    cms::EncryptOptions::allow_custom_curve: fn(cms::EncryptOptions, bool) -> cms::EncryptOptions;
    cms::EncryptOptions::check_recipient: fn(&cms::EncryptOptions, &Certificate) -> Result<()>;
    cms::EnvelopedData::from_der: fn(&[u8]) -> Result<cms::EnvelopedData>;
    cms::EnvelopedData::load: fn(&[u8]) -> Result<cms::EnvelopedData>;
    cms::EnvelopedData::read: fn(&mut dyn io::Read) -> io::Result<Result<cms::EnvelopedData>>;
    cms::EnvelopedData::decrypt:
        fn(&cms::EnvelopedData, &'static [SigningKey], &[Certificate], &LoadOptions)
            -> Result<Zeroizing<Vec<u8>>>;
    cms::Transport::new: fn() -> cms::Transport;
    cms::Transport::header: fn(cms::Transport, &str, &str) -> Result<cms::Transport>;
    cms::Transport::before_signed: fn(&cms::Transport, u64) -> Result<Vec<u8>>;
    cms::Transport::before_enveloped:
        fn(&cms::Transport, u64, Option<&Certificate>) -> Result<Vec<u8>>;
    KeyStore::signing: fn(&KeyStore, &[Certificate], Time, &cms::SignOptions) -> Result<cms::Signing>;
    KeyStore::as_sender:
        fn(&KeyStore, &[Certificate], cms::EncryptOptions) -> Result<cms::EncryptOptions>;
    KeyStore::decrypt:
        fn(&KeyStore, &cms::EnvelopedData, &[Certificate], &LoadOptions)
            -> Result<Zeroizing<Vec<u8>>>;
    dstu::PublicKey::load: fn(&[u8]) -> Result<dstu::PublicKey>;
    dstu::PublicKey::load_with: fn(&[u8], &LoadOptions) -> Result<dstu::PublicKey>;
    dstu::PublicKey::to_der: fn(&dstu::PublicKey, &SaveOptions) -> Result<Vec<u8>>;
    dstu::PublicKey::to_pem: fn(&dstu::PublicKey, &SaveOptions) -> Result<String>;
    dstu::PublicKey::from_bytes: fn(&Curve, &[u8], dstu::ByteOrder) -> Result<dstu::PublicKey>;
    dstu::PublicKey::from_coordinates: fn(&Curve, &[u8], &[u8]) -> Result<dstu::PublicKey>;
    dstu::PublicKey::to_bytes: fn(&dstu::PublicKey, dstu::ByteOrder) -> Bytes;
    dstu::PublicKey::x: fn(&dstu::PublicKey) -> Bytes;
    dstu::PublicKey::y: fn(&dstu::PublicKey) -> Bytes;
    dstu::PublicKey::curve: fn(&dstu::PublicKey) -> &Curve;
    dstu::PublicKey::verify: fn(&dstu::PublicKey, Hash, &[u8], &dstu::Signature) -> Result<()>;
    dstu::PublicKey::verify_prehashed:
        fn(&dstu::PublicKey, Option<Hash>, &[u8], &dstu::Signature) -> Result<()>;
    dstu::SecretKey::load: fn(&[u8]) -> Result<dstu::SecretKey>;
    dstu::SecretKey::load_with: fn(&[u8], &LoadOptions) -> Result<dstu::SecretKey>;
    dstu::SecretKey::to_der: fn(&dstu::SecretKey, &SaveOptions) -> Result<Zeroizing<Vec<u8>>>;
    dstu::SecretKey::to_pem: fn(&dstu::SecretKey, &SaveOptions) -> Result<Zeroizing<Vec<u8>>>;
    dstu::SecretKey::generate: fn(&Curve) -> Result<dstu::SecretKey>;
    dstu::SecretKey::generate_with: fn(&Curve, &mut dyn Random) -> Result<dstu::SecretKey>;
    dstu::SecretKey::from_bytes: fn(&Curve, &[u8]) -> Result<dstu::SecretKey>;
    dstu::SecretKey::to_bytes: fn(&dstu::SecretKey) -> SecretBytes;
    dstu::SecretKey::curve: fn(&dstu::SecretKey) -> &Curve;
    dstu::SecretKey::public_key: fn(&dstu::SecretKey) -> &dstu::PublicKey;
    dstu::SecretKey::sign: fn(&dstu::SecretKey, Hash, &[u8]) -> Result<dstu::Signature>;
    dstu::SecretKey::sign_prehashed:
        fn(&dstu::SecretKey, Option<Hash>, &[u8]) -> Result<dstu::Signature>;
    dstu::SecretKey::sign_with:
        fn(&dstu::SecretKey, Hash, &[u8], &mut dyn Random) -> Result<dstu::Signature>;
    dstu::SecretKey::sign_prehashed_with:
        fn(&dstu::SecretKey, Option<Hash>, &[u8], &mut dyn Random) -> Result<dstu::Signature>;
    dstu::Signature::readings: fn(&[u8], Option<dstu::ByteOrder>) -> Result<Vec<dstu::Signature>>;
    dstu::Signature::from_raw: fn(&[u8], dstu::ByteOrder) -> Result<dstu::Signature>;
    dstu::Signature::from_der: fn(&[u8], dstu::ByteOrder) -> Result<dstu::Signature>;
    dstu::Signature::from_integers: fn(&[u8], &[u8]) -> Result<dstu::Signature>;
    dstu::Signature::to_raw: fn(&dstu::Signature, &Curve, dstu::ByteOrder) -> Result<Bytes>;
    dstu::Signature::to_der: fn(&dstu::Signature, &Curve, dstu::ByteOrder) -> Result<Bytes>;
    dstu::Signature::r: fn(&dstu::Signature) -> Bytes;
    dstu::Signature::s: fn(&dstu::Signature) -> Bytes;
    dstu::with_base_point: fn(&Curve, &[u8], &[u8]) -> Result<Curve>;
    ecqv::Layout::new: fn(Hash, usize) -> ecqv::Layout;
    ecqv::Layout::issue:
        fn(ecqv::Layout, &SecretKey, &PublicKey, &mut [u8], &mut dyn Random) -> Result<Scalar>;
    ecqv::Layout::extract: fn(ecqv::Layout, &PublicKey, &[u8]) -> Result<PublicKey>;
    ecqv::Layout::receive:
        fn(ecqv::Layout, &PublicKey, &[u8], &SecretKey, &Scalar) -> Result<SecretKey>;
    hex::decode: fn(&[u8]) -> Result<Zeroizing<Vec<u8>>>;
    hex::decode_or_binary: fn(&[u8]) -> Result<Zeroizing<Vec<u8>>>;
    hex::encode: fn(&[u8]) -> Zeroizing<Vec<u8>>;
    hex::encode_into: for<'a> fn(&[u8], &'a mut [u8]) -> Result<&'a [u8]>;
    Inspection::kind: fn(&Inspection) -> &'static str;
    Inspection::fields: fn(&Inspection) -> &[(&'static str, Value)];
    Inspection::problem: fn(&Inspection) -> Option<&Error>;
    limits::MAX_BLOCKS: usize;
    limits::MAX_CMS_LEN: usize;
    limits::MAX_CMS_SIGNERS: usize;
    limits::MAX_CMS_NAMES_LEN: usize;
    limits::MAX_CMS_RECIPIENTS: usize;
    limits::MAX_ENVELOPE_LEN: usize;
    limits::MAX_DEGREE: usize;
    limits::MAX_FILE_LEN: usize;
    limits::MAX_PBKDF2_ITERATIONS: u64;
    limits::MAX_SALT_LEN: usize;
    limits::MAX_SCRYPT_MEMORY: u64;
    limits::MAX_SCRYPT_WORK: u64;
    mqv::derive: fn(&SecretKey, &SecretKey, &PublicKey, &PublicKey) -> Result<SharedSecret>;
    zigbee::Agreement::tag: fn(&zigbee::Agreement) -> [u8; 16];
    zigbee::Agreement::confirm: fn(&zigbee::Agreement, &[u8]) -> Result<SecretBytes>;
    zigbee::Agreement::unconfirmed_link_key: fn(&zigbee::Agreement) -> SecretBytes;
    zigbee::Agreement::expected_tag: fn(&zigbee::Agreement) -> SecretBytes;
    zigbee::Certificate::from_bytes: fn(&[u8]) -> Result<zigbee::Certificate>;
    zigbee::Certificate::issue:
        fn(&SecretKey, &PublicKey, &zigbee::Fields, &mut dyn Random)
            -> Result<(zigbee::Certificate, Scalar)>;
    zigbee::Certificate::extract: fn(&zigbee::Certificate, &PublicKey) -> Result<PublicKey>;
    zigbee::Certificate::receive:
        fn(&zigbee::Certificate, &PublicKey, &SecretKey, &Scalar) -> Result<SecretKey>;
    zigbee::Certificate::as_bytes: fn(&zigbee::Certificate) -> &[u8];
    zigbee::Certificate::curve: fn(&zigbee::Certificate) -> &Curve;
    zigbee::Certificate::fields: fn(&zigbee::Certificate) -> zigbee::Fields;
    zigbee::Certificate::subject: fn(&zigbee::Certificate) -> [u8; 8];
    zigbee::Certificate::issuer: fn(&zigbee::Certificate) -> [u8; 8];
    zigbee::Certificate::reconstruction_point: fn(&zigbee::Certificate) -> &PublicKey;
    zigbee::DIGITAL_SIGNATURE: u8;
    zigbee::Device::new: fn(PublicKey, zigbee::Certificate, SecretKey) -> Result<zigbee::Device>;
    zigbee::Device::certificate: fn(&zigbee::Device) -> &zigbee::Certificate;
    zigbee::Device::establish:
        fn(&zigbee::Device, zigbee::Role, &SecretKey, &zigbee::Certificate, &PublicKey)
            -> Result<zigbee::Agreement>;
    zigbee::KEY_AGREEMENT: u8;
}

traits! {
    Bytes: Eq, hash::Hash, Deref<Target = [u8]>, AsRef<[u8]>, LowerHex, UnwindSafe;
    Certificate: Eq, hash::Hash, UnwindSafe;
    Curve: FromStr<Err = Error>, Eq, hash::Hash, Display, UnwindSafe;
    CurveParameters: Copy, UnwindSafe;
    Encoding: Copy, Eq, hash::Hash, UnwindSafe;
    Error: Eq, Display, error::Error, UnwindSafe;
    Explainer: io::Write, UnwindSafe;
    Explanation: Eq, Display, UnwindSafe;
    Field: Eq, hash::Hash, Display, UnwindSafe;
    FieldElement: Eq, hash::Hash, UnwindSafe;
    Hash: Copy, Eq, hash::Hash, FromStr<Err = Error>, Display, UnwindSafe;
    Hasher: io::Write, UnwindSafe;
    Key: UnwindSafe;
    KeyFile: UnwindSafe;
    KeyFormat: Copy, Eq, hash::Hash, UnwindSafe;
    LoadOptions: Default, UnwindSafe;
    Oid: Eq, Display, UnwindSafe;
    OsRandom: Copy, Default, Random, UnwindSafe;
    Point: Eq, hash::Hash, UnwindSafe;
    PointForm: Copy, Default, Eq, hash::Hash, FromStr<Err = Error>, Display, UnwindSafe;
    PublicKey: Eq, hash::Hash, UnwindSafe;
    SaveOptions: Default, UnwindSafe;
    Scalar: Eq, hash::Hash, UnwindSafe;
    SecretBytes: Deref<Target = [u8]>, AsRef<[u8]>, Eq, UnwindSafe;
    SecretFormat: Copy, Default, Eq, hash::Hash, UnwindSafe;
    SecretKey: UnwindSafe;
    SecretScalar: From<Scalar>, UnwindSafe;
    SharedSecret: Eq, AsRef<[u8]>, UnwindSafe;
    Signature: Eq, hash::Hash, UnwindSafe;
    SignatureFormat: Copy, Eq, hash::Hash, UnwindSafe;
    Standing: Copy, Eq, hash::Hash, Display, UnwindSafe;
    cms::SignedData: io::Write, UnwindSafe;
    cms::Signer: UnwindSafe;
    cms::SignOptions: Default;
    cms::Draft: UnwindSafe;
    cms::EncryptOptions: Default;
    cms::EnvelopedData: UnwindSafe;
    cms::Transport: Default;
    dstu::ByteOrder: Copy, Default, Eq, hash::Hash, FromStr<Err = Error>, Display, UnwindSafe;
    dstu::PublicKey: Eq, hash::Hash, UnwindSafe;
    dstu::SecretKey: UnwindSafe;
    dstu::Signature: Eq, hash::Hash, UnwindSafe;
    ecqv::Layout: Copy, Eq, hash::Hash, UnwindSafe;
    Inspection: UnwindSafe;
    Value: Eq, Display, UnwindSafe;
    zigbee::Agreement: UnwindSafe;
    zigbee::Certificate: Eq, hash::Hash, UnwindSafe;
    zigbee::Device: UnwindSafe;
    zigbee::Fields: Copy, Eq, hash::Hash, UnwindSafe;
    zigbee::Role: Copy, Eq, hash::Hash, UnwindSafe;
}

variants! {
    Encoding { Pem, Binary, Base64, Hex }
    Error {
        InvalidSignature, UnknownBackend, UnsupportedBackend,
        UnknownCurve { suggestion: Option<&'static str> }, CurveNotBuilt { name: &'static str },
        UnusableCurve { name: &'static str, reason: &'static str },
        CurveMismatch { expected: &'static str, found: &'static str }, FieldMismatch, CurveRequired,
        CustomCurve, InvalidParameters { reason: &'static str }, UnknownHash,
        DigestLength { expected: usize, found: usize }, MessageTooLong,
        Length { what: &'static str, expected: usize, found: usize }, CountMismatch,
        ScalarOutOfRange, CoordinateOutOfRange, NotOnCurve, NotInSubgroup, PointAtInfinity,
        DivisionByZero, KeyMismatch, CertificateMismatch, CertificateRequired,
        SenderRequired, NotARecipient,
        Malformed { what: &'static str, reason: &'static str }, Unsupported { what: &'static str },
        UnknownOid { what: &'static str, oid: Oid },
        WrongKind { expected: &'static str, found: &'static str }, SeveralKeys, PasswordRequired,
        WrongPassword, LimitExceeded { what: &'static str, limit: u64 }, Random,
    }
    Hash {
        Sha1, Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256, Sha3_224, Sha3_256, Sha3_384,
        Sha3_512, AesMmo, Gost34311, Kupyna256, Kupyna384, Kupyna512,
    }
    Key {
        Secret { 0: SecretKey }, Public { 0: PublicKey }, DstuSecret { 0: dstu::SecretKey },
        DstuPublic { 0: dstu::PublicKey },
    }
    KeyFormat { Pkcs8, Sec1, Spki, Certificate, Raw }
    PointForm { Uncompressed, Compressed, Hybrid }
    SecretFormat { Pkcs8, Sec1 }
    SignatureFormat { Der, Raw }
    Standing { Deprecated, Disallowed, Legacy, CompositeDegree, Dstu, Research, Custom }
    dstu::ByteOrder { Little, Big }
    Value { Text { 0: String }, Number { 0: u64 }, Flag { 0: bool } }
    zigbee::Fields {
        Suite1 { subject: [u8; 8], issuer: [u8; 8], attributes: [u8; 10] },
        Suite2 {
            serial: [u8; 8], issuer: [u8; 8], valid_from: u64, valid_for: u32,
            subject: [u8; 8], key_usage: u8
        },
    }
    zigbee::Role { Initiator, Responder }
}

items! {
    Scheme::ALL: &[Scheme];
    Scheme::for_curve: fn(&Curve) -> Scheme;
    Scheme::name: fn(Scheme) -> &'static str;
    Scheme::default_hash: fn(Scheme) -> Hash;
    Scheme::has_byte_order: fn(Scheme) -> bool;
    Scheme::check_digest: fn(Scheme, Option<Hash>, &[u8]) -> Result<()>;
    SignOptions::new: fn() -> SignOptions;
    SignOptions::hash: fn(SignOptions, Hash) -> SignOptions;
    SignOptions::hash: fn(SignOptions, Option<Hash>) -> SignOptions;
    SignOptions::prehashed: fn(SignOptions, bool) -> SignOptions;
    SignOptions::format: fn(SignOptions, SignatureFormat) -> SignOptions;
    SignOptions::byte_order: fn(SignOptions, ByteOrder) -> SignOptions;
    SigningKey::generate: fn(Scheme, &Curve) -> Result<SigningKey>;
    SigningKey::generate_with: fn(Scheme, &Curve, &mut dyn Random) -> Result<SigningKey>;
    SigningKey::from_bytes: fn(Scheme, &Curve, &[u8]) -> Result<SigningKey>;
    SigningKey::from_der: fn(&[u8], SecretFormat, &LoadOptions) -> Result<SigningKey>;
    SigningKey::from_pem: fn(&[u8], &LoadOptions) -> Result<SigningKey>;
    SigningKey::load: fn(&[u8], &LoadOptions) -> Result<SigningKey>;
    SigningKey::to_bytes: fn(&SigningKey) -> SecretBytes;
    SigningKey::to_der: fn(&SigningKey, SecretFormat, &SaveOptions) -> Result<Zeroizing<Vec<u8>>>;
    SigningKey::to_pem: fn(&SigningKey, SecretFormat, &SaveOptions) -> Result<Zeroizing<Vec<u8>>>;
    SigningKey::scheme: fn(&SigningKey) -> Scheme;
    SigningKey::curve: fn(&SigningKey) -> &Curve;
    SigningKey::verifying_key: fn(&SigningKey) -> VerifyingKey;
    SigningKey::as_ecdsa: fn(&SigningKey) -> Result<&SecretKey>;
    SigningKey::sign: fn(&SigningKey, &[u8], &SignOptions) -> Result<Bytes>;
    SigningKey::sign_with: fn(&SigningKey, &[u8], &SignOptions, &mut dyn Random) -> Result<Bytes>;
    VerifyingKey::new: fn(Scheme, PublicKey) -> Result<VerifyingKey>;
    VerifyingKey::from_bytes: fn(Scheme, &Curve, &[u8], ByteOrder) -> Result<VerifyingKey>;
    VerifyingKey::from_der: fn(&[u8], &LoadOptions) -> Result<VerifyingKey>;
    VerifyingKey::from_pem: fn(&[u8], &LoadOptions) -> Result<VerifyingKey>;
    VerifyingKey::load: fn(&[u8], &LoadOptions) -> Result<VerifyingKey>;
    VerifyingKey::to_bytes: fn(&VerifyingKey, PointForm, ByteOrder) -> Bytes;
    VerifyingKey::to_der: fn(&VerifyingKey, &SaveOptions) -> Result<Vec<u8>>;
    VerifyingKey::to_pem: fn(&VerifyingKey, &SaveOptions) -> Result<String>;
    VerifyingKey::scheme: fn(&VerifyingKey) -> Scheme;
    VerifyingKey::curve: fn(&VerifyingKey) -> &Curve;
    VerifyingKey::x: fn(&VerifyingKey) -> Bytes;
    VerifyingKey::y: fn(&VerifyingKey) -> Bytes;
    VerifyingKey::to_point: fn(&VerifyingKey) -> Point;
    VerifyingKey::as_ecdsa: fn(&VerifyingKey) -> Result<&PublicKey>;
    VerifyingKey::verify: fn(&VerifyingKey, &[u8], &[u8], &SignOptions) -> Result<()>;
    VerifyingKey::verify_many: fn(&[(&VerifyingKey, &[u8], &[u8])], &SignOptions) -> Vec<Result<()>>;
    Key::signing_key: fn(&Key) -> Option<SigningKey>;
    Key::verifying_key: fn(&Key) -> VerifyingKey;
    SignatureFile::read: fn(&[u8], &VerifyingKey, Option<ByteOrder>) -> Result<SignatureFile>;
    SignatureFile::verify_prehashed: fn(&SignatureFile, Option<Hash>, &[u8]) -> Result<()>;
    Explainer::explain_file: fn(Explainer, &SignatureFile) -> Option<Explanation>;
    Value::to_json: fn(&Value) -> String;
}

traits! {
    Scheme: Copy, Eq, hash::Hash, Display, FromStr;
    SignOptions: Copy, Default;
    SigningKey: From<SecretKey>, From<dstu::SecretKey>, Into<Key>;
    VerifyingKey: Eq, hash::Hash, From<PublicKey>, From<dstu::PublicKey>, Into<Key>;
    SignatureFile: ;
}

variants! {
    Scheme { Ecdsa, Dstu4145 }
    SigningKey { Ecdsa { 0: SecretKey }, Dstu4145 { 0: dstu::SecretKey } }
    VerifyingKey { Ecdsa { 0: PublicKey }, Dstu4145 { 0: dstu::PublicKey } }
    Value { Null, List { 0: Vec<Value> }, Record { 0: Vec<(&'static str, Value)> } }
}

/// What a function pointer cannot show: iterators, arguments of several types, and `const fn`.
const _: fn(&Curve, &Field, &dstu::SecretKey) -> Result<()> = |curve, field, key| {
    let _: Vec<Curve> = Curve::all().collect();
    let _: fn(&str) -> Option<Curve> = Curve::find;
    let _: Vec<&'static str> = curve.aliases().chain(available_backends()).collect();
    let _: Vec<usize> = field.exponents().collect();
    Scalar::parse(curve, b"1")?;
    SecretScalar::parse(curve, b"1")?;
    let _ = CurveParameters::new(&[], &[], &[], &[], &[]).cofactor(2);
    let _ = const { (Hash::Sha256.name(), Hash::Sha256.output_len()) };
    let _ = const { ecqv::Layout::new(Hash::Sha256, 0) };
    key.sign_prehashed_with(Hash::Sha256, &[], &mut OsRandom)?;
    let signature = key.sign_prehashed(Hash::Sha256, &[])?;
    key.public_key()
        .verify_prehashed(Hash::Sha256, &[], &signature)
};

/// Programs may match these without a wildcard, and implement [`Random`] with one method.
const _: fn(dstu::ByteOrder, zigbee::Role) = |order, role| {
    let (dstu::ByteOrder::Little | dstu::ByteOrder::Big) = order;
    let (zigbee::Role::Initiator | zigbee::Role::Responder) = role;
    struct Own;
    impl Random for Own {
        fn fill(&mut self, _: &mut [u8]) -> Result<()> {
            Err(Error::Random)
        }
    }
    let _: &dyn Random = &Own;
};

// Key stores.
items! {
    Cipher::ALL: &[Cipher];
    Cipher::name: fn(Cipher) -> &'static str;
    KeyStore::new: fn() -> KeyStore;
    KeyStore::load: fn(&[u8], &LoadOptions) -> Result<KeyStore>;
    KeyStore::load_certificates: fn(&[u8], &LoadOptions) -> Result<Vec<Certificate>>;
    KeyStore::detect: fn(&[u8]) -> Option<KeyFormat>;
    KeyStore::add_key: fn(&mut KeyStore, SigningKey, Option<&str>);
    KeyStore::add_certificate: fn(&mut KeyStore, Certificate);
    KeyStore::keys: fn(&KeyStore) -> &[StoredKey];
    KeyStore::skipped: fn(&KeyStore) -> &[SkippedKey];
    KeyStore::certificates: fn(&KeyStore) -> &[Certificate];
    KeyStore::format: fn(&KeyStore) -> Option<KeyFormat>;
    KeyStore::integrity: fn(&KeyStore) -> Option<&str>;
    KeyStore::select: for<'a> fn(&'a KeyStore, Option<&str>, &[Certificate], Purpose) -> Result<&'a StoredKey>;
    KeyStore::certificate_of: for<'a> fn(&'a KeyStore, &StoredKey, &'a [Certificate], Purpose) -> Option<&'a Certificate>;
    KeyStore::to_pkcs12: fn(&KeyStore, &SaveOptions) -> Result<Vec<u8>>;
    KeyStore::to_pkcs12_with: fn(&KeyStore, &SaveOptions, &mut dyn Random) -> Result<Vec<u8>>;
    StoredKey::entry: fn(&StoredKey) -> usize;
    StoredKey::name: fn(&StoredKey) -> Option<&str>;
    StoredKey::key: fn(&StoredKey) -> &SigningKey;
    StoredKey::identifier: fn(&StoredKey) -> Result<Vec<u8>>;
    SkippedKey::entry: fn(&SkippedKey) -> usize;
    SkippedKey::name: fn(&SkippedKey) -> Option<&str>;
    SkippedKey::reason: fn(&SkippedKey) -> &Error;
    KeyFile::read_certified: fn(&[u8], &LoadOptions, &[Certificate]) -> Result<KeyFile>;
    KeyFile::into_signing_key: fn(KeyFile) -> Result<SigningKey>;
    KeyFile::other_keys: fn(&KeyFile) -> usize;
    KeyFile::is_unchecked: fn(&KeyFile) -> bool;
    LoadOptions::key_password: fn(LoadOptions<'static>, &'static [u8]) -> LoadOptions<'static>;
    LoadOptions::entry: fn(LoadOptions<'static>, &'static str) -> LoadOptions<'static>;
    LoadOptions::purpose: fn(LoadOptions<'static>, Purpose) -> LoadOptions<'static>;
    SaveOptions::cipher: fn(SaveOptions<'static>, Cipher) -> SaveOptions<'static>;
    SaveOptions::rounds: fn(SaveOptions<'static>, u32) -> SaveOptions<'static>;
    SigningKey::to_der_with: fn(&SigningKey, SecretFormat, &SaveOptions, &mut dyn Random) -> Result<Zeroizing<Vec<u8>>>;
    SigningKey::to_pem_with: fn(&SigningKey, SecretFormat, &SaveOptions, &mut dyn Random) -> Result<Zeroizing<Vec<u8>>>;
    limits::MAX_STORE_ROUNDS: u64;
    limits::MAX_STORE_ENTRIES: usize;
    limits::MAX_STORE_DEPTH: u64;
}

traits! {
    Cipher: Copy, Eq, hash::Hash, Display, FromStr;
    Purpose: Copy, Default, Eq, hash::Hash;
    KeyStore: Default, From<SigningKey>;
    StoredKey: ;
    SkippedKey: ;
}

variants! {
    Cipher { Aes, Gost, Kalyna }
    Purpose { Any, Sign, KeyAgreement }
    KeyFormat { Pkcs12, Jks, Iit }
    Error { EntryRequired, UnknownEntry, KeyPasswordRequired, WrongKeyPassword }
}

mod certificates {
    use std::ops::RangeInclusive;

    use bincurve::x509::*;

    use super::*;

    type Builder = CertificateBuilder;

    items! {
        Time::MIN: Time;
        Time::MAX: Time;
        Time::from_unix: fn(i64) -> Result<Time>;
        Time::unix: fn(Time) -> i64;
        Time::plus_seconds: fn(Time, i64) -> Time;
        Time::plus_days: fn(Time, i64) -> Time;
        Curve::weakness: fn(&Curve) -> Option<&'static str>;
        KeyFile::restriction: fn(&KeyFile) -> Option<Restriction>;
        StoredKey::restriction: fn(&StoredKey) -> Option<Restriction>;
        SaveOptions::restriction: fn(SaveOptions<'static>, Option<Restriction>) -> SaveOptions<'static>;
        limits::MAX_BUNDLE_LEN: usize;
        limits::MAX_BUNDLE_COUNT: usize;
        limits::MAX_CRL_LEN: usize;
        Name::from_der: fn(&[u8]) -> Result<Name>;
        Name::as_der: fn(&Name) -> &[u8];
        Name::is_empty: fn(&Name) -> bool;
        Name::attributes: fn(&Name) -> &[Attribute];
        Name::get: for<'a> fn(&'a Name, &str) -> Option<&'a str>;
        Name::common_name: fn(&Name) -> Option<&str>;
        Attribute::oid: fn(&Attribute) -> String;
        Attribute::name: fn(&Attribute) -> String;
        Attribute::text: fn(&Attribute) -> Option<&str>;
        Certificate::load_all: fn(&[u8]) -> Result<Vec<Certificate>>;
        Certificate::leaf: fn(&[Certificate]) -> Result<&Certificate>;
        Certificate::to_pem: fn(&Certificate) -> String;
        Certificate::subject_name: fn(&Certificate) -> &Name;
        Certificate::issuer_name: fn(&Certificate) -> &Name;
        Certificate::validity: fn(&Certificate) -> Result<RangeInclusive<Time>>;
        Certificate::rnokpp: fn(&Certificate) -> Option<&str>;
        Certificate::edrpou: fn(&Certificate) -> Option<&str>;
        Certificate::usages: fn(&Certificate) -> Vec<String>;
        Certificate::is_ca: fn(&Certificate) -> bool;
        Certificate::verifying_key: fn(&Certificate, &LoadOptions) -> Result<VerifyingKey>;
        Certificate::has_key: fn(&Certificate, &VerifyingKey) -> bool;
        Request::new: fn(&Name, &SigningKey, Option<Hash>) -> Result<Request>;
        Request::load: fn(&[u8]) -> Result<Request>;
        Request::from_der: fn(&[u8]) -> Result<Request>;
        Request::as_der: fn(&Request) -> &[u8];
        Request::to_pem: fn(&Request) -> String;
        Request::subject_name: fn(&Request) -> &Name;
        Request::verifying_key: fn(&Request, &LoadOptions) -> Result<VerifyingKey>;
        Request::signature_algorithm: fn(&Request) -> String;
        Request::verify_signature: fn(&Request, &LoadOptions) -> Result<()>;
        Crl::load: fn(&[u8]) -> Result<Crl>;
        Crl::load_all: fn(&[u8]) -> Result<Vec<Crl>>;
        Crl::from_der: fn(&[u8]) -> Result<Crl>;
        Crl::as_der: fn(&Crl) -> &[u8];
        Crl::to_pem: fn(&Crl) -> String;
        Crl::issuer_name: fn(&Crl) -> &Name;
        Crl::this_update: fn(&Crl) -> Time;
        Crl::next_update: fn(&Crl) -> Option<Time>;
        Crl::number: fn(&Crl) -> Option<&[u8]>;
        Crl::delta_base: fn(&Crl) -> Option<&[u8]>;
        Crl::len: fn(&Crl) -> usize;
        Crl::is_empty: fn(&Crl) -> bool;
        Crl::find: fn(&Crl, &[u8]) -> Option<Revocation>;
        Crl::find_with: fn(&Crl, &Crl, &[u8]) -> Result<Option<Revocation>>;
        Crl::signature_algorithm: fn(&Crl) -> String;
        Crl::verify_signature: fn(&Crl, &VerifyingKey) -> Result<()>;
        Reason::ALL: &[Reason];
        Reason::name: fn(Reason) -> &'static str;
        Usage::ALL: &[Usage];
        Usage::name: fn(Usage) -> &'static str;
        Builder::new: fn(&Name, &VerifyingKey, RangeInclusive<Time>) -> Builder;
        Builder::for_request: fn(&Request, &LoadOptions, RangeInclusive<Time>) -> Result<Builder>;
        Builder::subject: fn(Builder, &Name) -> Builder;
        Builder::ca: fn(Builder, Option<u32>) -> Builder;
        Builder::usage: fn(Builder, Usage) -> Builder;
        Builder::serial_number: fn(Builder, &[u8]) -> Builder;
        Builder::hash: fn(Builder, Hash) -> Builder;
        Builder::crl_url: fn(Builder, &str) -> Builder;
        Builder::ocsp_url: fn(Builder, &str) -> Builder;
        Builder::issuer_url: fn(Builder, &str) -> Builder;
        Builder::rnokpp: fn(Builder, &str) -> Builder;
        Builder::edrpou: fn(Builder, &str) -> Builder;
        Builder::extension: fn(Builder, &str, bool, &[u8]) -> Builder;
        Builder::without_extension: fn(Builder, &str) -> Builder;
        Builder::self_signed: fn(&Builder, &SigningKey, &mut dyn Random) -> Result<Certificate>;
        Builder::issue: fn(&Builder, &Certificate, &SigningKey, &mut dyn Random) -> Result<Certificate>;
        Builder::sign_as: fn(&Builder, &Name, &SigningKey, &mut dyn Random) -> Result<Certificate>;
        CrlBuilder::new: fn(Time, Option<Time>) -> CrlBuilder;
        CrlBuilder::revoke: fn(CrlBuilder, &[u8], Time, Option<Reason>) -> CrlBuilder;
        CrlBuilder::number: fn(CrlBuilder, u64) -> CrlBuilder;
        CrlBuilder::delta_of: fn(CrlBuilder, u64) -> CrlBuilder;
        CrlBuilder::hash: fn(CrlBuilder, Hash) -> CrlBuilder;
        CrlBuilder::extension: fn(CrlBuilder, &str, bool, &[u8]) -> CrlBuilder;
        CrlBuilder::issue: fn(&CrlBuilder, &Certificate, &SigningKey) -> Result<Crl>;
        CrlBuilder::sign_as: fn(&CrlBuilder, &Name, &SigningKey) -> Result<Crl>;
    }

    traits! {
        Time: Copy, Ord, hash::Hash, Display, FromStr, TryFrom<std::time::SystemTime>;
        Name: Ord, hash::Hash, Display, FromStr;
        Attribute: Display;
        Request: Eq;
        Crl: Eq;
        Revocation: Eq;
        Reason: Copy, Eq, Display, FromStr;
        Usage: Copy, Eq, Display, FromStr;
        Restriction: Copy, Eq, Display;
        Builder:;
        CrlBuilder:;
    }

    bincurve_testkit::fields! {
        Revocation { serial_number: Vec<u8>, time: Time, reason: Option<Reason>, invalid_since: Option<Time> }
    }

    variants! {
        Restriction { Ecdh, Ecmqv }
        Usage { Sign, KeyAgreement, TimeStamping, Ocsp }
        Reason {
            Unspecified, KeyCompromise, CaCompromise, AffiliationChanged, Superseded,
            CessationOfOperation, Hold, RemoveFromCrl, PrivilegeWithdrawn, AaCompromise,
        }
    }

    const _: fn(&Crl) -> Vec<Revocation> = |crl| crl.entries().collect();
}

mod trust {
    use std::fmt::Display;
    use std::io::{self, Read, Write};
    use std::str::FromStr;

    use bincurve::cms::{Draft, SignedData};
    use bincurve::pki::*;
    use bincurve::x509::{Crl, Name};
    use bincurve::{
        Certificate, Hash, Issued, LoadOptions, Random, Result, Time, Value, VerifyingKey,
    };
    use bincurve_testkit::{items, traits, variants};

    items! {
        Trust::new: fn() -> Trust;
        Trust::add_anchor: fn(&mut Trust, Certificate);
        Trust::add_certificate: fn(&mut Trust, Certificate);
        Trust::add_crl: fn(&mut Trust, Crl);
        Trust::add_ocsp: fn(&mut Trust, OcspResponse);
        Trust::load_anchors: fn(&mut Trust, &[u8]) -> Result<()>;
        Trust::load_certificates: fn(&mut Trust, &[u8]) -> Result<()>;
        Trust::load_crls: fn(&mut Trust, &[u8]) -> Result<()>;
        Trust::load_ocsp: fn(&mut Trust, &[u8]) -> Result<()>;
        Trust::revocation: fn(Trust, bool) -> Trust;
        Trust::allow_weak: fn(Trust, bool) -> Trust;
        Trust::allow_custom_curve: fn(Trust, bool) -> Trust;
        Trust::verify_cms: fn(&Trust, &Message, Time, Option<&mut Network>) -> Report;
        Trust::verify_signatures: fn(&Trust, &Message) -> Report;
        Trust::verify_certificate: fn(&Trust, &Certificate, &[Certificate], Time, Option<&mut Network>) -> Report;
        Trust::extend_to_x_long: fn(&Trust, &mut Draft, Time, Option<&mut Network>) -> Result<(), Refusal>;
        add_time_stamp: fn(&mut Draft, &str, &mut Network) -> Result<Vec<Finding>, Refusal>;
        Refusal::findings: fn(&Refusal) -> &[Finding];
        Message::new: fn(SignedData) -> Message;
        Message::load: fn(&[u8]) -> Result<(Message, Option<Vec<u8>>)>;
        Message::read: fn(&mut dyn Read, &mut dyn Write) -> io::Result<Result<Message>>;
        Message::require_signer: fn(&mut Message, Certificate);
        Message::needs_content: fn(&Message) -> bool;
        Message::is_time_stamp: fn(&Message) -> bool;
        Message::allow_text: fn(Message, bool) -> Message;
        Message::update: fn(&mut Message, &[u8]);
        Report::verdict: fn(&Report) -> Option<Verdict>;
        Report::is_valid: fn(&Report) -> bool;
        Report::signers: fn(&Report) -> &[SignerReport];
        Report::to_value: fn(&Report) -> Value;
        SignerReport::verdict: fn(&SignerReport) -> Option<Verdict>;
        SignerReport::findings: fn(&SignerReport) -> &[Finding];
        SignerReport::certificate: fn(&SignerReport) -> Option<&Certificate>;
        SignerReport::level: fn(&SignerReport) -> Option<Level>;
        SignerReport::signing_time: fn(&SignerReport) -> Option<Time>;
        SignerReport::time_stamp: fn(&SignerReport) -> Option<Time>;
        SignerReport::validation_time: fn(&SignerReport) -> Option<Time>;
        SignerReport::path: fn(&SignerReport) -> &[Certificate];
        SignerReport::countersignatures: fn(&SignerReport) -> &[SignerReport];
        Finding::code: fn(&Finding) -> Code;
        Finding::effect: fn(&Finding) -> Effect;
        Finding::role: fn(&Finding) -> Option<Role>;
        Finding::subject: fn(&Finding) -> Option<&str>;
        Finding::time: fn(&Finding) -> Option<Time>;
        Finding::detail: fn(&Finding) -> Option<&str>;
        Finding::remedy: fn(&Finding) -> Option<&'static str>;
        Code::ALL: &[Code];
        Code::name: fn(Code) -> &'static str;
        Code::text: fn(Code) -> &'static str;
        Effect::name: fn(Effect) -> &'static str;
        Role::name: fn(Role) -> &'static str;
        Level::name: fn(Level) -> &'static str;
        Verdict::name: fn(Verdict) -> &'static str;
        Request::new: fn(Purpose, &str, Option<Vec<u8>>) -> Request;
        Request::purpose: fn(&Request) -> Purpose;
        Request::url: fn(&Request) -> &str;
        Request::body: fn(&Request) -> Option<&[u8]>;
        Request::content_type: fn(&Request) -> Option<&'static str>;
        Request::max_len: fn(&Request) -> usize;
        Network::new: fn(&'static mut dyn Fetch, &mut dyn Random) -> Result<Network<'static>>;
        Replay::new: fn(&mut dyn Random) -> Result<Replay>;
        Replay::answer: fn(&mut Replay, Request, Result<Vec<u8>, String>);
        OcspResponse::from_der: fn(&[u8]) -> Result<OcspResponse>;
        OcspResponse::load: fn(&[u8]) -> Result<OcspResponse>;
        OcspResponse::as_der: fn(&OcspResponse) -> &[u8];
        OcspResponse::produced_at: fn(&OcspResponse) -> Time;
        OcspResponse::certificates: fn(&OcspResponse) -> &[Certificate];
        OcspResponse::verify_signature: fn(&OcspResponse, &VerifyingKey) -> Result<()>;
        TimeStamp::from_der: fn(&[u8]) -> Result<TimeStamp>;
        TimeStamp::load: fn(&[u8]) -> Result<TimeStamp>;
        TimeStamp::time: fn(&TimeStamp) -> Time;
        TimeStamp::imprint: fn(&TimeStamp) -> Result<(Hash, &[u8])>;
        TimeStamp::certificates: fn(&TimeStamp) -> &[Certificate];
        Issued::load: fn(&[u8]) -> Result<Issued>;
        Issued::kind: fn(&Issued) -> &'static str;
        Issued::issuer_name: fn(&Issued) -> Option<&Name>;
        Issued::not_checked: fn(&Issued) -> &'static [&'static str];
        Issued::verify_signature: fn(&Issued, &VerifyingKey, &LoadOptions) -> Result<()>;
    }

    traits! {
        Trust: Default;
        Message: Write;
        Report: Display;
        SignerReport:;
        Finding: Eq, Display;
        Refusal: std::error::Error;
        Verdict: Copy, Ord, Display;
        Level: Copy, Ord, Display, FromStr;
        Code: Copy, Eq;
        Request: Eq;
        OcspResponse:;
        TimeStamp:;
        Issued:;
    }

    variants! {
        Verdict { Passed, Indeterminate, Failed }
        Level { Cms, Bes, T, C, XLong }
        Effect { Failed, Indeterminate, Note, NotChecked }
        Role { TimeStamp, ContentTimeStamp, Countersignature, OcspResponder }
        Purpose { TimeStamp, Ocsp, Crl, Issuer }
        Issued { Certificate, Crl, Ocsp, Request }
    }

    const _: fn(&Report) -> Vec<&Finding> = |report| report.findings().collect();
    const _: fn(&mut Replay) -> Result<u8, Request> = |replay| replay.run(|_| 0);
}
