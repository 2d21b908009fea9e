/* Our resources whose bare name means another to kubectl. */
#ifndef CLI_CLUSTER_NAMESAKES_H
#define CLI_CLUSTER_NAMESAKES_H

#include <occonfig/kind.h>

typedef struct cli_namesake {
    const char *plural, *group, *what;
} cli_namesake;

/* NULL if the kind has none, or `name`, which may be NULL, shows that ours is meant. */
const cli_namesake *cli_namesake_of(const occonfig_kind *kind, const char *name);

#endif
