/* Finding a kernel's loops, so that each can be guarded. */
#include "lang/source.h"

static bool is_known_beforehand(const fm_source *source, const fm_token *word)
{
    return word->kind != FM_TOKEN_WORD || fm_token_is(word - 1, ".") || fm_is_type(word) ||
           fm_is_built_in(word) ||
           fm_token_is_among(word, "threads fm_min fm_max fm_abs fm_clamp fm_mod fm_div ") ||
           fm_source_find_input(source, word, "_size") >= 0 ||
           fm_source_find_constant(source, word);
}

/* Whether a loop's head leaves its length to the run, so that it could not be unrolled. */
static bool is_open_ended(const fm_source *source, const fm_token *keyword)
{
    bool open = !fm_token_is(keyword, "for") || keyword[1].partner <= 3 || keyword[1].partner > 99;
    for (const fm_token *t = keyword + 2; !open && t <= keyword + keyword[1].partner; t++)
        open = !is_known_beforehand(source, t) && !fm_tokens_match(t, keyword + 2);
    return open;
}

void fm_source_mark_loops(fm_source *source)
{
    int open_dos[FM_DEEPEST_NESTING + 1] = { 0 }; /* by depth of braces */
    for (fm_token *t = source->tokens + 1; t->kind != FM_TOKEN_END; t++) {
        if (!fm_token_is_among(t, "for while do "))
            continue;
        int *dos = &open_dos[t->braces];
        bool is_do = fm_token_is(t, "do");
        fm_token *head_end = is_do ? t : t + 1 + t[1].partner;
        if (fm_token_is(t, "while") && *dos > 0 && fm_token_is_among(t - 1, "} ; ")) {
            --*dos;
        } else if (is_do || t[1].partner) {
            *dos += is_do;
            t->starts_loop = head_end->ends_loop_head = true;
            t->loop = head_end->loop = ++source->loop_count;
            if (!source->open_ended_loop && is_open_ended(source, t))
                source->open_ended_loop = t->line;
        }
    }
}
