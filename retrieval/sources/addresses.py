"""Tells the public internet from this machine and the networks around it."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from retrieval.sources.transfer import TransferFailed

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Python counts some of these as global, depending on its version. The last is Azure's address for its own hosts.
_SPECIAL = [ip_network(block) for block in ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16/32")]


def public_addresses(host: str) -> list[str]:
    """All the addresses of a host, provided that every one is public."""
    try:
        records = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise TransferFailed("could not be found") from None
    addresses = list(dict.fromkeys(str(record[4][0]) for record in records))
    if not all(is_public(ip_address(address)) for address in addresses):
        raise TransferFailed("is not at a public address")
    return addresses


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        # These forms carry an IPv4 address, which is where the packets end up.
        carried = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        if carried:
            return is_public(carried)
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in block for block in _SPECIAL)
