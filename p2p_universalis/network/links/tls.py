"""TLS 1.3 under a throwaway certificate.

Python's `ssl` loads keys only from files and cannot take a client certificate that no authority
vouches for. So no seat key enters TLS: both seats sign the certificate that the link really uses
(see `handshake.py`), and neither its dates nor its issuer matter.
"""

import datetime
import os
import ssl
from functools import cache
from typing import NamedTuple

from p2p_universalis import system


class Server(NamedTuple):
    context: ssl.SSLContext
    certificate: bytes  # DER


@cache
def client() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE  # TLS still proves that the server holds its key.
    return context


def new_server() -> Server:
    from cryptography import x509  # Costs 30 ms, so not at start-up.
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "universalis")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(datetime.datetime(2000, 1, 1))
        .not_valid_after(datetime.datetime(9999, 12, 31))
        .sign(key, hashes.SHA256())
    )
    password = os.urandom(32).hex().encode()
    pem = certificate.public_bytes(serialization.Encoding.PEM) + key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(password),
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0
    with system.scratch_file() as path:
        path.write_bytes(pem)
        context.load_cert_chain(path, password=password)
    return Server(context, certificate.public_bytes(serialization.Encoding.DER))
