"""Every variant's facts as JSON inside C, in the form that lib/schema/builtin/facts.h describes."""

from __future__ import annotations

from typing import Any

from . import SchemaError
from .c_tables import DATA_INCLUDE, DIRECTORY
from .c_text import file_text, literal, long_literal, packed
from .facts import KIND_KEYWORDS, SCHEMA_KEYWORDS, Node, Rules, check_rules, compact
from .model import Model
from .variants import FEATURE_SETS, PROFILES, Releases, Variants

KEYWORDS = [*SCHEMA_KEYWORDS, *KIND_KEYWORDS]


class Encoder:
    def __init__(self, releases: Releases, rules: Rules) -> None:
        self.rules = rules
        self.sets = {releases.variants(): 0}
        self.rule_texts: dict[str, int] = {}

    def set_index(self, when: Variants, implied: Variants | None = None) -> int:
        return 0 if when == implied else self.sets.setdefault(when, len(self.sets))

    def node(self, node: Node, parent: Variants | None = None) -> list[Any]:
        children = {name: self.node(child, node.when) for name, child in node.children.items()}
        encoded: list[Any] = [self.set_index(node.when, parent), children or 0]
        for fact in node.sorted_facts():
            value = fact.value
            if fact.keyword == "rules":
                texts = [compact(self.rules[hash_]) for hash_ in value]
                value = [self.rule_texts.setdefault(text, len(self.rule_texts)) for text in texts]
            when = self.set_index(node.facts[fact], node.when)
            encoded += [KEYWORDS.index(fact.keyword), when, value]
        return encoded


def set_rows(sets: dict[Variants, int], releases: Releases) -> list[str]:
    if len(FEATURE_SETS) * len(PROFILES) > 16:
        raise SchemaError("a release's variants no longer fit occ_variant_sets' 16 bits")
    rows = []
    for variants, index in sets.items():
        masks = dict.fromkeys(releases.names, 0)
        for release, feature_set, profile in variants:
            bit = FEATURE_SETS.index(feature_set) * len(PROFILES) + PROFILES.index(profile)
            masks[release] |= 1 << bit
        rows += packed(f"    /* {index} */ ", [f"{mask:#05x}" for mask in masks.values()], ",")
    return rows


def outputs(model: Model, rules: Rules) -> dict[str, str]:
    check_rules(model.schema, rules)
    encoder = Encoder(model.schema.releases, rules)
    texts = []
    for kind in model.kinds:
        texts += [f"    /* {kind.version} {kind.kind} */"]
        texts += long_literal(compact(encoder.node(kind.root)), ",")
    served = [str(encoder.set_index(kind.root.when)) for kind in model.kinds]
    metadata = compact(encoder.node(model.schema.metadata["ObjectMeta"]))

    rule_lines, offsets = [], [0]
    for text in encoder.rule_texts:
        rule_lines += long_literal(text, "")
        offsets += [offsets[-1] + len(text.encode())]
    keywords = [literal(SCHEMA_KEYWORDS.get(keyword, keyword)) for keyword in KEYWORDS]

    lines = [
        *[DATA_INCLUDE, ""],
        *packed("const char occ_keywords[][OCC_KEYWORD_SIZE] = {", keywords, "};"),
        f"const size_t occ_schema_keyword_count = {len(SCHEMA_KEYWORDS)};",
        "",
        f'_Static_assert({len(model.schema.releases.names)} <= OCC_MAX_RELEASES, "raise it");',
        *["const uint16_t occ_variant_sets[] = {"],
        *[*set_rows(encoder.sets, model.schema.releases), "};", ""],
        *[*packed("const uint16_t occ_kind_variants[] = {", served, "};"), ""],
        "/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */",
        *["const char *const occ_kind_facts[] = {", *texts, "};"],
        *["/* NOLINTEND(bugprone-suspicious-missing-comma) */", ""],
        *["const char occ_metadata_facts[] =", *long_literal(metadata, ";"), ""],
        *["const char occ_rule_texts[] =", *rule_lines, '    "";', ""],
        *packed("const uint32_t occ_rule_offsets[] = {", [str(n) for n in offsets], "};"),
    ]
    return {f"{DIRECTORY}/facts.c": file_text(lines)}
