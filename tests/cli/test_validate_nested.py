"""`occonfig validate --nested` passes no patch and no branch of a template in silence."""

import json

import pytest

TYPE = "apiVersion: config.openshift.io/v1\nkind: Scheduler\n"
GOOD = TYPE + "metadata: {name: cluster}\nspec: {profile: NoScoring}\n"
BAD = GOOD.replace("NoScoring", "Fastest")
SCHEDULER = {"group": "config.openshift.io", "kind": "Scheduler"}
SET_PROFILE = "- {op: add, path: /spec/profile, value: NoScoring}\n"


@pytest.fixture
def patch_file(occonfig, tmp_path):
    """Checks a directory whose kustomization lists the text once for each target."""

    def check(text, *targets, status):
        entries = [{"path": "p.yaml"} | ({"target": t} if t else {}) for t in targets]
        (tmp_path / "kustomization.yaml").write_text("\n" * 20 + json.dumps({"patches": entries}))
        (tmp_path / "p.yaml").write_text(text)
        return occonfig("validate", "--nested", tmp_path, status=status)

    return check


@pytest.fixture
def check(occonfig):
    return lambda text, status: occonfig("validate", "--nested", "-", stdin=text, status=status)


# Patches


@pytest.mark.parametrize("target", [None, {"name": "cluster"}, SCHEDULER])
@pytest.mark.parametrize(
    "second",
    [
        GOOD.replace("kind:", "knd:"),
        GOOD + "spec: {}\n",
        GOOD.replace("{profile", "{profile: NoScoring, profile"),
        TYPE + "spc: {}\n",
    ],
    ids=["kind", "twice", "twice inside", "spec"],
)
def test_each_document_of_a_patch_file_is_checked(patch_file, target, second):
    assert "1 valid, 1 invalid" in patch_file(GOOD + "---\n" + second, target, status=1).stdout


def test_a_duplicate_key_of_an_inline_patch_is_found_on_its_line(check):
    text = f"target: {json.dumps(SCHEDULER)}\npatch: |\n  spec: {{}}\n  kind: A\n  spec: {{}}\n"
    assert "<stdin>:5:3: " in check(text, 1).stdout


def test_a_broken_patch_file_matters_if_its_target_is_ours(patch_file):
    assert "p.yaml:" in patch_file("- {op: add, path: /spec/a", SCHEDULER, status=2).stderr
    patch_file("- {op: add, path: /spec/a", {"kind": "Deployment"}, status=0)


@pytest.mark.parametrize(
    "text",
    [
        "apiVersion: any\nkind: Any\nmetadata: {name: any}\nspec: {profile: Fastest}\n",
        "- {op: add, path: /spc, value: {}}\n",
        "{{ if .a }}\nspec: {profile: Fastest}\n{{ end }}\n",
    ],
)
def test_a_patch_file_need_not_name_the_group(patch_file, text):
    assert "0 valid, 1 invalid" in patch_file(text, SCHEDULER, status=1).stdout


@pytest.mark.parametrize("first", [SCHEDULER, {"kind": "Deployment"}])
def test_a_patch_file_is_checked_for_each_target(patch_file, first):
    proxy = SCHEDULER | {"kind": "Proxy"}
    assert " 1 invalid" in patch_file(SET_PROFILE, first, proxy, status=1).stdout


@pytest.mark.parametrize(("old", "new"), [("add", "ad"), ("value", "vale"), ("/spec", "spec")])
def test_what_is_no_operation_is_pointed_out(patch_file, old, new):
    run = patch_file(SET_PROFILE.replace(old, new), SCHEDULER, status=0)
    assert "p.yaml:1:" in run.stderr and "is not checked" in run.stderr


def test_a_bad_name_in_the_target_is_reported_at_the_patch(patch_file):
    run = patch_file("# a comment\nmetadata: {}\n", SCHEDULER | {"name": "clustr"}, status=0)
    assert "p.yaml:2:1: " in run.stdout and "clustr" in run.stdout


# Templates


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("start", ["", "---\n"])
def test_a_whole_document_after_else_is_checked(check, start, newline):
    text = "{{ if .a }}\n" + GOOD + "{{ else if .b }}\n" + start + GOOD
    text += "{{ else }}\n" + start + BAD + "{{ end }}\n"
    run = check(text.replace("\n", newline), 1)
    assert f"<stdin>:{15 + 2 * bool(start)}:17: " in run.stdout
    assert "2 valid, 1 invalid" in run.stdout and not run.stderr


BRANCHES = "{{ if .a }}\n  mastersSchedulable: true\n{{ else }}\n  mastersSchedulable: 1\n"
OPEN = TYPE + "metadata: {name: cluster}\nspec:\n" + BRANCHES
ENDS = [
    "{{-\n  end\n}}\n",
    "{{/* was {{ if .b }} */}}\n{{ end }}\n",
    "{{/* was\n{{ if .b }}\n*/}}\n{{ end }}\n",
    '{{ print "}} {{ if" }}\n{{ end }}\n',
]


@pytest.mark.parametrize("end", ["", *ENDS])
def test_a_branch_hides_no_later_document(check, end):
    assert "1 valid, 1 invalid" in check(OPEN + end + "---\n" + BAD, 1).stdout


@pytest.mark.parametrize("end", ENDS)
def test_a_branch_stops_at_its_end(check, end):
    printed = check(OPEN + end + "  profile: Fastest\n", 1).stdout
    assert "Fastest" in printed and "mastersSchedulable" not in printed


def test_an_open_action_hides_no_later_document(check):
    check(GOOD + "{{ if .a\n---\n" + BAD + "{{ end }}\n", 2)


def test_a_branch_that_is_left_out_is_pointed_out_if_it_may_be_ours(check):
    assert "<stdin>:7:1: the branch after" in check(OPEN + "{{ end }}\n", 0).stderr
    assert not check(OPEN.replace("config.openshift.io", "example.com") + "{{ end }}\n", 0).stderr
    raw = (
        "  {{ if .a }}\n  - {}\n  {{ else }}\n  - apiVersion: config.openshift.io/v1\n  {{ end }}\n"
    )
    policy = "apiVersion: example.com/v1\nkind: Policy\nraw: |\n" + raw
    assert "<stdin>:6:3: the branch after" in check(policy, 0).stderr


def test_branches_may_share_the_rest_of_a_document(check):
    text = "{{ if .a }}\n" + TYPE + "{{ else }}\n" + TYPE + "{{ end }}\n" + GOOD.removeprefix(TYPE)
    assert "1 valid, 0 invalid" in check(text, 0).stdout
