/* CEL's tokens. Private to this folder. */
#ifndef OCC_CEL_LEXER_H
#define OCC_CEL_LEXER_H

#include "base/span.h"
#include "cel/value.h"

typedef struct cel_token {
    enum {
        CEL_TOKEN_END,
        CEL_TOKEN_NAME,
        CEL_TOKEN_NUMBER,
        CEL_TOKEN_QUOTED,
        CEL_TOKEN_SYMBOL, /* an operator, punctuation, or a byte that means nothing */
    } kind;
    occ_span span;
} cel_token;

/* The first token of terminated source text. */
cel_token occ_cel_token_at(const char *source);

static inline cel_token cel_token_after(cel_token token)
{
    return occ_cel_token_at(token.span.text + token.span.len);
}

/* The value of a literal, or an error if it is malformed. */
cel_value occ_cel_number(cel_token token, bool negative);
cel_value occ_cel_unquote(cel_run *run, cel_token token);

/* The JSON name of the property that a name such as "max__dash__age" stands for. */
cel_value occ_cel_unescape(cel_run *run, occ_span name);

/* Whether a name is a word that the language keeps for itself. */
bool occ_cel_is_reserved(occ_span name);

#endif
