import layers
import pytest


@pytest.mark.parametrize(
    "source, line, allowed",
    [
        ("lib/codec/a.c", '#include "base/x.h"', True),
        ("lib/base/a.c", '#include "codec/x.h"', False),
        ("lib/base/a.c", '#include "../codec/x.h"', False),
        ("lib/operand/a.c", '#include "base/x.h"', False),
        ("cli/a.c", "#include <base/x.h>", False),
        ("lib/kube/a.c", "#include <curl/curl.h>", True),
        ("lib/reader/a.c", "#include <curl/curl.h>", False),
        ("include/occonfig/a.h", "#include <json-c/json.h>", False),
    ],
)
def test_the_layer_check(tmp_path, source, line, allowed):
    for name, content in {"lib/base/x.h": "", "lib/codec/x.h": "", source: line}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert len(list(layers.violations(tmp_path))) == (0 if allowed else 1)
