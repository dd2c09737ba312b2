"""The names and addresses by which this computer is reached."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address

import ifaddr

# It announces the first of these that no other computer on the network has.
LOCAL_NAMES = ("carromcam.local", *(f"carromcam-{number}.local" for number in range(2, 33)))
_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".fritz.box")
_NOT_WIFI = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "vmware", "virtual", "hyper-v", "tun", "utun", "wg")


def own_addresses() -> list[str]:
    """This computer's addresses on its networks, found without any traffic. The likeliest for a phone is first."""
    found = [
        (any(word in adapter.nice_name.lower() for word in _NOT_WIFI), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return [address for *_, address in sorted(found)]


def lan_address() -> str:
    """The address that a phone is likeliest to reach. With no network, the host's name."""
    return next(iter(own_addresses()), socket.gethostname())


def pairing_link(lan_port: int, code: str | None = None, page: str = "control", *, label: str = "") -> str:
    """The address for a phone to open. A secret goes in the fragment, which a browser never sends on."""
    return f"http://{lan_address()}:{lan_port}/{page}" + (f"#code={code}" if code else label and f"#label={label}")


def is_loopback(address: str | None) -> bool:
    parsed = _parsed(address or "")
    return parsed is not None and parsed.is_loopback


def is_our_host(host: str, *, lan: bool) -> bool:
    """Whether this computer answers to the name.

    Any other is a web site that has pointed itself at this computer, to read it through a visitor's browser.
    """
    name = (host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]).lower().removesuffix(".")
    if name == "localhost" or is_loopback(name):
        return True
    own = socket.gethostname().lower().partition(".")[0]
    return lan and (_parsed(name) is not None or name in [*LOCAL_NAMES, *(own + it for it in _HOME_DOMAINS)])


def _parsed(address: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(address)
    except ValueError:
        return None
