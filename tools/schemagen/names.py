"""C names for upstream's Go names."""

from __future__ import annotations

import csv
import re
from dataclasses import dataclass, field
from pathlib import Path

from .facts import KindId

# Words that case alone would split wrongly or not at all.
WORDS = """
    AWS BareMetal CIDRs DNS GiB GitHub GitLab HTPasswd IBMCloud IPs IPv4 IPv6 KubeVirt NVMExpress
    OAuth2 OAuth OpenID OpenShift OpenStack oVirt PowerVS PromQL SecP256r1 SecP384r1 SigV4 VCenters
    VCenter VSphere
"""
WORD = re.compile("|".join([*WORDS.split(), r"[A-Z]+\d*(?![a-z])", r"[A-Z]?[a-z][a-z\d]*", r"\d+"]))

# Keywords of C and C++, macros that compilers or libc define, and the members that we add.
RESERVED = """
    alignas alignof and asm auto bool break case catch char class concept const constexpr continue
    default delete do double else enum errno explicit export extern false float for friend goto if
    inline int linux long mutable namespace new not object operator or private protected public raw
    register requires restrict return short signed sizeof static stderr stdin stdout struct switch
    template this throw true try typedef typeid typename typeof union unix unsigned using virtual
    void volatile while xor
"""


def snake(name: str) -> str:
    return "_".join(WORD.findall(name)).lower()


def member_name(name: str) -> str:
    text = snake(name[0].upper() + name[1:])
    return f"{text}_" if text in RESERVED.split() else text


def constant_name(value: str) -> str:
    return snake(value).upper() or "EMPTY"


@dataclass
class UpstreamNames:
    """Go's field and type name at each path, from a table with the columns
    version, kind, path, field name and type name."""

    rows: dict[tuple[KindId, str], tuple[str, str]] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> UpstreamNames:
        _, *rows = csv.reader(path.read_text().splitlines(), delimiter="\t")
        return cls({(KindId(row[0], row[1]), row[2]): (row[3], row[4]) for row in rows})

    def member(self, kind: KindId, path: str) -> str:
        go_name, _ = self.rows.get((kind, path), ("", ""))
        return member_name(go_name or path.rpartition(".")[2])

    def type(self, kind: KindId, path: str) -> str | None:
        """Go's core/v1.EnvVar is core_v1_env_var."""
        _, go_name = self.rows.get((kind, path), ("", ""))
        package, _, name = go_name.rpartition(".")
        return f"{package.replace('/', '_')}_{snake(name)}" if name else None


def path_type_name(kind: KindId, path: str) -> str:
    """For a type that upstream does not name."""
    return "_".join(filter(None, [kind.version, snake(kind.kind), snake(path)]))
