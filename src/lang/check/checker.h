/* What the checker's files share. */
#ifndef FM_LANG_CHECK_CHECKER_H
#define FM_LANG_CHECK_CHECKER_H

#include "lang/lower/builtins.h"

typedef struct fm_checker {
    fm_unit *unit;
    fm_tree *tree;
    fm_lowering constants; /* works out their values */

    int scope; /* 0 for globals, and -1 for built-ins */
    fm_list in_scope, functions, uniforms, ambiguous_divisions;
    fm_symbol *function;      /* NULL between functions */
    bool is_in_loop, *breaks; /* NULL outside loops and switches */
    bool lacks_shapes;        /* a survey has met an array whose length needs them */
} fm_checker;

#define FM_WRONG(c, token, ...) FM_MISTAKE((c)->unit, token, __VA_ARGS__)

/* scope.c */
void fm_declare_ours(fm_checker *c);
void fm_enter_scope(fm_checker *c);
void fm_leave_scope(fm_checker *c);
fm_symbol *fm_declare(fm_checker *c, const fm_token *name, fm_symbol_role role,
                      const fm_value_type *type);
fm_symbol *fm_look_up(fm_checker *c, const fm_token *name, bool is_called);

/* declarations.c */
const fm_value_type *fm_with_extent(fm_checker *c, const fm_value_type *element,
                                    const fm_brackets *extent);
void fm_check_declaration(fm_checker *c, fm_declaration *d);

/* statements.c. False if it always jumps. */
bool fm_check_statements(fm_checker *c, fm_statement *first);

/* expressions.c */
const fm_value_type *fm_check_expression(fm_checker *c, fm_expression *e);
/* As one that is used whole, and so has a value and a size. */
const fm_value_type *fm_check_value(fm_checker *c, fm_expression *e);
/* For one that has been checked. `role` completes "... must be int". */
void fm_require_type(fm_checker *c, fm_expression *e, const fm_value_type *wanted,
                     const char *role);
void fm_require_changeable(fm_checker *c, const fm_expression *e);
/* False unless it is a constant that does not depend on shapes which are not fixed. */
bool fm_has_known_value(fm_checker *c, const fm_expression *e, double *value);

/* operators.c: of a unary or binary expression or an assignment, whose operands are checked. */
const fm_value_type *fm_check_operator(fm_checker *c, fm_expression *e);

/* calls.c */
const fm_value_type *fm_check_call(fm_checker *c, fm_expression *e);
/* signatures.c: NULL if the built-in takes no such arguments. */
const fm_value_type *fm_match_builtin(fm_checker *c, fm_expression *e, const fm_builtin *builtin);

/* ambiguous.c */
void fm_note_ambiguity(fm_checker *c, fm_expression *e);
/* The types that it may take. */
const fm_value_type *fm_type_as_real(const fm_expression *e);
const fm_value_type *fm_type_as_whole(const fm_expression *e);
void fm_make_whole(fm_expression *e);
void fm_expect_real(fm_checker *c, fm_expression *e);
void fm_warn_of_ambiguous_divisions(fm_checker *c);

#endif
