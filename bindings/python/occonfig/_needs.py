"""The rights that the library's calls need, as <occonfig/needs.h> has them."""

from __future__ import annotations

from ._rbac import Need

MANAGED = "openshift-config-managed"


class Needs:
    """What the library's calls need, as lists to add up. A namespace of None is every one."""

    @staticmethod
    def operator_report(name: str) -> list[Need]:
        return [
            Need("get,create", "clusteroperators", name),
            Need("update", "clusteroperators", name, subresource="status"),
        ]

    @staticmethod
    def events(namespace: str | None) -> list[Need]:
        """Events about objects with no namespace go to "default"."""
        return [Need("create,patch", "events", group="", namespace=namespace)]

    @staticmethod
    def eviction(namespace: str | None) -> list[Need]:
        return [Need("create", "pods", subresource="eviction", group="", namespace=namespace)]

    @staticmethod
    def token(namespace: str, name: str) -> list[Need]:
        need = Need(
            "create", "serviceaccounts", name, subresource="token", group="", namespace=namespace
        )
        return [need]

    @staticmethod
    def trusted_ca(verbs: str = "get") -> list[Need]:
        """Here and below, "get,watch" lets a loop follow the object at once."""
        return Needs.config_map(MANAGED, "trusted-ca-bundle", verbs)

    @staticmethod
    def cloud_config(verbs: str = "get") -> list[Need]:
        return Needs.config_map(MANAGED, "kube-cloud-config", verbs)

    @staticmethod
    def config_map(namespace: str, name: str, verbs: str = "get") -> list[Need]:
        return [Need(verbs, "configmaps", name, group="", namespace=namespace)]

    @staticmethod
    def secret(namespace: str, name: str, verbs: str = "get") -> list[Need]:
        return [Need(verbs, "secrets", name, group="", namespace=namespace)]

    @staticmethod
    def feature_gates() -> list[Need]:
        return [Need("get", "featuregates", "cluster"), Need("get", "clusterversions", "version")]

    @staticmethod
    def mirrors() -> list[Need]:
        return [
            Need("list", "imagedigestmirrorsets"),
            Need("list", "imagetagmirrorsets"),
            Need("list", "imagecontentsourcepolicies", group="operator.openshift.io"),
            Need("get", "images", "cluster"),
            Need("get", "clusterversions", "version"),
        ]
