"""Zigbee Smart Energy: implicit certificates and certificate-based key establishment."""

from ._native import Agreement, Device
from ._native import ZigbeeCertificate as Certificate

__all__ = ["Agreement", "Certificate", "Device"]
