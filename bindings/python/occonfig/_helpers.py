"""What the objects mean to a controller.

Each helper raises KindError for an object of another kind, and FieldTypeError if a field that it
needs holds a wrong type.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from ._blocking import blocking
from ._native import lib, milliseconds, options, result, string, text_result, wrong_argument
from ._objects import ObjectLike
from ._reader import Reader
from ._struct import Struct, decoded, original


class Platform(Struct):
    type: str  # "OpenStack"; "None" is a platform too
    field: str  # where that was read
    region: str | None
    external_cloud_provider: bool


def platform(infrastructure: ObjectLike) -> Platform:
    return decoded(Platform, lib.occonfig_platform_of, infrastructure)


class VIPs(Struct):
    platform: str | None
    api: Sequence[str]  # the first is the primary
    ingress: Sequence[str]
    user_managed: bool  # the owner's load balancer holds the addresses
    address_pairs: Sequence[str]  # to allow on a machine's ports
    warnings: Sequence[str]


def vips(infrastructure: ObjectLike) -> VIPs:
    """The virtual IPs on any platform, from the plural fields or the older singular ones."""
    return decoded(VIPs, lib.occonfig_vips_of, infrastructure)


class ProxySettings(Struct):
    """The URLs may hold a password, so the repr leaves them out."""

    http_proxy: str | None
    https_proxy: str | None
    no_proxy: str | None
    environment: Sequence[str]  # "HTTP_PROXY=...", of those that are set

    @property
    def environ(self) -> dict[str, str]:
        """For os.environ.update(), or the `env` of a subprocess."""
        return dict(variable.split("=", 1) for variable in self.environment)

    def proxy_for(self, url: str) -> str | None:
        """The proxy that a request goes through by Go's rules, or None if it goes direct."""
        status = {
            "httpProxy": self.http_proxy,
            "httpsProxy": self.https_proxy,
            "noProxy": self.no_proxy,
        }
        kind = {"apiVersion": "config.openshift.io/v1", "kind": "Proxy"}
        settings = original(proxy_settings({**kind, "status": status}))
        return string(result(lib.occonfig_proxy_for, settings, url))

    def __repr__(self) -> str:
        return f"<ProxySettings: {', '.join(self.environ) or 'none'}>"


def proxy_settings(proxy: ObjectLike | None) -> ProxySettings:
    """The settings in force, which are those of a Proxy's status."""
    return decoded(ProxySettings, lib.occonfig_proxy_of, proxy)


def compute_proxy_settings(
    proxy: ObjectLike,
    infrastructure: ObjectLike,
    network: ObjectLike,
    cluster_config: ObjectLike,
    *,
    hypershift: bool = False,
    proxy_internal_api: bool = False,
) -> ProxySettings:
    """What the network operator will make of a Proxy's spec.

    `cluster_config` is the ConfigMap kube-system/cluster-config-v1.
    """
    settings = options("proxy", hypershift=hypershift, proxy_internal_api=proxy_internal_api)
    objects = proxy, infrastructure, network, cluster_config
    return decoded(ProxySettings, lib.occonfig_proxy_compute, *objects, settings)


class TLSSettings(Struct):
    profile: str
    min_version: str  # "VersionTLS12"
    min_protocol: int  # for ssl.TLSVersion()
    ciphers: Sequence[str]  # by OpenSSL's names
    iana_ciphers: Sequence[str]
    cipher_list: str  # up to TLS 1.2, for SSLContext.set_ciphers(); or ""
    cipher_suites: str  # TLS 1.3
    groups: Sequence[str]  # those of all_groups that OpenSSL 3.0 knows
    strict: bool  # spec.tlsAdherence binds every component
    all_groups: Sequence[str]  # for key exchange; none leaves them to you


def tls_settings(
    api_server: ObjectLike | None, *, release: str | None = None, only_if_strict: bool = False
) -> TLSSettings:
    """The profile of an APIServer, which is Intermediate if it has none."""
    settings = options("tls", release=release, only_if_strict=only_if_strict)
    return decoded(TLSSettings, lib.occonfig_tls_of, api_server, settings)


class Topology(Struct):
    control_plane: str
    infrastructure: str
    lease_ms: int  # these three are for leader election
    renew_ms: int
    retry_ms: int
    replicas: int  # for a Deployment that should survive a node


def topology(infrastructure: ObjectLike | None, ingress: ObjectLike | None = None) -> Topology:
    return decoded(Topology, lib.occonfig_topology_of, infrastructure, ingress)


def ip_families(network: ObjectLike) -> list[Literal["IPv4", "IPv6"]]:
    """The families of a Network's service networks, the primary first."""
    families: dict[int, list[Literal["IPv4", "IPv6"]]] = {
        lib.OCCONFIG_IP_V4: ["IPv4"],
        lib.OCCONFIG_IP_V6: ["IPv6"],
        lib.OCCONFIG_IP_V4_V6: ["IPv4", "IPv6"],
        lib.OCCONFIG_IP_V6_V4: ["IPv6", "IPv4"],
    }
    return families[result(lib.occonfig_ip_families_of, network)]


class Features(Struct):
    """Feature gates, or capabilities. A test can make its own: Features(enabled=["NewOLM"])."""

    version: str | None
    enabled: Sequence[str]
    disabled: Sequence[str]

    def get(self, name: str) -> bool | None:
        """Whether it is on, or None if the cluster does not know the name."""
        if not isinstance(name, str):
            raise wrong_argument("str", name)
        return True if name in self.enabled else False if name in self.disabled else None

    def format(self, names: Iterable[str] | None = None) -> str:
        """The value of an operand's --feature-gates: of `names`, or of all."""
        if isinstance(names, str):
            raise wrong_argument("a list", names)
        entry: dict[str, object] = {"version": "any"}
        entry["enabled"] = [{"name": name} for name in self.enabled]
        entry["disabled"] = [{"name": name} for name in self.disabled]
        kind = {"apiVersion": "config.openshift.io/v1", "kind": "FeatureGate"}
        gates = feature_gates({**kind, "status": {"featureGates": [entry]}}, "any")
        return text_result(lib.occonfig_features_format, original(gates), names)

    def _key(self) -> tuple[object, ...]:
        return self.version, frozenset(self.enabled), frozenset(self.disabled)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Features):
            return NotImplemented
        return self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


def feature_gates(feature_gate: ObjectLike, version: str) -> Features:
    """The gates that a FeatureGate's status lists for exactly that version."""
    return decoded(Features, lib.occonfig_feature_gates_of, feature_gate, version)


def read_feature_gates(
    reader: Reader, version: str | None = None, *, wait: float | None = None
) -> Features:
    """By default for the version that the cluster is heading to. They may take `wait` to appear."""
    function, wait_ms = lib.occonfig_feature_gates_read, milliseconds(wait or None)
    return blocking(
        Reader._unwrap(reader), lambda scope: decoded(Features, function, scope, version, wait_ms)
    )


def capabilities(cluster_version: ObjectLike) -> Features:
    return decoded(Features, lib.occonfig_capabilities_of, cluster_version)
