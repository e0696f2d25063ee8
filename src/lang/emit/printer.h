/* What the writing of statements and of expressions share. */
#ifndef FM_LANG_EMIT_PRINTER_H
#define FM_LANG_EMIT_PRINTER_H

#include "lang/emit/emitter.h"
#include "lang/emit/text.h"

typedef struct fm_printer {
    fm_emitter *e;
    fm_unit *unit;
    const fm_target *target;
    bool has_integers;
    fm_text declarations, loads, code;
    fm_list reads, uniforms;
    int labels, open_loops;
} fm_printer;

/* names.c. Each declares its subject when first asked. */
const char *fm_new_label(fm_printer *p, const char *name);
const char *fm_type_name(const fm_printer *p, fm_kind kind, int width);
const char *fm_sampler_name(fm_printer *p, fm_texture_use use, bool holds_words);
const char *fm_uniform_name(fm_printer *p, const fm_node *node);

/* expression.c. In a pattern, $0 to $3 stand for the node's operands, and @0 to @3 for the same
 * in any parentheses that they need beside an operator. #1 is the opposite of a constant. */
void fm_print_pattern(fm_printer *p, const char *pattern, const fm_node *node);
void fm_print_value(fm_printer *p, const fm_node *node);
void fm_print_index(fm_printer *p, const fm_node *index, int length);
/* How it is computed, even if it has a label. */
void fm_print_operation(fm_printer *p, const fm_node *node);

#endif
