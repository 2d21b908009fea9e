/* The ABI level that a program is built for. */
#ifndef OCCONFIG_ABI_H
#define OCCONFIG_ABI_H

#ifndef OCCONFIG_ABI_LEVEL
#define OCCONFIG_ABI_LEVEL 1
#endif

#endif
