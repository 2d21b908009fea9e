#include "cel/lexer.h"

#include "base/number.h"

static bool is_name_byte(char byte)
{
    return occ_is_letter(byte) || occ_is_digit(byte) || byte == '_';
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        while (*at == ' ' || *at == '\t' || *at == '\n' || *at == '\r' || *at == '\f')
            at++;
        if (at[0] != '/' || at[1] != '/')
            return at;
        at += strcspn(at, "\n");
    }
}

static const char *skip_digits(const char *at)
{
    while (occ_is_digit(*at))
        at++;
    return at;
}

static const char *skip_number(const char *at)
{
    if (at[0] == '0' && at[1] == 'x' && occ_hex_value(at[2]) >= 0) {
        for (at += 2; occ_hex_value(*at) >= 0;)
            at++;
        return at + (occ_to_lower(*at) == 'u');
    }
    at = skip_digits(at);
    if (occ_to_lower(*at) == 'u')
        return at + 1;
    if (at[0] == '.' && occ_is_digit(at[1]))
        at = skip_digits(at + 1);
    if (occ_to_lower(*at) != 'e')
        return at;
    const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
    return occ_is_digit(*exponent) ? skip_digits(exponent) : at;
}

/* How a string or bytes literal opens. */
typedef struct opening {
    bool bytes, raw;
    const char *quote;
    size_t quotes; /* 1 or 3, or 0 if no literal starts here */
} opening;

static opening read_opening(const char *at)
{
    opening o = {.bytes = occ_to_lower(*at) == 'b'};
    o.raw = occ_to_lower(at[o.bytes]) == 'r';
    o.quote = at + o.bytes + o.raw;
    if (*o.quote == '"' || *o.quote == '\'')
        o.quotes = o.quote[1] == *o.quote && o.quote[2] == *o.quote ? 3 : 1;
    return o;
}

/* Past the closing quote, or NULL if there is none. */
static const char *skip_quoted(opening o)
{
    for (const char *at = o.quote + o.quotes; *at; at++) {
        if (*at == *o.quote && strncmp(at, o.quote, o.quotes) == 0)
            return at + o.quotes;
        if (o.quotes == 1 && (*at == '\n' || *at == '\r'))
            break;
        if (*at == '\\' && !o.raw && at[1])
            at++;
    }
    return NULL;
}

static size_t symbol_length(const char *at)
{
    bool doubled = (at[0] == '&' || at[0] == '|') && at[1] == at[0];
    return doubled || (at[1] == '=' && strchr("=!<>", at[0])) ? 2 : 1;
}

cel_token occ_cel_token_at(const char *source)
{
    const char *start = skip_blanks(source), *end = start;
    cel_token token = {CEL_TOKEN_END};
    opening o = read_opening(start);
    if (o.quotes && skip_quoted(o)) {
        token.kind = CEL_TOKEN_QUOTED;
        end = skip_quoted(o);
    } else if (occ_is_digit(start[*start == '.'])) {
        token.kind = CEL_TOKEN_NUMBER;
        end = skip_number(start);
    } else if (is_name_byte(*start)) {
        token.kind = CEL_TOKEN_NAME;
        while (is_name_byte(*end))
            end++;
    } else if (*start) {
        token.kind = CEL_TOKEN_SYMBOL;
        end += symbol_length(start);
    }
    token.span = (occ_span){start, (size_t)(end - start)};
    return token;
}

cel_value occ_cel_number(cel_token token, bool negative)
{
    occ_span digits = token.span;
    bool hex = occ_span_starts_with(digits, "0x");
    bool is_unsigned = occ_to_lower(digits.text[digits.len - 1]) == 'u';
    digits = (occ_span){digits.text + 2 * hex, digits.len - 2 * hex - is_unsigned};

    double real;
    uint64_t natural;
    if (!hex && !occ_span_is_digits(digits)) {
        if (occ_parse_float(&real, digits.text, digits.len))
            return cel_double(negative ? -real : real);
    } else if (occ_span_to_uint(&natural, digits, hex ? 16 : 10)) {
        if (is_unsigned && !negative)
            return cel_uint(natural);
        if (!is_unsigned && natural <= (uint64_t)INT64_MAX + negative)
            return cel_int((int64_t)(negative ? 0 - natural : natural));
    }
    return cel_error("a number is out of range");
}

/* Adds what follows a backslash, and returns its length; 0 if it is malformed. */
static size_t add_escape(occ_buffer *out, occ_span rest, bool bytes)
{
    static const char letters[] = "abfnrtv\\'\"`?", meanings[] = "\a\b\f\n\r\t\v\\'\"`?";
    char letter = rest.text[0];
    const char *simple = strchr(letters, letter);
    if (simple) {
        occ_buffer_putc(out, meanings[simple - letters]);
        return 1;
    }

    bool octal = letter >= '0' && letter <= '3', wide = occ_to_lower(letter) == 'u';
    size_t len = octal || occ_to_lower(letter) == 'x' ? 3 : letter == 'u' ? 5 : wide ? 9 : 0;
    uint64_t code;
    if (len == 0 || len > rest.len || (wide && bytes) ||
        !occ_span_to_uint(&code, (occ_span){rest.text + !octal, len - !octal}, octal ? 8 : 16) ||
        code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return 0;
    char encoded[4] = {(char)code};
    occ_buffer_add(out, encoded, bytes ? 1 : occ_utf8_encode(encoded, (uint32_t)code));
    return len;
}

cel_value occ_cel_unquote(cel_run *run, cel_token token)
{
    opening o = read_opening(token.span.text);
    cel_kind kind = o.bytes ? CEL_BYTES : CEL_STRING;
    const char *at = o.quote + o.quotes, *end = token.span.text + token.span.len - o.quotes;
    size_t len = (size_t)(end - at);
    if (o.raw || !memchr(at, '\\', len))
        return cel_text(kind, at, len);
    for (; at < end; at++) {
        if (*at != '\\')
            occ_buffer_putc(&run->text, *at);
        else if ((len =
                      add_escape(&run->text, (occ_span){at + 1, (size_t)(end - at - 1)}, o.bytes)))
            at += len;
        else
            return cel_error("a malformed escape");
    }
    return occ_cel_take_text(run, kind);
}

bool occ_cel_is_reserved(occ_span name)
{
    static const char words[][10] = {
        "as",       "break",   "const",  "continue", "else", "false", "for",
        "function", "if",      "import", "in",       "let",  "loop",  "namespace",
        "null",     "package", "return", "true",     "var",  "void",  "while",
    };
    for (size_t i = 0; i < OCC_COUNT(words); i++)
        if (words[i][0] == name.text[0] && occ_span_is(name, words[i]))
            return true;
    return false;
}

cel_value occ_cel_unescape(cel_run *run, occ_span name)
{
    static const struct {
        char code[16], meaning[3];
    } escapes[] = {
        {"__underscores__", "__"}, {"__dot__", "."}, {"__dash__", "-"}, {"__slash__", "/"}};

    if (!memchr(name.text, '_', name.len))
        return cel_string(name.text, name.len);
    if (name.len > 4 && occ_span_starts_with(name, "__") &&
        memcmp(name.text + name.len - 2, "__", 2) == 0 &&
        occ_cel_is_reserved((occ_span){name.text + 2, name.len - 4}))
        return cel_string(name.text + 2, name.len - 4);

    while (name.len) {
        size_t i = 0, used = 1;
        while (i < OCC_COUNT(escapes) && !occ_span_starts_with(name, escapes[i].code))
            i++;
        if (i < OCC_COUNT(escapes)) {
            occ_buffer_puts(&run->text, escapes[i].meaning);
            used = strlen(escapes[i].code);
        } else {
            occ_buffer_putc(&run->text, *name.text);
        }
        name = (occ_span){name.text + used, name.len - used};
    }
    return occ_cel_take_text(run, CEL_STRING);
}
