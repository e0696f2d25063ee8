/* What a loop changes, found before it is lowered. */
#ifndef FM_LANG_LOWER_SURVEY_H
#define FM_LANG_LOWER_SURVEY_H

#include "lang/lower/lower.h"

typedef struct fm_loop_survey {
    fm_lowering *l;
    fm_list changed; /* the variables from outside it, each with its `change` */
    bool returns, draws;
    int mark;         /* of what it changes; one more marks what it declares or calls */
    int loops, calls; /* around the place that the walk has reached */
} fm_loop_survey;

fm_loop_survey fm_start_survey(fm_lowering *l);
void fm_survey_expression(fm_loop_survey *s, const fm_expression *e);
void fm_survey_statements(fm_loop_survey *s, const fm_statement *first);
void fm_survey_declarations(fm_loop_survey *s, const fm_declaration *first);
void fm_survey_function(fm_loop_survey *s, fm_symbol *function);

/* Whether it has the same value in each iteration, and no effect. */
bool fm_is_invariant(const fm_loop_survey *s, const fm_expression *e);

/* What i++, i -= 2 or i = i + 3 adds to a variable: `sign` times `amount`, where NULL means 1. */
typedef struct fm_increment {
    const fm_symbol *variable; /* NULL if the expression is no such thing */
    const fm_expression *amount;
    int sign;
} fm_increment;
fm_increment fm_as_increment(const fm_expression *e);

#endif
