"""A file gives the same result however it was saved, or a message that names the cause."""

import json
import re

import pytest
import yaml
from limits_support import every_command


def redumped(text, **style):
    return yaml.safe_dump_all(yaml.safe_load_all(text), **{"sort_keys": False, **style})


def as_json(text):
    return "\n".join(json.dumps(value, indent="\t") for value in yaml.safe_load_all(text))


def commented(text):
    lines = redumped(text, width=1000).splitlines()
    return "# Café\n" + "".join(f"{line}  # note \n  \n" for line in lines)


def in_flow_style(text):
    """With nothing after --- on its line, which kubectl cannot read and validate warns of."""
    return redumped(text, default_flow_style=True).replace("--- ", "---\n")


FORMS = {
    "CR LF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "empty documents": lambda text: f"---\n# Source: a\n---\n{text}\n...\n---\n".encode(),
    "comments": lambda text: commented(text).encode(),
    "sorted keys": lambda text: redumped(text, sort_keys=True, indent=4).encode(),
    "all quoted": lambda text: redumped(text, default_style='"', width=20).encode(),
    "flow style": lambda text: in_flow_style(text).encode(),
    "JSON": lambda text: as_json(text).encode(),
}

SLIPS = {
    "indented with a tab": lambda text: redumped(text).replace("\n  ", "\n\t"),
    "no-break space": lambda text: redumped(text).replace("\n  ", "\n\xa0\xa0"),
    "template": lambda text: redumped(text) + "name: {{ .Values.name }}\n",
    "table from `oc get`": lambda _: "NAME      AGE\ncluster   4d\n",
    "Markdown": lambda text: f"```yaml\n{text}```\n",
    "prompt": lambda text: f"$ oc get -o yaml\n{text}",
    "JSON has no comments": lambda text: as_json(text).replace("{", "{ /* note */", 1),
    "merge conflict": lambda text: f"<<<<<<< HEAD\n{text}=======\n>>>>>>> other\n",
    "not valid UTF-8": lambda text: f"# Caf\udce9\n{text}",
}


def without_positions(value):
    if isinstance(value, dict):
        return {k: without_positions(v) for k, v in value.items() if k not in ("line", "column")}
    return sorted(map(without_positions, value), key=str) if isinstance(value, list) else value


@every_command
def test_every_form_gives_the_same_result(occonfig, command, mock, tmp_path):
    path, text = tmp_path / "my input.yaml", command.text(mock)

    def result(data):
        path.write_bytes(data)
        run = occonfig(*command.arguments(path, mock), "-o", "json", status=command.status)
        values = json.loads(json.dumps(run.json_stream(), sort_keys=True))
        # Only the causes of a verdict follow the order of the input.
        return without_positions(values) if "validate" in command.line else values

    expected = result(text.encode())
    assert expected
    for name, save in FORMS.items():
        assert result(save(text)) == expected, name


@every_command
def test_every_slip_is_named(occonfig, command, mock, tmp_path):
    path = tmp_path / "input.yaml"
    for cause, spoil in SLIPS.items():
        path.write_bytes(spoil(command.text(mock)).encode(errors="surrogateescape"))
        message = occonfig(*command.arguments(path, mock), status=2).stderr
        assert cause in message and "input.yaml:" in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('// note\n{"a": 1}', "1:1: .* no comments"),
        ('{"a": 1 // note\n}', "1:9: JSON has no comments"),
        ("a: 1\n“b”: 1", "2:1: .* curly quotes"),
        ("{“a”: 1}", "1:2: expected a key in double quotes"),
        ("a: 1\rb:\r\tc: 1", "3:1: .* tab"),
        ("\x1b[32ma\x1b[0m: 1", "colour codes"),
        ('Warning: a is deprecated\n{"a": 1}', "remove the warning"),
        ("<!DOCTYPE html>\n<html>", "web page"),
    ],
)
def test_rarer_slips(occonfig, text, cause):
    assert re.search(cause, occonfig("convert", "-", stdin=text, status=2).stderr)


def test_what_only_looks_like_a_slip_is_read_and_written(occonfig):
    value = {"\xa0a": "// b", "“c”": ["/* d */", "\xa0"]}
    written = occonfig("convert", "-", "-o", "yaml", stdin=json.dumps(value)).stdout
    assert occonfig("convert", "-", "-o", "json", stdin=written).json() == value


def test_an_empty_export_is_not_an_empty_cluster(occonfig, tmp_path):
    (tmp_path / "export.yaml").touch()
    assert "is empty" in occonfig("get", "co", "-f", tmp_path / "export.yaml", status=2).stderr
