/* The arithmetic of #if. */
#include "lang/text/tokens.h"

typedef struct reader {
    fm_unit *unit;
    const fm_token *directive, *at;
    bool is_skipping; /* after 0 && or 1 || */
} reader;

static void require(const reader *r, bool is_sound)
{
    if (!is_sound)
        FM_MISTAKE(r->unit, r->directive, "this condition is not arithmetic on whole numbers");
}

static int64_t apply(const reader *r, const fm_token *symbol, int64_t a, int64_t b)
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
    if (b == 0 && !r->is_skipping && fm_token_is_among(symbol, "/ % "))
        FM_MISTAKE(r->unit, r->directive, "this condition divides by 0");
    size_t i = 0;
    while (!fm_token_is(symbol, results[i].symbol))
        require(r, ++i < FM_COUNT(results));
    return results[i].result;
}

static int32_t terms(reader *r, int weakest);

/* operand = word | number | "(" terms ")" | ("!" | "-" | "+" | "~") operand */
static int32_t operand(reader *r)
{
    const fm_token *token = r->at;
    r->at = token->next;
    if (token->kind == FM_TOKEN_WORD)
        return 0;
    if (token->kind == FM_TOKEN_NUMBER) {
        char *end;
        int32_t value = (int32_t)strtoll(fm_spelling(token), &end, 0);
        require(r, !*end);
        return value;
    }
    if (fm_token_is(token, "(")) {
        int32_t value = terms(r, 1);
        require(r, fm_token_is(r->at, ")"));
        r->at = r->at->next;
        return value;
    }
    require(r, fm_token_is_among(token, "! - + ~ "));
    int64_t value = terms(r, INT32_MAX);
    return (int32_t)(fm_token_is(token, "!")   ? !value
                     : fm_token_is(token, "-") ? -value
                     : fm_token_is(token, "~") ? ~value
                                               : value);
}

/* terms = operand (operator operand)* */
static int32_t terms(reader *r, int weakest)
{
    fm_descend(r->unit, r->directive->offset);
    int32_t value = operand(r);
    while (fm_precedence(r->at) >= weakest) {
        const fm_token *symbol = r->at;
        bool was_skipping = r->is_skipping;
        r->at = symbol->next;
        r->is_skipping |= fm_token_is(symbol, value ? "||" : "&&");
        int32_t right = terms(r, fm_precedence(symbol) + 1);
        r->is_skipping = was_skipping;
        value = (int32_t)apply(r, symbol, value, right);
    }
    fm_ascend(r->unit);
    return value;
}

bool fm_condition_holds(fm_unit *unit, const fm_token *directive, const fm_token *first)
{
    reader r = { unit, directive, first };
    bool holds = terms(&r, 1) != 0;
    require(&r, r.at->kind == FM_TOKEN_END);
    return holds;
}
