/* The library's arena, in a form that the trials can split. */
#include "trial.h"

#define OCC_BLOCK_PER_CHUNK trial_splits_arenas
#include "base/arena.c" /* NOLINT(bugprone-suspicious-include) */
