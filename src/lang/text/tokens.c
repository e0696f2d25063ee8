#include "lang/text/tokens.h"

#include <ctype.h>

typedef struct scanner {
    const char *at;
    int line;
    bool starts_line;
} scanner;

static void pass_over(scanner *s, const char *end)
{
    for (; s->at < end; s->at++)
        s->line += *s->at == '\n';
}

static void skip_blanks(scanner *s)
{
    for (;;) {
        const char *close = s->at[0] == '/' && s->at[1] == '*' ? strstr(s->at + 2, "*/") : NULL;
        s->starts_line |= *s->at == '\n';
        if (close)
            pass_over(s, close + 2);
        else if (s->at[0] == '/' && s->at[1] == '/')
            pass_over(s, s->at + strcspn(s->at, "\n"));
        else if (s->at[0] == '\\' && s->at[1] == '\n')
            pass_over(s, s->at + 2);
        else if (*s->at == ' ' || (*s->at >= '\t' && *s->at <= '\f'))
            pass_over(s, s->at + 1);
        else
            return;
    }
}

static bool continues_word(char c)
{
    return c == '_' || (!(c & 0x80) && isalnum(c));
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (continues_word(at[length]))
        length++;
    return length;
}

/* As much as could be one. The parser judges it. */
static size_t number_length(const char *at)
{
    bool is_decimal = at[1] != 'x' && at[1] != 'X';
    size_t length = 1;
    while (continues_word(at[length]) || at[length] == '.' ||
           (is_decimal && (at[length] == '-' || at[length] == '+') && strchr("eE", at[length - 1])))
        length++;
    return length;
}

static size_t symbol_length(const char *at)
{
    if (at[0] == at[1] && strchr("+-&|^<>", *at))
        return strchr("<>", *at) && at[2] == '=' ? 3 : 2;
    return at[1] == '=' && strchr("+-*/%&|^=!<>", *at) ? 2 : 1;
}

static fm_token *next_token(fm_unit *unit, scanner *s)
{
    skip_blanks(s);
    const char *at = s->at;
    fm_token *token = FM_NEW(unit, token, 1);
    *token = (fm_token){ token, .offset = (int)(at - unit->source->text), s->line, FM_TOKEN_END,
                         s->starts_line };
    if (isdigit((unsigned char)at[*at == '.'])) {
        token->kind = FM_TOKEN_NUMBER;
        s->at += number_length(at);
    } else if (continues_word(*at)) {
        token->kind = FM_TOKEN_WORD;
        s->at += word_length(at);
    } else if (at[0] == '/' && at[1] == '*') {
        FM_MISTAKE(unit, token, "this comment is never closed");
    } else if (*at) {
        token->kind = strchr("+-*/%<>=!&|^~?:;,.()[]{}#", *at) ? FM_TOKEN_SYMBOL : FM_TOKEN_STRAY;
        s->at += symbol_length(at);
    }
    token->name = fm_intern(unit, at, (size_t)(s->at - at));
    s->starts_line = false;
    return token;
}

fm_token *fm_tokenise(fm_unit *unit)
{
    scanner s = { unit->source->text, 1, true };
    fm_token *first = next_token(unit, &s);
    for (fm_token *last = first; last->kind != FM_TOKEN_END; last = last->next) {
        last->next = next_token(unit, &s);
        if (last->next->kind == FM_TOKEN_END) /* so that "before the end" shows a line of code */
            last->next->offset = last->offset + (int)strlen(fm_spelling(last));
    }
    return first;
}

int fm_precedence(const fm_token *token)
{
    static const char *const levels[] = { "|| ",    "^^ ",        "&& ",    "| ",   "^ ",    "& ",
                                          "== != ", "< > <= >= ", "<< >> ", "+ - ", "* / % " };
    int level = token->kind == FM_TOKEN_SYMBOL && !strchr(",;)]", *fm_spelling(token))
                    ? (int)FM_COUNT(levels)
                    : 0;
    while (level > 0 && !fm_token_is_among(token, levels[level - 1]))
        level--;
    return level;
}
