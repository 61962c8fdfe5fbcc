"""The URLs at which guests can join, and their QR code."""

import socket
from html import escape
from ipaddress import IPv4Address

import psutil
import segno

# Name prefixes of the network interfaces of containers, virtual machines and VPNs, which guests cannot reach.
_VIRTUAL_INTERFACE_PREFIXES = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "tun",
    "utun",
    "wg",
    "tailscale",
)


def list_host_addresses() -> list[str]:
    """Return this host's IPv4 addresses, the most likely reachable first. No packet is sent."""
    active_interfaces = {name for name, status in psutil.net_if_stats().items() if status.isup}
    candidates = [
        (name.lower().startswith(_VIRTUAL_INTERFACE_PREFIXES), IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in active_interfaces and entry.family == socket.AF_INET
    ]
    candidates.sort(key=lambda pair: (pair[0], pair[1].is_link_local, not pair[1].is_private))
    return list(dict.fromkeys(str(address) for _, address in candidates if not address.is_loopback))


def format_invitation(base_url: str, code: str, *, locked: bool) -> str:
    """Return the invitation as HTML. The QR code is black on white in both themes, for reliable scanning."""
    join_url = f"{base_url}/join/{code}"
    qr_code_url = segno.make(join_url, error="m", micro=False).svg_data_uri(
        border=3, light="white", omitsize=True
    )
    return (
        f'<div class="otviz-invitation"><img src="{escape(qr_code_url)}" alt="QR code to join the room">'
        f"{'<mark>Locked</mark>' if locked else ''}"
        f"<p>{escape(base_url.removeprefix('http://'))}/join/<wbr><b>{escape(code)}</b></p></div>"
    )
