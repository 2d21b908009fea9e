"""What the binding would take from Python 3.11, on the older versions that it also runs on."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

__all__ = ["KEYWORDS_ONLY", "Self", "TypeAlias", "dataclass_transform"]

# Type checkers carry typing_extensions with them, so users need not install it.
if TYPE_CHECKING:
    from typing_extensions import Self, TypeAlias, dataclass_transform
elif sys.version_info >= (3, 11):
    from typing import Self, TypeAlias, dataclass_transform
else:
    Self = TypeAlias = Any

    def dataclass_transform(**_: bool) -> Any:
        return lambda cls: cls


# For @dataclass(**KEYWORDS_ONLY).
KEYWORDS_ONLY: dict[str, Any] = {"kw_only": True} if sys.version_info >= (3, 10) else {}
