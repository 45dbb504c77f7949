"""Keys and their numbers, with the methods and exceptions that `cryptography` 45 gave them."""

from __future__ import annotations

import abc
from typing import TYPE_CHECKING, Any, ClassVar

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm, _Reasons
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    KeySerializationEncryption,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from .. import _native
from . import _original
from ._curves import CURVES, is_binary

if TYPE_CHECKING:
    from typing_extensions import Buffer

_HASHES = {"sha1", "sha512-224", "sha512-256"} | {
    f"{family}{bits}" for family in ("sha", "sha3-") for bits in (224, 256, 384, 512)
}
_HASH_BY_SIZE = {20: "sha1", 28: "sha224", 32: "sha256", 48: "sha384", 64: "sha512"}


def _prepare(data: Buffer, scheme: object) -> tuple[Buffer, str, bool]:
    """The message or digest, the name of the hash, and whether it is a digest."""
    if not isinstance(scheme, ec.ECDSA):
        reason = _Reasons.UNSUPPORTED_PUBLIC_KEY_ALGORITHM
        raise UnsupportedAlgorithm("Unsupported elliptic curve signature algorithm", reason)
    algorithm = scheme.algorithm
    if isinstance(algorithm, utils.Prehashed):
        digest, algorithm = bytes(memoryview(data)), algorithm._algorithm
        if len(digest) != algorithm.digest_size:
            raise ValueError("The digest is not as long as the hash algorithm's output")
    elif algorithm.name in _HASHES:
        return data, algorithm.name, False
    else:
        hasher = hashes.Hash(algorithm)
        hasher.update(memoryview(data))
        digest = hasher.finalize()
    if algorithm.name in _HASHES:
        return digest, algorithm.name, True
    # Given a digest, the hash only derives the nonce, so another of the same size can stand in.
    # Every order here has over 160 bits, so padding MD5 to that size leaves its integer as it is.
    digest = digest.rjust(20, b"\0")
    if len(digest) not in _HASH_BY_SIZE:
        message = f"ECDSA over a digest of {len(digest)} bytes is not supported"
        raise UnsupportedAlgorithm(message, _Reasons.UNSUPPORTED_HASH)
    return digest, _HASH_BY_SIZE[len(digest)], True


def _check_type(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be an instance of {kind.__name__}")


class _StandIn(abc.ABCMeta):
    """For a class that replaces one of `cryptography`: `isinstance` accepts the original's too."""

    _original: type

    def __instancecheck__(cls, instance: object) -> bool:
        original = cls.__dict__.get("_original", ())
        return isinstance(instance, original) or super().__instancecheck__(instance)


class EllipticCurvePublicKey(ec.EllipticCurvePublicKey, metaclass=_StandIn):
    """The public keys of every curve. Its `from_encoded_point` knows the binary ones."""

    _original: ClassVar[type] = ec.EllipticCurvePublicKey

    @classmethod
    def from_encoded_point(cls, curve: ec.EllipticCurve, data: bytes) -> ec.EllipticCurvePublicKey:
        """The key with this compressed or uncompressed point."""
        if not is_binary(curve):
            return _original.from_encoded_point(curve, data)
        _check_type("data", data, bytes)
        if data[:1] not in (b"\2", b"\3", b"\4"):
            raise ValueError("Unsupported elliptic curve point type")
        return PublicKey(_native.PublicKey.from_bytes(curve.name, data))


class PublicKey(EllipticCurvePublicKey):
    """A public key on a binary curve."""

    def __init__(self, key: _native.PublicKey) -> None:
        self._key = key

    @property
    def curve(self) -> ec.EllipticCurve:
        return CURVES[self._key.curve.name]()

    @property
    def key_size(self) -> int:
        return self.curve.key_size

    def public_numbers(self) -> Any:
        return EllipticCurvePublicNumbers(self._key.x, self._key.y, self.curve)

    def public_bytes(self, encoding: Encoding, format: PublicFormat) -> bytes:
        _check_type("encoding", encoding, Encoding)
        _check_type("format", format, PublicFormat)
        match encoding, format:
            case Encoding.PEM, PublicFormat.SubjectPublicKeyInfo:
                return self._key.to_pem()
            case Encoding.DER, PublicFormat.SubjectPublicKeyInfo:
                return self._key.to_der()
            case Encoding.X962, PublicFormat.UncompressedPoint:
                return self._key.to_bytes("uncompressed")
            case Encoding.X962, PublicFormat.CompressedPoint:
                return self._key.to_bytes("compressed")
        raise ValueError(f"This key cannot be written as {format} in {encoding}")

    def verify(
        self,
        signature: Buffer,
        data: Buffer,
        signature_algorithm: ec.EllipticCurveSignatureAlgorithm,
    ) -> None:
        message, hash, prehashed = _prepare(data, signature_algorithm)
        try:
            self._key.verify(signature, message, hash, prehashed=prehashed)
        except _native.InvalidSignature:
            raise InvalidSignature from None

    def __eq__(self, other: object) -> bool:
        return self._key == other._key if isinstance(other, PublicKey) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key)

    def __copy__(self) -> PublicKey:
        return self

    def __deepcopy__(self, memo: object) -> PublicKey:
        return self


class PrivateKey(ec.EllipticCurvePrivateKey):
    """A private key on a binary curve. Its signatures are always those of RFC 6979."""

    def __init__(self, key: _native.SecretKey) -> None:
        self._key = key

    @property
    def curve(self) -> ec.EllipticCurve:
        return CURVES[self._key.curve.name]()

    @property
    def key_size(self) -> int:
        return self.curve.key_size

    def public_key(self) -> PublicKey:
        return PublicKey(self._key.public_key())

    def sign(self, data: Buffer, signature_algorithm: ec.EllipticCurveSignatureAlgorithm) -> bytes:
        message, hash, prehashed = _prepare(data, signature_algorithm)
        return self._key.sign(message, hash, prehashed=prehashed)

    def exchange(self, algorithm: ec.ECDH, peer_public_key: ec.EllipticCurvePublicKey) -> bytes:
        if not isinstance(algorithm, ec.ECDH):
            reason = _Reasons.UNSUPPORTED_EXCHANGE_ALGORITHM
            raise UnsupportedAlgorithm("Unsupported EC exchange algorithm", reason)
        if isinstance(peer_public_key, PublicKey):
            return self._key.derive(peer_public_key._key)
        _check_type("peer_public_key", peer_public_key, ec.EllipticCurvePublicKey)
        if peer_public_key.curve.name != self.curve.name:
            raise ValueError("peer_public_key and self are not on the same curve")
        return self._key.derive(adopt_public(peer_public_key)._key)

    def private_numbers(self) -> Any:
        return EllipticCurvePrivateNumbers(self._key.to_int(), self.public_key().public_numbers())

    def private_bytes(
        self,
        encoding: Encoding,
        format: PrivateFormat,
        encryption_algorithm: KeySerializationEncryption,
    ) -> bytes:
        _check_type("encoding", encoding, Encoding)
        _check_type("format", format, PrivateFormat)
        _check_type("encryption_algorithm", encryption_algorithm, KeySerializationEncryption)
        if isinstance(encryption_algorithm, BestAvailableEncryption):
            password = encryption_algorithm.password
        elif isinstance(encryption_algorithm, NoEncryption):
            password = None
        else:
            raise ValueError("Unsupported encryption type")
        write = self._key.to_pem if encoding == Encoding.PEM else self._key.to_der
        match encoding, format:
            case Encoding.PEM | Encoding.DER, PrivateFormat.PKCS8:
                return write(password=password, format="pkcs8")
            case Encoding.PEM | Encoding.DER, PrivateFormat.TraditionalOpenSSL:
                return write(password=password, format="sec1")
        raise ValueError(f"This key cannot be written as {format} in {encoding}")

    def __copy__(self) -> PrivateKey:
        return self

    def __deepcopy__(self, memo: object) -> PrivateKey:
        return self


def adopt_public(key: ec.EllipticCurvePublicKey) -> PublicKey:
    """Takes over a key that a `cryptography` from before version 47 made."""
    numbers = key.public_numbers()
    return PublicKey(_native.PublicKey.from_coordinates(key.curve.name, numbers.x, numbers.y))


class EllipticCurvePublicNumbers(metaclass=_StandIn):
    """The coordinates of a public key. On a prime curve this makes `cryptography`'s own class."""

    _original: ClassVar[type] = ec.EllipticCurvePublicNumbers
    _fields: tuple[int, int, ec.EllipticCurve]

    def __new__(cls, x: int, y: int, curve: ec.EllipticCurve) -> Any:
        original = _original.EllipticCurvePublicNumbers(x, y, curve)
        if not is_binary(curve):
            return original
        self = super().__new__(cls)
        self._fields = (x, y, curve)
        return self

    def __getnewargs__(self) -> tuple[int, int, ec.EllipticCurve]:
        return self._fields

    @property
    def x(self) -> int:
        return self._fields[0]

    @property
    def y(self) -> int:
        return self._fields[1]

    @property
    def curve(self) -> ec.EllipticCurve:
        return self._fields[2]

    def public_key(self, backend: object = None) -> ec.EllipticCurvePublicKey:
        """The key. Raises ValueError unless the point is in the prime-order subgroup."""
        return PublicKey(_native.PublicKey.from_coordinates(self.curve.name, self.x, self.y))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, EllipticCurvePublicNumbers):
            return NotImplemented
        return (self.x, self.y, self.curve.name) == (other.x, other.y, other.curve.name)

    def __hash__(self) -> int:
        return hash((self.x, self.y, self.curve.name))

    def __repr__(self) -> str:
        return f"<EllipticCurvePublicNumbers(curve={self.curve.name}, x={self.x}, y={self.y})>"


class EllipticCurvePrivateNumbers(metaclass=_StandIn):
    """The scalar of a private key. On a prime curve this makes `cryptography`'s own class."""

    _original: ClassVar[type] = ec.EllipticCurvePrivateNumbers
    _private_value: int
    _public_numbers: EllipticCurvePublicNumbers

    def __new__(cls, private_value: int, public_numbers: Any) -> Any:
        _check_type("private_value", private_value, int)
        _check_type("public_numbers", public_numbers, EllipticCurvePublicNumbers)
        if not is_binary(public_numbers.curve):
            return _original.EllipticCurvePrivateNumbers(private_value, public_numbers)
        self = super().__new__(cls)
        self._private_value, self._public_numbers = private_value, public_numbers
        return self

    @property
    def private_value(self) -> int:
        return self._private_value

    @property
    def public_numbers(self) -> EllipticCurvePublicNumbers:
        return self._public_numbers

    def private_key(self, backend: object = None) -> ec.EllipticCurvePrivateKey:
        """The key. Raises ValueError unless the public numbers are its own."""
        key = derive_private_key(self.private_value, self.public_numbers.curve)
        if key.public_key().public_numbers() != self.public_numbers:
            raise ValueError("Invalid EC key: the public numbers are not the private value's")
        return key

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, EllipticCurvePrivateNumbers):
            return NotImplemented
        same_public = self.public_numbers == other.public_numbers
        return same_public and self.private_value == other.private_value

    def __hash__(self) -> int:
        return hash(self.public_numbers)

    def __reduce__(self) -> str:
        raise TypeError("private numbers cannot be pickled")


def generate_private_key(
    curve: ec.EllipticCurve, backend: object = None
) -> ec.EllipticCurvePrivateKey:
    """A new key on any curve."""
    if not is_binary(curve):
        return _original.generate_private_key(curve)
    return PrivateKey(_native.SecretKey.generate(curve.name))


def derive_private_key(
    private_value: int, curve: ec.EllipticCurve, backend: object = None
) -> ec.EllipticCurvePrivateKey:
    """The key with this scalar, on any curve."""
    if not is_binary(curve):
        return _original.derive_private_key(private_value, curve)
    _check_type("private_value", private_value, int)
    return PrivateKey(_native.SecretKey.from_int(curve.name, private_value))
