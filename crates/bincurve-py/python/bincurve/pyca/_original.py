"""What `install` replaces in `cryptography`, as it was. The replacements call these."""

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import pkcs12

load_der_private_key = serialization.load_der_private_key
load_der_public_key = serialization.load_der_public_key
load_pem_private_key = serialization.load_pem_private_key
load_pem_public_key = serialization.load_pem_public_key
load_key_and_certificates = pkcs12.load_key_and_certificates

EllipticCurvePrivateNumbers = ec.EllipticCurvePrivateNumbers
EllipticCurvePublicNumbers = ec.EllipticCurvePublicNumbers
derive_private_key = ec.derive_private_key
from_encoded_point = ec.EllipticCurvePublicKey.from_encoded_point
generate_private_key = ec.generate_private_key
get_curve_for_oid = ec.get_curve_for_oid

certificate_public_key = x509.Certificate.public_key
verify_directly_issued_by = x509.Certificate.verify_directly_issued_by
