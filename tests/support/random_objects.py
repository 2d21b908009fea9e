"""Random values for the nodes of a CRD's schema."""

import re

WORDS = [
    *["", "a", "A", "a-b", "a_b", "é", "example.com", "*.example.com", "registry.example/a/b"],
    *["192.0.2.1", "192.0.2.01", "2001:db8::1", "192.0.2.0/24", "2001:db8::/64", "aGk=", "1Gi"],
    *["https://example.com", "https://example.com/a?b#c", "http://u@example.com:80", "30s"],
    "2024-02-29T12:00:00Z",
]
BY_FORMAT = {
    "date-time": WORDS[-1],
    "byte": "aGk=",
    "cidr": "192.0.2.0/24",
    "uri": "https://a.test",
}


def fits(node, word):
    if not node.get("minLength", 0) <= len(word) <= node.get("maxLength", len(word)):
        return False
    try:
        return re.search(node.get("pattern", ""), word)
    except re.error:
        return True


def invent(rng, node, faults):
    """A value for a schema node, where each choice is wrong on purpose with chance `faults`."""
    if rng.random() < faults:
        return rng.choice([None, True, -1, 1.5, 2**40, [], ["a", "a"], {}, {"a": "b"}, *WORDS])
    if "enum" in node:
        return rng.choice(node["enum"])
    type_ = node.get("type")
    if type_ == "object" and "additionalProperties" in node:
        return {"key": invent(rng, node["additionalProperties"], faults)}
    if type_ == "object":
        properties = node.get("properties", {})
        names = [name for name in node.get("required", []) if rng.random() >= faults]
        names += rng.sample(sorted(properties), min(len(properties), rng.choice([0, 1, 1, 2])))
        return {name: invent(rng, properties[name], faults) for name in names}
    if type_ == "array":
        return [invent(rng, node["items"], faults) for _ in range(rng.choice([1, 1, 2]))]
    if type_ == "integer":
        return rng.choice([node.get("minimum", 0), node.get("maximum", 3)])
    if type_ == "boolean":
        return rng.random() < 0.5
    fitting = [word for word in WORDS if fits(node, word)]
    return BY_FORMAT.get(node.get("format")) or rng.choice(fitting or WORDS)
