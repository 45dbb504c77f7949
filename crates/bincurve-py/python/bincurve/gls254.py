"""GLS254: a group of prime order with 126 bits of strength, for protocols that choose by speed.

>>> key = SecretKey.generate()
>>> key.public_key().verify(key.sign(b"message"), b"message")

No standard defines its formats: they are those of the Rust crate `crrl`, and little-endian.
"""

from ._native import GLS254_ORDER as ORDER
from ._native import Gls254Element as Element
from ._native import Gls254PublicKey as PublicKey
from ._native import Gls254Scalar as Scalar
from ._native import Gls254SecretKey as SecretKey
from ._native import gls254_derive_many as derive_many
from ._native import gls254_hash_many as hash_many
from ._native import gls254_msm as msm
from ._native import gls254_msm_vartime as msm_vartime
from ._native import gls254_mul_many as mul_many
from ._native import gls254_sign_many as sign_many
from ._native import gls254_sum_many as sum_many
from ._native import gls254_verify_many as verify_many

__all__ = [
    "ORDER",
    "Element",
    "PublicKey",
    "Scalar",
    "SecretKey",
    "derive_many",
    "hash_many",
    "msm",
    "msm_vartime",
    "mul_many",
    "sign_many",
    "sum_many",
    "verify_many",
]
