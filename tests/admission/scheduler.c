#include "reviews.h"

#define BAD "spec.defaultNodeSelector warning"

static const review_case cases[] = {
    {"policy: {name: policy}", ""},
    {"policy: {name: my policy}", "spec.Policy.name"},
    {"defaultNodeSelector: ' '", ""},
    {"defaultNodeSelector: 'node-role.kubernetes.io/worker=, zone = east '", ""},
    {"defaultNodeSelector: node-role.kubernetes.io/worker", BAD, "KEY=VALUE"},
    {"defaultNodeSelector: 'a=b,zone!=east'", BAD, "\"zone!=east\""},
    {"defaultNodeSelector: \"\\t a=b\\r\\n\"", ""},
    {"defaultNodeSelector: \"\\va=b\"", BAD},
    {"defaultNodeSelector: \"a=b\\f\"", BAD},
    {"defaultNodeSelector: 'a==b'", BAD},
    {"defaultNodeSelector: 'a=b,'", BAD},
    {"defaultNodeSelector: 'a=b c=d'", BAD},
    {"defaultNodeSelector: 'zone in (east)'", BAD},
    {"defaultNodeSelector: '{{ selector }}'", "", .partial = true},
};

TEST_EACH(policy_and_node_selector, cases)
{
    check_review("Scheduler", &cases[_i]);
}
