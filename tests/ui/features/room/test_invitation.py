import socket
from types import SimpleNamespace

import psutil

from otviz.ui.features.room.invitation import list_host_addresses


def test_list_host_addresses_puts_private_network_first_without_opening_socket(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "169.254.7.7",
        "eth1": "10.0.0.9",
        "wlan0": "192.168.1.20",
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in adapters.items()}
    addresses["wlan0"].append(SimpleNamespace(family=socket.AF_INET6, address="fe80::1"))
    states = {name: SimpleNamespace(isup=name != "eth1") for name in adapters}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(socket, "socket", None)
    assert list_host_addresses() == ["192.168.1.20", "169.254.7.7", "172.17.0.1"]
