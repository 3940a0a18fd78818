"""Which addresses a message may go to. It imports no Django, so that the process that runs Apprise can use it."""

import socket
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

# IPv6 addresses whose last 32 bits are the IPv4 address that they lead to.
WRAPPERS = [ip_network(prefix) for prefix in ("::ffff:0:0/96", "64:ff9b::/96")]
GLOBAL_IPV6 = ip_network("2000::/3")


class Undeliverable(Exception):
    """The sentence is for the delivery log. A receiver may ask for a pause, or say that it is gone for good."""

    def __init__(self, sentence: str, *, pause_seconds: float = 0, gone: bool = False) -> None:
        super().__init__(sentence)
        self.pause_seconds, self.gone = pause_seconds, gone


class PrivateAddress(Undeliverable):
    def __init__(self, host: str) -> None:
        super().__init__(f"{host} is a private address. To allow it, list it in MIEN_WEBHOOK_ALLOWED_HOSTS.")


def unwrapped(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text.partition("%")[0])
    return IPv4Address(address.packed[-4:]) if any(address in prefix for prefix in WRAPPERS) else address


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        return address in GLOBAL_IPV6 and address.is_global and not (address.sixtofour or address.teredo)
    return address.is_global and not address.is_multicast


def entry_allows(entry: str, host: str, address: IPv4Address | IPv6Address, port: int) -> bool:
    """An entry is an address or a network, or else a host with an optional scheme and port."""
    try:
        return address in ip_network(entry, strict=False)
    except ValueError:
        pass
    try:
        listed = urlsplit(entry if "//" in entry else f"//{entry}")
        same_host = (listed.hostname or "").rstrip(".") in (host.lower().rstrip("."), str(address))
        return same_host and listed.port in (None, port)
    except ValueError:
        return False


def is_allowed(host: str, address: str, port: int, allowed: Iterable[str]) -> bool:
    """Whether `address`, which `host` resolved to, may be connected to."""
    real = unwrapped(address)
    return is_public(real) or any(entry_allows(entry, host, real, port) for entry in allowed)


def addresses_of(host: str, port: int, allowed: Sequence[str]) -> list[str]:
    """The caller connects to one of these, and never to the name, which may mean something else a moment later."""
    found = [str(info[4][0]) for info in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if usable := [address for address in found if is_allowed(host, address, port, allowed)]:
        return usable
    raise PrivateAddress(host)
