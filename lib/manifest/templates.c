/* Go's templates, as Helm and ACM write them, made into YAML with every line in its place. */
#include "manifest/search.h"

static void add_repeated(occ_buffer *out, char byte, size_t count)
{
    while (count--)
        occ_buffer_putc(out, byte);
}

static bool is_blank(const char *from, const char *to)
{
    while (from < to && (*from == ' ' || *from == '\t' || *from == '\r'))
        from++;
    return from == to;
}

/* Whether nothing but white space shares a line with the text from `start` to `end`. */
static bool stands_alone(occ_span text, const char *start, const char *end)
{
    const char *stop = text.text + text.len;
    while (start > text.text && is_blank(start - 1, start))
        start--;
    while (end < stop && is_blank(end, end + 1))
        end++;
    return (start == text.text || start[-1] == '\n') && (end == stop || *end == '\n');
}

/* The first word of the action at the start of `text`. ACM's hub templates put "hub" before it. */
static occ_span verb_of(occ_span text)
{
    const char *at = text.text + 2, *stop = text.text + text.len;
    if (occ_span_starts_with(text, "{{hub"))
        at += 3;
    while (at < stop && (*at == '-' || *at == '\n' || is_blank(at, at + 1)))
        at++;
    occ_span word = {at, at < stop};
    while (at + word.len < stop && occ_is_letter(*at) && occ_is_letter(at[word.len]))
        word.len++;
    return word;
}

/* The quote that closes the one at `start` on its line, or else `start`. */
static const char *closing_quote(const char *start, const char *stop)
{
    for (const char *at = start + 1; at < stop && *at != '\n'; at++) {
        if (*at == *start)
            return at;
        at += *at == '\\' && *start == '"' && stop - at > 1;
    }
    return start;
}

/* Past the action that starts at `at`; NULL if it has no end. Its strings and its comment may have
 * braces, and only a comment goes on into the next document. */
static const char *end_of_action(const char *at, const char *stop)
{
    if (occ_span_is(verb_of((occ_span){at, (size_t)(stop - at)}), "/"))
        at = memmem(at, (size_t)(stop - at), "*/", 2);
    for (; at && stop - at >= 2; at++) {
        if (at[0] == '}' && at[1] == '}')
            return at + 2;
        if (*at == '\n' && occ_span_starts_with((occ_span){at, (size_t)(stop - at)}, "\n---"))
            break;
        if (*at == '\\' && at[1] == '"') /* the action is inside a string of YAML */
            at++;
        else if (*at == '"' || *at == '`')
            at = closing_quote(at, stop);
    }
    return NULL;
}

/* Likewise, and past the actions that follow it at once. */
static const char *end_of_actions(const char *at, const char *stop)
{
    const char *end = NULL;
    while (stop - at > 2 && at[0] == '{' && at[1] == '{' && (at = end_of_action(at, stop))) {
        for (end = at; at < stop && *at == ' ';)
            at++;
    }
    return end;
}

/* Actions that have their lines to themselves become blank. Any other becomes _{{__}}, which is a
 * string both in quotes and out of them, and still a template. */
static void add_with_plain_actions(occ_buffer *out, occ_span text)
{
    const char *at = text.text, *stop = at + text.len, *start, *end;
    while ((start = memmem(at, (size_t)(stop - at), "{{", 2)) &&
           (end = end_of_actions(start, stop))) {
        const char *line_end = memchr(start, '\n', (size_t)(end - start));
        size_t width = (size_t)((line_end ? line_end : end) - start);
        occ_buffer_add(out, at, (size_t)(start - at));
        at = start;
        if (!stands_alone(text, start, end)) {
            occ_buffer_puts(out, "_{{");
            add_repeated(out, '_', width > 5 ? width - 5 : 0);
            occ_buffer_puts(out, "}}");
            at += width;
        }
        for (; at < end; at++)
            occ_buffer_putc(out, *at == '\n' ? '\n' : ' ');
    }
    occ_buffer_add(out, at, (size_t)(stop - at));
}

/* Lines */

typedef struct outline {
    occ_buffer text;
    occ_span rest;      /* the lines that are still to come */
    size_t lines;       /* that are done */
    size_t depth;       /* of {{ if }}, {{ range }} and the like */
    size_t else_depth;  /* that of the {{ else }} being left out, or 0 */
    size_t else_line;   /* and its line */
    size_t left_out;    /* the line of the first such branch that may be of our group */
    bool names_group;   /* the document does so far */
    bool is_broken;     /* an action had no end, so no later one is looked at */
    size_t key_indent;  /* of the last line of YAML */
    bool lacks_value;   /* that line ends with its key */
    bool has_printed;   /* an action since then writes text */
    bool ends_in_blank; /* the last line was left out */
} outline;

static bool opens_block(occ_span verb)
{
    return occ_span_is(verb, "if") || occ_span_is(verb, "range") || occ_span_is(verb, "with") ||
           occ_span_is(verb, "define") || occ_span_is(verb, "block");
}

/* Whether the branch that starts `text` has a type and a spec, and so shares nothing with another.
 */
static bool is_whole_document(occ_span text)
{
    bool has_version = false, has_kind = false, has_spec = false;
    size_t depth = 1;

    for (occ_span rest; text.text && depth && !occ_span_starts_with(text, "---"); text = rest) {
        rest = occ_span_cut(&text, '\n');
        has_version |= occ_span_starts_with(text, "apiVersion:");
        has_kind |= occ_span_starts_with(text, "kind:");
        has_spec |= occ_span_starts_with(text, "spec:");
        const char *at = text.text, *stop = at + text.len;
        for (; depth && (at = memmem(at, (size_t)(stop - at), "{{", 2)); at += 2) {
            occ_span verb = verb_of((occ_span){at, (size_t)(stop - at)});
            depth = occ_span_is(verb, "else")
                        ? 0
                        : depth + opens_block(verb) - occ_span_is(verb, "end");
        }
    }
    return has_version && has_kind && has_spec;
}

static void follow_action(outline *self, occ_span action, bool is_alone)
{
    occ_span verb = verb_of(action);

    if (opens_block(verb)) {
        self->depth++;
    } else if (occ_span_is(verb, "end")) {
        self->else_depth = self->else_depth == self->depth ? 0 : self->else_depth;
        self->depth -= self->depth > 0;
    } else if (occ_span_is(verb, "else")) {
        if (is_alone && (!self->else_depth || self->else_depth == self->depth)) {
            self->else_depth = self->depth;
            self->else_line = self->lines + 1;
        }
    } else if (!occ_span_is(verb, "/")) { /* a comment */
        self->has_printed |= is_alone;
    }
}

/* A key whose whole value was written by actions, as by toYaml, gets a template for it. */
static void close_key(outline *self)
{
    if (!self->lacks_value || !self->has_printed || !self->ends_in_blank || self->text.failed)
        return;
    self->text.len--;
    add_repeated(&self->text, ' ', self->key_indent + 1);
    occ_buffer_puts(&self->text, "_{{}}\n");
}

static void follow_yaml(outline *self, occ_span line, occ_span words)
{
    size_t indent = (size_t)(words.text - line.text);
    bool is_item = occ_span_is(words, "-") || occ_span_starts_with(words, "- ");

    if (indent < self->key_indent || (indent == self->key_indent && !is_item))
        close_key(self);
    while (indent < line.len && (line.text[indent] == '-' || line.text[indent] == ' '))
        indent++;
    self->key_indent = indent;
    self->lacks_value = words.text[words.len - 1] == ':';
    self->has_printed = false;
}

/* The next line, with those that its actions reach into. */
static occ_span take_line(outline *self)
{
    const char *start = self->rest.text, *stop = start + self->rest.len, *at = start;

    while (at < stop && *at != '\n') {
        bool opens = !self->is_broken && stop - at >= 2 && at[0] == '{' && at[1] == '{';
        const char *end = opens ? end_of_action(at, stop) : NULL;
        self->is_broken |= opens && !end;
        at = end ? end : at + 1;
    }
    self->rest = at < stop ? (occ_span){at + 1, (size_t)(stop - at - 1)} : (occ_span){0};
    return (occ_span){start, (size_t)(at - start)};
}

static void follow_actions(outline *self, occ_span words, bool is_alone)
{
    const char *at = words.text, *stop = at + words.len, *end;

    for (; (at = memmem(at, (size_t)(stop - at), "{{", 2)) && (end = end_of_action(at, stop));
         at = end)
        follow_action(self, (occ_span){at, (size_t)(end - at)}, is_alone);
}

/* A name inside an action is only asked about, as by lookup. */
static bool names_our_group(occ_span words)
{
    const char *name = memmem(words.text, words.len, OCCONFIG_GROUP, strlen(OCCONFIG_GROUP));
    return name && !memmem(words.text, (size_t)(name - words.text), "{{", 2);
}

/* Whatever an {{ else }} left open, the next document is read. */
static void start_document(outline *self)
{
    self->else_depth = 0;
    self->names_group = false;
}

static void add_line(outline *self, occ_span line)
{
    occ_span words = occ_span_trim(line);
    bool is_alone = end_of_actions(words.text, words.text + words.len) == words.text + words.len;
    bool is_yaml = words.len && !is_alone && *words.text != '#';

    if (occ_span_starts_with(line, "---"))
        start_document(self);
    self->names_group |= is_yaml && names_our_group(words);
    if (is_yaml && self->else_depth && self->names_group && !self->left_out)
        self->left_out = self->else_line;

    bool is_left_out = is_alone || self->else_depth || !words.len;
    follow_actions(self, words, is_alone);
    if (!is_left_out && is_yaml)
        follow_yaml(self, line, words);
    if (!is_left_out)
        occ_buffer_add(&self->text, line.text, line.len);
    if (self->else_depth && self->else_line == self->lines + 1 && is_whole_document(self->rest)) {
        occ_span separator = {"---", strlen("---")};
        start_document(self);
        follow_yaml(self, separator, separator);
        occ_buffer_puts(&self->text, separator.text);
    }
    for (occ_span rest = line; rest.text; self->lines++) {
        occ_span first = rest;
        rest = occ_span_cut(&first, '\n');
        if (is_left_out || !rest.text)
            occ_buffer_putc(&self->text, '\n');
    }
    self->ends_in_blank = is_left_out;
}

/* Two branches together would be an object that the template never makes, so only the first stays,
 * unless the other is a document of its own. */
size_t occ_add_without_actions(occ_buffer *out, occ_span text)
{
    outline lines = {.rest = text};

    while (lines.rest.text)
        add_line(&lines, take_line(&lines));
    close_key(&lines);
    out->failed |= lines.text.failed;
    if (!out->failed && lines.text.data)
        add_with_plain_actions(out, (occ_span){lines.text.data, lines.text.len});
    occ_buffer_free(&lines.text);
    return lines.left_out;
}
