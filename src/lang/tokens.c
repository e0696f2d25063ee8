#include "lang/tokens.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

bool fm_token_starts(const fm_token *token, const char *prefix)
{
    size_t length = strlen(prefix);
    return (size_t)token->length >= length && strncmp(token->text, prefix, length) == 0;
}

bool fm_tokens_match(const fm_token *one, const fm_token *other)
{
    return one->length == other->length &&
           strncmp(one->text, other->text, (size_t)one->length) == 0;
}

bool fm_token_is(const fm_token *token, const char *text)
{
    return strlen(text) == (size_t)token->length && fm_token_starts(token, text);
}

bool fm_token_is_among(const fm_token *token, const char *words)
{
    for (size_t length; *words; words += length + 1) {
        length = strcspn(words, " ");
        if (length == (size_t)token->length && strncmp(words, token->text, length) == 0)
            return true;
    }
    return false;
}

typedef struct scanner {
    char *at;
    fm_token state; /* what the next token starts from */
} scanner;

/* Old drivers refuse other alphabets even there, and differ on a backslash. */
static void pass_comment(scanner *s, const char *end)
{
    for (; s->at < end; s->at++) {
        s->state.line += *s->at == '\n';
        if ((*s->at < ' ' && *s->at != '\n' && *s->at != '\t') || *s->at > '~' || *s->at == '\\')
            *s->at = '?';
    }
}

static void skip_blanks(scanner *s)
{
    for (;;) {
        const char *close = s->at[0] == '/' && s->at[1] == '*' ? strstr(s->at + 2, "*/") : NULL;
        if (close) {
            pass_comment(s, close + 2);
        } else if (s->at[0] == '/' && s->at[1] == '/') {
            pass_comment(s, s->at + strcspn(s->at, "\n"));
        } else if (s->at[0] == '\\' && s->at[1] == '\n') {
            *s->at = ' ';
            s->at += 2;
            s->state.line++;
        } else if (*s->at == '\n') {
            s->at++;
            s->state.line++;
            s->state.starts_line = true;
        } else if (*s->at && strchr(" \t\f\v", *s->at)) {
            s->at++;
        } else {
            return;
        }
    }
}

static size_t number_length(const char *at)
{
    size_t length = strspn(at, LETTERS DIGITS ".");
    bool has_sign =
        strchr("eE", at[length - 1]) && at[1] != 'x' && (at[length] == '-' || at[length] == '+');
    return has_sign ? length + 1 + strspn(at + length + 1, LETTERS DIGITS) : length;
}

static fm_token next_token(scanner *s)
{
    static const char long_symbols[] =
        "<<= >>= ++ -- += -= *= /= %= &= |= ^= == != <= >= && || ^^ << >> ";
    skip_blanks(s);
    s->state.origin++;
    fm_token token = s->state;
    const char *at = token.text = s->at;
    if (!*at)
        return token;
    if (strchr(LETTERS, *at)) {
        token.kind = FM_TOKEN_WORD;
        token.length = (int)strspn(at, LETTERS DIGITS);
    } else if (strspn(at + (*at == '.'), DIGITS) > 0) {
        token.kind = FM_TOKEN_NUMBER;
        token.length = (int)number_length(at);
    } else if (strncmp(at, "/*", 2) == 0) {
        token.kind = FM_TOKEN_STRAY;
        token.length = (int)strlen(at);
    } else {
        token.kind = strchr("+-*/%<>=!&|^~?:;,.()[]{}#", *at) ? FM_TOKEN_SYMBOL : FM_TOKEN_STRAY;
        for (token.length = 3; token.length > 1 && !fm_token_is_among(&token, long_symbols);)
            token.length--;
    }
    s->at += token.length;
    s->state.starts_line = false;
    return token;
}

fm_token *fm_tokenise(char *text)
{
    fm_token *tokens = calloc(strlen(text) + 3, sizeof *tokens);
    if (!tokens)
        return NULL;
    scanner s = { text, { .line = 1, .starts_line = true } };
    fm_token *token = tokens;
    token->text = text;
    do
        *++token = next_token(&s);
    while (token->kind != FM_TOKEN_END);
    return tokens;
}

/* While a bracket is open, its `partner` links it to the one around it. */
void fm_match_brackets(fm_token *tokens)
{
    int innermost = 0, braces = 0, brackets = 0, at = 1;
    for (; tokens[at].kind != FM_TOKEN_END; at++) {
        fm_token *token = &tokens[at];
        if (fm_token_is_among(token, ") ] ") && innermost) {
            int opening = innermost;
            innermost = -tokens[opening].partner;
            tokens[opening].partner = at - opening;
            brackets--;
        }
        braces -= fm_token_is(token, "}");
        token->braces = braces;
        token->brackets = brackets;
        braces += fm_token_is(token, "{");
        tokens[innermost].commas += fm_token_is(token, ",");
        if (fm_token_is_among(token, "( [ ")) {
            token->partner = -innermost;
            innermost = at;
            brackets++;
        }
    }
    tokens[at].braces = braces;
    while (--at > 0)
        tokens[at].partner = FM_MAX(0, tokens[at].partner);
}
