"""Collected in place of the other tests when the libraries are built with AddressSanitizer."""

import os
import subprocess
import sys
from pathlib import Path


def test_the_binding_under_the_sanitizers():
    runtime = subprocess.check_output(["cc", "-print-file-name=libasan.so"], text=True).strip()
    # The interpreter itself leaks; test_python_memory.py looks for the binding's leaks.
    environment = {
        "LD_PRELOAD": runtime,
        "ASAN_OPTIONS": "detect_leaks=0",
        "PYTHONMALLOC": "malloc",
    }
    selection = ["-m", "not toolchain", "-k", "not live", "--capture=sys", Path(__file__).parent]
    subprocess.run(
        [sys.executable, "-m", "pytest", *selection], env=os.environ | environment, check=True
    )
