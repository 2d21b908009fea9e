# assemble.py writes the module from the C headers when the package is built.
from typing import Any

ffi: Any
