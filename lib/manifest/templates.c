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

/* Past the action that starts at `at` and those that follow it at once; NULL if it has no end. */
static const char *end_of_actions(const char *at, const char *stop)
{
    const char *end = NULL, *close;
    while (stop - at > 2 && at[0] == '{' && at[1] == '{' &&
           (close = memmem(at, (size_t)(stop - at), "}}", 2))) {
        for (at = end = close + 2; at < stop && *at == ' ';)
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
    size_t depth;       /* of {{ if }}, {{ range }} and the like */
    size_t else_depth;  /* that of the {{ else }} being left out, or 0 */
    size_t key_indent;  /* of the last line of YAML */
    bool lacks_value;   /* that line ends with its key */
    bool has_printed;   /* an action since then writes text */
    bool ends_in_blank; /* the last line was left out */
} outline;

/* The first word of the action at the start of `text`. ACM's hub templates put "hub" before it. */
static occ_span verb_of(occ_span text)
{
    const char *at = text.text + 2, *stop = text.text + text.len;
    if (occ_span_starts_with(text, "{{hub"))
        at += 3;
    while (at < stop && (*at == '-' || *at == ' '))
        at++;
    occ_span word = {at, at < stop};
    while (at + word.len < stop && occ_is_letter(*at) && occ_is_letter(at[word.len]))
        word.len++;
    return word;
}

static bool opens_block(occ_span verb)
{
    return occ_span_is(verb, "if") || occ_span_is(verb, "range") || occ_span_is(verb, "with") ||
           occ_span_is(verb, "define") || occ_span_is(verb, "block");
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
        self->else_depth = is_alone && !self->else_depth ? self->depth : self->else_depth;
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

static void add_line(outline *self, occ_span line)
{
    occ_span words = occ_span_trim(line);
    const char *at = words.text, *stop = at + words.len;
    bool is_alone = end_of_actions(at, stop) == stop;
    bool is_left_out = is_alone || self->else_depth || !words.len;

    for (; (at = memmem(at, (size_t)(stop - at), "{{", 2)); at += 2)
        follow_action(self, (occ_span){at, (size_t)(stop - at)}, is_alone);
    if (!is_left_out && *words.text != '#')
        follow_yaml(self, line, words);
    if (!is_left_out)
        occ_buffer_add(&self->text, line.text, line.len);
    occ_buffer_putc(&self->text, '\n');
    self->ends_in_blank = is_left_out;
}

/* Two branches together would be an object that the template never makes, so only the first stays.
 */
void occ_add_without_actions(occ_buffer *out, occ_span text)
{
    outline lines = {0};

    for (occ_span rest; text.text; text = rest) {
        rest = occ_span_cut(&text, '\n');
        add_line(&lines, text);
    }
    close_key(&lines);
    out->failed |= lines.text.failed;
    if (!out->failed && lines.text.data)
        add_with_plain_actions(out, (occ_span){lines.text.data, lines.text.len});
    occ_buffer_free(&lines.text);
}
