"""OpenShift's config.openshift.io API group as typed objects.

>>> infra = occonfig.load("infrastructure.yaml", v1.Infrastructure)
>>> infra.status.platform_status.openstack.api_server_internal_ips
['192.0.2.5', '2001:db8::5']
"""

import importlib
from typing import TYPE_CHECKING

from . import _native
from ._errors import (
    ABIError,
    AbsentError,
    ArgumentError,
    BlockedError,
    CanceledError,
    ClosedError,
    ConfigError,
    ConflictError,
    ConnectError,
    Error,
    ExistsError,
    FieldTypeError,
    FileError,
    ForbiddenError,
    InvalidError,
    KindError,
    LimitError,
    MismatchError,
    NotFoundError,
    NotServedError,
    OutOfMemoryError,
    ParseError,
    ServerError,
    TimedOutError,
    TLSError,
    UnauthorizedError,
    UnsupportedError,
)
from ._native import CORE_GROUP as CORE_GROUP
from ._objects import (
    Format,
    Mismatch,
    Object,
    ObjectLike,
    ObjectList,
    load,
    load_all,
    parse,
    parse_all,
)
from ._struct import Struct

# fmt: off
__all__ = [
    "ABIError", "AbsentError", "Access", "ArchiveSummary", "ArgumentError", "AsyncReader",
    "BlockedError", "Cache", "Call", "CanceledError", "Cause", "Change", "ClosedError", "Column",
    "Comparison", "ComparisonDifference", "Condition", "ConfigError", "ConflictError",
    "ConnectError", "Difference", "Drift", "Error", "ExistsError", "FakeCluster", "Fault",
    "Features", "FieldInfo", "FieldTypeError", "FileError", "ForbiddenError", "Format",
    "InvalidError", "Kind", "KindError", "LimitError", "Lookups", "Loop", "Manifest", "Manifests",
    "MirrorCandidate", "MirrorEntry", "Mirrors", "Mismatch", "MismatchError", "MissingRole", "Need",
    "Needs", "NotFoundError", "NotServedError", "Object", "ObjectLike", "ObjectList",
    "OperandManifest", "OperandPlan", "OperandProgress", "OperandResource", "OperandStatus",
    "OperandStep", "OperatorSummary", "OutOfMemoryError", "OwnedAPI", "OwnedAPIs", "ParseError",
    "Platform", "Policy", "Problem", "ProxySettings", "Reader", "Rendering", "ReportOptions",
    "Resource", "Right", "Risk", "Schema", "Server", "ServerError", "Status", "Struct", "TLSError",
    "TLSSettings", "Target", "TimedOutError", "Topology", "UnauthorizedError", "UnsupportedError",
    "UpdateTarget", "Updates", "Upgrade", "VIPs", "Verdict", "Watch", "Work", "add_finalizer",
    "add_owner", "all_kinds", "apply_operand", "belongs_to_node", "capabilities", "check_upgrade",
    "compare", "compare_versions", "compute_proxy_settings", "condition_is", "connect",
    "diff_conditions", "drift", "evict", "explain", "fallback_used", "feature_gates",
    "feature_sets", "fetch", "find_kind", "find_manifests", "fold_status", "get_condition",
    "has_finalizer", "has_owner", "ip_families", "is_deleting", "load", "load_all", "mirrors",
    "offered_updates", "open_archive", "operand_status", "owned_apis", "parse", "parse_all",
    "parse_duration", "parse_quantity", "parse_time", "plan_operand", "plan_operand_uninstall",
    "platform", "preflight", "profiles", "proxy_settings", "read_cloud_config",
    "read_feature_gates", "read_mirrors", "read_secret", "read_status", "read_trusted_ca",
    "releases", "remove_condition", "remove_finalizer", "remove_owner", "render", "report_operator",
    "request_upgrade", "review", "roles", "roll_up_conditions", "set_condition", "status", "table",
    "tls_settings", "topology", "update_path", "updates", "validate", "vips",
]
# fmt: on

__version__ = _native.string(_native.lib.occonfig_version()) or ""  # of the C library

if TYPE_CHECKING:
    from . import core_v1 as core_v1
    from . import meta_v1 as meta_v1
    from . import v1 as v1
    from . import v1alpha1 as v1alpha1
    from . import v1alpha2 as v1alpha2
    from ._aio import AsyncReader
    from ._compare import Comparison, ComparisonDifference, compare
    from ._conditions import (
        Condition,
        ReportOptions,
        condition_is,
        diff_conditions,
        get_condition,
        remove_condition,
        report_operator,
        roll_up_conditions,
        set_condition,
    )
    from ._fake import Call, FakeCluster
    from ._helpers import (
        Features,
        Platform,
        ProxySettings,
        TLSSettings,
        Topology,
        VIPs,
        capabilities,
        compute_proxy_settings,
        feature_gates,
        ip_families,
        platform,
        proxy_settings,
        read_feature_gates,
        tls_settings,
        topology,
        vips,
    )
    from ._install import Difference, Drift, Lookups, Rendering, drift, fallback_used, render
    from ._kinds import (
        Column,
        FieldInfo,
        Kind,
        all_kinds,
        explain,
        feature_sets,
        find_kind,
        profiles,
        releases,
        table,
    )
    from ._lifecycle import (
        OperatorSummary,
        OwnedAPI,
        OwnedAPIs,
        Problem,
        Risk,
        Status,
        Updates,
        UpdateTarget,
        Upgrade,
        check_upgrade,
        fold_status,
        offered_updates,
        owned_apis,
        read_status,
        request_upgrade,
        status,
        update_path,
        updates,
    )
    from ._loop import Cache, Loop
    from ._manifests import Manifest, Manifests, find_manifests
    from ._metadata import (
        add_finalizer,
        add_owner,
        belongs_to_node,
        evict,
        has_finalizer,
        has_owner,
        is_deleting,
        remove_finalizer,
        remove_owner,
    )
    from ._mirrors import MirrorCandidate, MirrorEntry, Mirrors, mirrors, read_mirrors
    from ._needs import Needs
    from ._operand import (
        OperandManifest,
        OperandPlan,
        OperandProgress,
        OperandResource,
        OperandStatus,
        OperandStep,
        apply_operand,
        operand_status,
        plan_operand,
        plan_operand_uninstall,
    )
    from ._rbac import Access, MissingRole, Need, Policy, Right, preflight, review, roles
    from ._reader import (
        ArchiveSummary,
        Fault,
        Reader,
        Resource,
        Target,
        connect,
        fetch,
        open_archive,
    )
    from ._references import read_cloud_config, read_secret, read_trusted_ca
    from ._scalars import compare_versions, parse_duration, parse_quantity, parse_time
    from ._server import Server
    from ._validation import Cause, Schema, Verdict, validate
    from ._watch import Change, Watch
    from ._work import Work
else:
    # Parsing needs only what is imported above. The rest, and the types, wait for their first use.
    _LATER = """
        kinds scalars watch reader validation rbac fake helpers conditions lifecycle install operand
        server mirrors metadata needs work references aio loop manifests compare
    """

    def __getattr__(name):
        for module in _LATER.split() if name in __all__ else []:
            if found := vars(importlib.import_module(f"{__name__}._{module}")).get(name):
                return globals().setdefault(name, found)
        try:
            return importlib.import_module(f"{__name__}.{name}")
        except ModuleNotFoundError:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}") from None

    def __dir__():
        return sorted({*globals(), *__all__})
