"""The HTTPS certificate: the home's own if it has one, or else one made here."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

import trustme
from cryptography import x509
from django.conf import settings

LIFETIME = timedelta(days=820)  # iPads refuse more than 825.
RENEW_WITHIN = timedelta(days=30)


def authority_file() -> Path:
    """What tablets install to trust this server. Its key is thrown away, so it signs no more."""
    return settings.DATA_DIR / "tls" / f"{urlsplit(settings.SITE_URL).hostname}-authority.crt"


def certificate_files() -> tuple[Path, Path]:
    """The certificate and its key."""
    if own := os.environ.get("WARDLIGHT_TLS_CERTIFICATE"):
        return Path(own), Path(os.environ.get("WARDLIGHT_TLS_KEY") or own)
    host, now = urlsplit(settings.SITE_URL).hostname or "", datetime.now(UTC)
    both = authority_file().with_name(f"{host}.pem")
    if not both.exists() or _expiry(both) < now + RENEW_WITHIN:
        both.parent.mkdir(mode=0o700, exist_ok=True)
        authority = trustme.CA(organization_name="Wardlight", organization_unit_name=host)
        issued = authority.issue_cert(
            host,
            organization_name="Wardlight",
            not_before=now - timedelta(days=1),
            not_after=now + LIFETIME,
        )
        authority.cert_pem.write_to_path(authority_file())
        issued.private_key_and_cert_chain_pem.write_to_path(both)
    return both, both


def _expiry(path: Path) -> datetime:
    return x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc
