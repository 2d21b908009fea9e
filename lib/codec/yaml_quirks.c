#include "codec/yaml_quirks.h"

#include "base/text.h"

typedef enum sort {
    DIRECTIVE,
    AFTER_MARKER,
    ESCAPED_SLASH,
    QUESTION_MARK,
} sort;

static void note(occ_quirk_finder *finder, sort what, yaml_mark_t mark, size_t document)
{
    static const char *const messages[] = {
        [DIRECTIVE] = "kubectl cannot read a %YAML or %TAG line; remove it",
        [AFTER_MARKER] = "kubectl cannot read what follows --- on its line; move it to the next",
        [ESCAPED_SLASH] = "kubectl cannot read \\/ in YAML; write a plain /",
        [QUESTION_MARK] = "kubectl cannot read a ? between { } or [ ]; quote the value",
    };
    occ_quirk quirk = {messages[what], document, mark.line + 1, mark.column + 1};

    if (!(finder->sorts_seen & 1U << what))
        occ_buffer_add(finder->found, &quirk, sizeof quirk);
    finder->sorts_seen |= 1U << what;
}

/* A mark counts characters. Marks are asked for in order. */
static const char *text_at(occ_quirk_finder *finder, yaml_mark_t mark)
{
    for (; finder->characters < mark.index && finder->at < finder->end; finder->characters++) {
        do
            finder->at++;
        while (finder->at < finder->end && (*finder->at & 0xC0) == 0x80);
    }
    return finder->at;
}

static bool has_escaped_slash(occ_quirk_finder *finder, const yaml_event_t *event)
{
    const char *at = text_at(finder, event->start_mark), *end = text_at(finder, event->end_mark);

    for (; end - at > 1 && (at = memchr(at, '\\', (size_t)(end - at - 1))); at += 2) {
        if (at[1] == '/')
            return true;
    }
    return false;
}

static void look_at_scalar(occ_quirk_finder *finder, const yaml_event_t *event, size_t document)
{
    yaml_scalar_style_t style = event->data.scalar.style;
    const yaml_char_t *text = event->data.scalar.value;
    size_t len = event->data.scalar.length;

    if (style == YAML_PLAIN_SCALAR_STYLE && finder->flow_level && memchr(text, '?', len))
        note(finder, QUESTION_MARK, event->start_mark, document);
    if (style == YAML_DOUBLE_QUOTED_SCALAR_STYLE && memchr(text, '/', len) &&
        has_escaped_slash(finder, event))
        note(finder, ESCAPED_SLASH, event->start_mark, document);
}

void occ_quirks_look_at(occ_quirk_finder *finder, const yaml_event_t *event, size_t document)
{
    if (finder->marker_line == event->start_mark.line + 1)
        note(finder, AFTER_MARKER, event->start_mark, document);
    finder->marker_line = 0;

    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        finder->sorts_seen = 0;
        finder->marker_line = event->data.document_start.implicit ? 0 : event->end_mark.line + 1;
        if (event->data.document_start.version_directive ||
            event->data.document_start.tag_directives.start)
            note(finder, DIRECTIVE, event->start_mark, document);
        break;
    case YAML_MAPPING_START_EVENT:
        finder->flow_level += event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        break;
    case YAML_SEQUENCE_START_EVENT:
        finder->flow_level += event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
        break;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        finder->flow_level -= finder->flow_level > 0;
        break;
    case YAML_SCALAR_EVENT:
        look_at_scalar(finder, event, document);
        break;
    default:
        break;
    }
}
