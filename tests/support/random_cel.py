"""Random CEL whose types are mostly right, so that a checker's answer turns on one detail."""

import re

# For each type, ways to write a value of it. $x is a value of type x, and $A of one type
# throughout.
# A letter after a final colon is the type of the variable v.
FORMS = {
    "b": """true; $A == $A; $A != null; $i < $f; $s >= $s; $t > $t; !$b; !!$b; $b && $b; $b || $b;
        $s in $L; $s in $M; $s.startsWith($s); $s.matches('^a+$'); $s.matches('('); isURL($s);
        matches($s, $s); has($M.a); has($o.a); $o.hasValue(); $L.isSorted(); bool('true');
        bool('maybe'); sets.contains($L, $L); type($A) == string; type($A) == type($A);
        cidr($s).containsIP($s); ip($s).isLoopback(); quantity($s).isLessThan(quantity($s));
        $L.all(v, $b):s; $L.exists(v, $b):s; $M.exists_one(v, $b):s; $N.all(v, $b):i;
        $M.all(k, v, $b):s; $L.exists(k, v, k == $i):s; [].all(v, $b):d; dyn($A).all(v, $b):d;
        format.uri().validate($s).hasValue(); [$A, $A] == []; {$s: $A} == {}""",
    "i": """1; -$i; --$i; $i + $i; $i % $i; size($s); $L.size(); size($M); int($s); int('x');
        int('1');
        int($f); $N[$i]; $N.sum(); $N.max(); $s.indexOf($s); $L.indexOf($s); $t.getHours();
        semver($s).major(); ($b ? $i : $i); int(1u + 2u)""",
    "f": "1.5; $f * $f; double($i); double('x'); quantity($s).asApproximateFloat()",
    "s": """'a'; "b"; $s + $s; string($i); string($t); $s.lowerAscii(); $s.replace($s, $s);
        $s.substring($i); $L.join(); $L.join($s); $L[$i]; $M[$s]; $M.a; $o.orValue($s); $o.value();
        ($b ? $s : $s); '%s'.format([$A]); '%d %s'.format([$i, $s]); '%.2f'.format([$f]);
        '%z'.format([]); $s.format([$i, $s]); $s.find('[a-z]'); $s.find('['); url($s).getHost();
        $L.min(); string(b'a' + bytes($s))""",
    "t": """timestamp('2030-01-01T00:00:00Z'); timestamp('soon'); timestamp($s);
        $t + duration('1h');
        $t - duration('1d'); $t + duration($s)""",
    "L": """[]; [$s]; [$s, $s]; [$s, ?$o]; $L + $L; $s.split($s); $L.map(v, $s):s;
        $N.map(v, $b, $s):i;
        $L.filter(v, $b):s; $M.map(v, v):s; $M.transformList(k, v, $s):s; ($b ? $L : []);
        [$L, $L][0]; [$L, []][0]; [[], $L][0]; $s.findAll($s)""",
    "N": "[1]; [$i, $i]; $L.map(v, $i):s; $N + []; [].map(v, $i):d",
    "M": """{}; {$s: $s}; {'a': $s, 'b': $s}; {?$s: $o}; $M.transformMap(k, v, $s):s;
        $L.transformMapEntry(k, v, {$s: $s}):s; ($b ? {} : $M)""",
    "o": """optional.none(); optional.of($s); $M.?a; $M[?$s]; $L[?$i]; $o.or($o);
        $o.optMap(v, $s):s;
        $o.optFlatMap(v, $o):s; $L.first(); optional.of($M).a; optional.of($L)[0]""",
    "d": "dyn($A); dyn($A).a; dyn($A)[$A]; null",
}
FORMS = {kind: [form.strip() for form in text.split(";")] for kind, text in FORMS.items()}


def expression(rng, variables, kind="b", depth=3):
    """`variables` lists, for some of the types, the ways to get one from the subject."""
    if rng.random() < 0.06:
        kind = rng.choice([*FORMS, "d", "d"])
    known = variables.get(kind, []) + variables.get("d", [])
    if known and rng.random() < (0.3 if depth > 0 else 0.8):
        return rng.choice(known)

    form = rng.choice([f for f in FORMS[kind] if depth > 0 or "$" not in f])
    inner = variables
    if bound := re.search(r"\):(\w)$", form):
        form = form[:-2]
        inner = {k: [name for name in names if name != "v"] for k, names in variables.items()}
        inner[bound[1]] = [*inner.get(bound[1], []), "v"]
    same = rng.choice(list(FORMS))

    def fill(hole):
        scope = inner if "v, " in form[: hole.start()] else variables
        return expression(rng, scope, hole[1].replace("A", same), depth - 1)

    text = re.sub(r"\$(\w)", fill, form)
    return f"({text})" if re.search(r" [^ ]+ |^[-!]", form) else text
