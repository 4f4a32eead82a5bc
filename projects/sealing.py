"""Encryption for the few secrets that must be read back, under a key derived from Django's secret key."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet
from django.utils.crypto import salted_hmac


def _cipher(purpose: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("labmap.sealing", purpose, algorithm="sha256").digest()))


def seal(text: str, *, purpose: str) -> str:
    return _cipher(purpose).encrypt(text.encode()).decode()


def unseal(sealed: str, *, purpose: str) -> str:
    """Raises cryptography's InvalidToken if the secret key has changed since."""
    return _cipher(purpose).decrypt(sealed).decode()
