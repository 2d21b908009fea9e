import layers
import pytest


@pytest.mark.parametrize(
    "source, line, allowed",
    [
        ("lib/codec/a.c", '#include "base/x.h"', True),
        ("lib/base/a.c", '#include "codec/x.h"', False),
        ("lib/base/a.c", '#include "../codec/x.h"', False),
        ("lib/reader/store/a.c", '#include "reader/base/x.h"', True),
        ("lib/reader/base/a.c", '#include "reader/store/x.h"', False),
        ("lib/codec/unlisted/a.c", '#include "codec/x.h"', True),
        ("lib/unlisted/a.c", '#include "base/x.h"', False),
        ("cli/a.c", "#include <base/x.h>", False),
        ("lib/kube/a.c", "#include <curl/curl.h>", True),
        ("lib/reader/a.c", "#include <curl/curl.h>", False),
        ("include/occonfig/a.h", "#include <json-c/json.h>", False),
    ],
)
def test_the_layer_check(tmp_path, source, line, allowed):
    folders = ["base", "codec", "reader/base", "reader/store", "kube"]
    files = {f"lib/{folder}/x.h": "" for folder in folders}
    files["lib/meson.build"] = "".join(f"subdir('{folder}')\n" for folder in folders)
    for name, content in {**files, source: line}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert len(list(layers.violations(tmp_path))) == (0 if allowed else 1)
