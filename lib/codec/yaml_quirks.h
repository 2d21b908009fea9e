/* Finds, in libyaml's events, the YAML that kubectl cannot read. */
#ifndef OCC_CODEC_YAML_QUIRKS_H
#define OCC_CODEC_YAML_QUIRKS_H

#include <yaml.h>

#include "codec/codec.h"

/* Set the first three members, and zero the rest. */
typedef struct occ_quirk_finder {
    occ_buffer *found; /* of occ_quirk: in a document, the first of each sort */
    const char *at, *end;
    size_t characters;  /* before `at` */
    size_t marker_line; /* of the document's "---", from 1 */
    unsigned flow_level, sorts_seen;
} occ_quirk_finder;

/* `document` is the index that the present document will have, unless it is empty. */
void occ_quirks_look_at(occ_quirk_finder *finder, const yaml_event_t *event, size_t document);

#endif
