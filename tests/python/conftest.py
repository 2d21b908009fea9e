"""Makes `import occonfig` give the binding on the libraries of the build under test."""

import os
import runpy
import sys

from python_support import BUILD, NEEDS_PRELOAD, ROOT

# Libraries built with AddressSanitizer load only into an interpreter that started with it.
if NEEDS_PRELOAD:
    collect_ignore_glob = ["test_python_*.py"]
else:
    collect_ignore = ["test_preloaded_python.py"]
    assemble = runpy.run_path(str(ROOT / "bindings/python/assemble.py"))["assemble"]
    sys.path.insert(0, os.fspath(assemble(BUILD)))
