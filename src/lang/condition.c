/* The arithmetic of #if. */
#include <stdlib.h>

#include "lang/source.h"

typedef struct reader {
    const fm_token *at;
    int version, depth;
    bool failed;
} reader;

static int precedence(const fm_token *symbol)
{
    static const char *const levels[] = { "|| ",    "&& ",        "| ",     "^ ",   "& ",
                                          "== != ", "< > <= >= ", "<< >> ", "+ - ", "* / % " };
    for (int level = 0; level < (int)FM_COUNT(levels); level++)
        if (fm_token_is_among(symbol, levels[level]))
            return level + 1;
    return 0;
}

static int64_t apply(const fm_token *symbol, int64_t a, int64_t b)
{
    const struct {
        const char *symbol;
        int64_t result;
    } results[] = {
        { "||", a || b },        { "&&", a && b },       { "|", a | b },
        { "^", a ^ b },          { "&", a & b },         { "==", a == b },
        { "!=", a != b },        { "<", a < b },         { ">", a > b },
        { "<=", a <= b },        { ">=", a >= b },       { "<<", a * ((int64_t)1 << (b & 31)) },
        { ">>", a >> (b & 31) }, { "+", a + b },         { "-", a - b },
        { "*", a * b },          { "/", b ? a / b : 0 }, { "%", b ? a % b : 0 }
    };
    size_t i = 0;
    while (i + 1 < FM_COUNT(results) && !fm_token_is(symbol, results[i].symbol))
        i++;
    return results[i].result;
}

static int32_t read_terms(reader *r, int weakest);

static int32_t read_operand(reader *r)
{
    enum {
        TIGHTEST = 99
    };
    const fm_token *token = r->at;
    r->at += token->kind != FM_TOKEN_END;
    if (token->kind == FM_TOKEN_WORD)
        return fm_token_is(token, "__VERSION__") ? r->version : 0;
    if (token->kind == FM_TOKEN_NUMBER) {
        char *end;
        int32_t value = (int32_t)strtoll(token->text, &end, 0);
        r->failed |= end != token->text + token->length;
        return value;
    }
    if (fm_token_is(token, "(")) {
        int32_t value = read_terms(r, 1);
        r->failed |= !fm_token_is(r->at, ")");
        r->at += !r->failed;
        return value;
    }
    r->failed |= !fm_token_is_among(token, "! - + ~ ");
    int64_t value = r->failed ? 0 : read_terms(r, TIGHTEST);
    return (int32_t)(fm_token_is(token, "!")   ? !value
                     : fm_token_is(token, "-") ? -value
                     : fm_token_is(token, "~") ? ~value
                                               : value);
}

static int32_t read_terms(reader *r, int weakest)
{
    r->failed |= ++r->depth > FM_DEEPEST_NESTING;
    int32_t value = r->failed ? 0 : read_operand(r);
    while (!r->failed && precedence(r->at) >= weakest) {
        const fm_token *symbol = r->at++;
        value = (int32_t)apply(symbol, value, read_terms(r, precedence(symbol) + 1));
    }
    r->depth--;
    return value;
}

bool fm_evaluate_condition(const fm_token *first, int version, bool *holds)
{
    reader r = { first, version };
    *holds = read_terms(&r, 1) != 0;
    return !r.failed && r.at->kind == FM_TOKEN_END;
}
