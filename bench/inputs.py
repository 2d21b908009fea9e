"""The benchmark's objects, shaped and sized like those of a running cluster."""

from __future__ import annotations

import random
from typing import Any

Object = dict[str, Any]

API_VERSION = "config.openshift.io/v1"
PROSE = (
    "cluster node update operator pods degraded available rollout network storage route after "
    "the of is may with fail during restart configuration release workloads clusters and to"
)


class Maker:
    """`scale` multiplies the operators, the long history and the labels."""

    def __init__(self, scale: int = 1) -> None:
        self.rng, self.scale = random.Random(1), scale

    def hex(self, digits: int) -> str:
        return f"{self.rng.getrandbits(4 * digits):0{digits}x}"

    def uid(self) -> str:
        return "-".join(map(self.hex, (8, 4, 4, 4, 12)))

    def words(self, count: int, separator: str = " ") -> str:
        return separator.join(self.rng.choices(PROSE.split(), k=count))

    def time(self) -> str:
        return f"2025-03-{self.rng.randint(10, 28)}T{self.rng.randint(10, 23)}:15:42Z"

    def managed(self, manager: str, **fields: list[str]) -> Object:
        owned: Object = {
            f"f:{part}": {f"f:{name}": {} for name in names} for part, names in fields.items()
        }
        return {
            "apiVersion": API_VERSION,
            "fieldsType": "FieldsV1",
            "fieldsV1": owned,
            "manager": manager,
            "operation": "Update",
            "time": self.time(),
        }

    def head(self, kind: str, name: str, **metadata: Any) -> Object:
        metadata |= {
            "creationTimestamp": self.time(),
            "generation": 1,
            "name": name,
            "resourceVersion": str(self.rng.randrange(10**6)),
            "uid": self.uid(),
        }
        return {"apiVersion": API_VERSION, "kind": kind, "metadata": dict(sorted(metadata.items()))}

    def condition(self, kind: str, status: str, message: str) -> Object:
        return {
            "lastTransitionTime": self.time(),
            "message": message,
            "reason": "AsExpected",
            "status": status,
            "type": kind,
        }

    def infrastructure(self) -> Object:
        lists = {
            "apiServerInternalIPs": ["192.0.2.5", "2001:db8::5"],
            "ingressIPs": ["192.0.2.7", "2001:db8::7"],
            "machineNetworks": ["192.0.2.0/24", "2001:db8::/64"],
        }
        status = {
            "apiServerInternalURI": "https://api-int.bench.example.com:6443",
            "apiServerURL": "https://api.bench.example.com:6443",
            "controlPlaneTopology": "HighlyAvailable",
            "cpuPartitioning": "None",
            "etcdDiscoveryDomain": "",
            "infrastructureName": "bench-x7k2p",
            "infrastructureTopology": "HighlyAvailable",
            "platform": "OpenStack",
            "platformStatus": {
                "openstack": {
                    "apiServerInternalIP": "192.0.2.5",
                    "ingressIP": "192.0.2.7",
                    "loadBalancer": {"type": "OpenShiftManagedDefault"},
                    **lists,
                },
                "type": "OpenStack",
            },
        }
        managers = [self.managed("cluster-bootstrap", status=list(status))]
        return self.head("Infrastructure", "cluster", managedFields=managers) | {
            "spec": {
                "cloudConfig": {"key": "config", "name": "cloud-provider-config"},
                "platformSpec": {"openstack": lists, "type": "OpenStack"},
            },
            "status": status,
        }

    def operator(self, name: str) -> Object:
        states = {
            "Available": "True",
            "Degraded": "False",
            "Progressing": "False",
            "Upgradeable": "True",
        }
        status = {
            "conditions": [self.condition(*state, self.words(9)) for state in states.items()],
            "extension": None,
            "relatedObjects": [
                {
                    "group": self.rng.choice(
                        ["", "", "operator.openshift.io", "rbac.authorization.k8s.io"]
                    ),
                    "name": f"openshift-{self.words(2, '-')}",
                    "resource": self.rng.choice(["namespaces", "clusterroles", "configmaps"]),
                }
                for _ in range(self.rng.randint(10, 38))
            ],
            "versions": [{"name": "operator", "version": "4.18.9"}],
        }
        owner = {
            "apiVersion": API_VERSION,
            "kind": "ClusterVersion",
            "name": "version",
            "uid": self.uid(),
        }
        profiles = ["self-managed-high-availability", "single-node-developer"]
        return self.head(
            "ClusterOperator",
            name,
            annotations={f"include.release.openshift.io/{profile}": "true" for profile in profiles},
            managedFields=[
                self.managed(
                    "cluster-version-operator", metadata=["annotations", "ownerReferences"]
                ),
                self.managed(f"{name}-operator", status=list(status)),
            ],
            ownerReferences=[owner],
        ) | {"spec": {}, "status": status}

    def operators(self) -> Object:
        return {
            "apiVersion": API_VERSION,
            "items": [self.operator(f"{self.words(1)}-{i}") for i in range(34 * self.scale)],
            "kind": "ClusterOperatorList",
            "metadata": {"resourceVersion": "1000000"},
        }

    def release(self, patch: int) -> Object:
        return {
            "channels": [
                f"{speed}-4.{minor}"
                for speed in ("candidate", "fast", "stable")
                for minor in (18, 19)
            ],
            "image": f"registry.example.com/ocp/release@sha256:{self.hex(64)}",
            "url": f"https://errata.example.com/2025/{1000 + patch}",
            "version": f"4.18.{patch}",
        }

    def conditional_update(self, patch: int) -> Object:
        query = 'group(infrastructure_provider{type="OpenStack"})\nor\n0 * group(cluster_version)\n'
        risks = [
            {
                "matchingRules": [{"promql": {"promql": query}, "type": "PromQL"}],
                "message": self.words(28),
                "name": f"Risk{self.hex(6)}",
                "url": f"https://bugs.example.com/{self.hex(6)}",
            }
            for _ in range(self.rng.randint(2, 5))
        ]
        summary = "\n\n".join(f"{risk['message']} {risk['url']}" for risk in risks)
        return {
            "conditions": [self.condition("Recommended", "False", summary)],
            "release": self.release(patch),
            "risks": risks,
        }

    def history_entry(self, release: Object) -> Object:
        return {
            "completionTime": self.time(),
            "image": release["image"],
            "startedTime": self.time(),
            "state": "Completed",
            "verified": False,
            "version": release["version"],
        }

    def version(self, updates: int = 62) -> Object:
        current = self.release(9)
        return self.head("ClusterVersion", "version") | {
            "spec": {"channel": "stable-4.18", "clusterID": self.uid()},
            "status": {
                "availableUpdates": [self.release(patch) for patch in range(10, 22)],
                "conditionalUpdates": [self.conditional_update(22 + i) for i in range(updates)],
                "conditions": [self.condition("Available", "True", self.words(4))],
                "desired": current,
                "history": [self.history_entry(current)],
                "observedGeneration": 1,
                "versionHash": self.hex(12),
            },
        }

    def long_history(self) -> Object:
        """A ClusterVersion that grows by its history, as the schema bounds its other lists."""
        version = self.version(updates=0)
        releases = map(self.release, range(500 * self.scale))
        version["status"]["history"] = [self.history_entry(release) for release in releases]
        return version

    def labelled(self) -> Object:
        """An Infrastructure with a thousand keys in one map for each step of the scale."""
        labelled = self.infrastructure()
        labelled["metadata"]["labels"] = {f"k{self.hex(12)}": "v" for _ in range(1000 * self.scale)}
        return labelled


def standard() -> dict[str, Object]:
    maker = Maker()
    return {
        "Infrastructure": maker.infrastructure(),
        "ClusterOperators": maker.operators(),
        "ClusterVersion": maker.version(),
    }
