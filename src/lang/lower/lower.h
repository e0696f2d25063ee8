/* From the tree to the graph. The kernel is run on symbols: each variable holds the nodes of its
 * numbers, and each call runs its function's body. Here the language gets its meaning, and every
 * operation that could go wrong gets its check. */
#ifndef FM_LANG_LOWER_LOWER_H
#define FM_LANG_LOWER_LOWER_H

#include "lang/graph/graph.h"
#include "lang/tree/tree.h"

/* A node for each of its type's numbers. */
typedef fm_node **fm_value;

/* One number of a variable. */
typedef struct fm_cell {
    fm_node *value;
    const char *name;
    const fm_region *saved_for; /* the branch that need not note its earlier value */
} fm_cell;

typedef struct fm_variable {
    /* A real array has a cell for each number of one element, and each holds an FM_OP_ARRAY. */
    bool is_real_array;
    int cell_count;
    fm_cell *cells;
    fm_interval change; /* in one iteration of the loop being surveyed */
} fm_variable;

typedef struct fm_lowering {
    fm_unit *unit;
    fm_graph *g;
    bool only_constants; /* for the checker. A fault is then a mistake in the text */

    const fm_region *branch;
    fm_list changes; /* to cells, since each open branch began */

    /* A jump sets one of these, and the statements after it become a branch. */
    fm_cell *returned, *broke, *continued;
    fm_variable *result;
    const fm_value_type *result_type;

    fm_cell draws; /* of random numbers, so far */
    int mark;
} fm_lowering;

/* program.c */
void fm_lower_program(fm_graph *g, const fm_tree *tree, fm_node **outputs);
/* The value of a name that we declare. */
fm_value fm_lower_given(fm_lowering *l, const fm_expression *name);
fm_node *fm_thread_index(fm_lowering *l);

/* variables.c */
typedef struct fm_branch {
    fm_node *condition;
    const fm_region *outer;
    int changes_before;
} fm_branch;
/* False, with nothing to end, if the condition never holds. */
bool fm_begin_branch(fm_lowering *l, fm_branch *branch, fm_node *condition);
void fm_end_branch(fm_lowering *l, const fm_branch *branch);
/* Gives their earlier values to the cells in `changes`, from that index on. */
void fm_undo_changes(fm_lowering *l, int first);
void fm_set(fm_lowering *l, fm_cell *cell, fm_node *value);
fm_cell fm_new_flag(fm_lowering *l);
fm_value fm_new_value(fm_lowering *l, int size);
/* It holds zeros. `symbol` may be NULL. */
fm_variable *fm_new_variable(fm_lowering *l, const fm_value_type *type, const fm_symbol *symbol);

/* places.c: a variable, or a part of one. */
typedef struct fm_place_option {
    fm_node *condition;
    int first;
} fm_place_option;
typedef struct fm_part {
    const fm_value_type *type;
    const fm_symbol *symbol;
    fm_variable *variable;    /* NULL for a uniform that is set */
    fm_node *element;         /* of a real array */
    fm_place_option *options; /* where it starts: one for each value of its other indices */
    int option_count;
    bool is_swizzled;
    int swizzle[4];
} fm_part;
fm_part fm_whole_variable(fm_lowering *l, fm_variable *variable, const fm_value_type *type,
                          const fm_symbol *symbol);
fm_part fm_find_part(fm_lowering *l, const fm_expression *e);
fm_value fm_read(fm_lowering *l, const fm_part *part);
void fm_write(fm_lowering *l, const fm_part *part, fm_value value, const fm_token *at);

/* expressions.c */
fm_value fm_lower_expression(fm_lowering *l, const fm_expression *e);
/* Whole numbers become floats if the kind is real. */
fm_value fm_as_kind(fm_lowering *l, fm_value value, const fm_value_type *type, fm_kind kind);
fm_value fm_call_function(fm_lowering *l, const fm_symbol *function, fm_value *arguments);

/* arithmetic.c: on single numbers. */
void fm_check(fm_lowering *l, fm_node *wrong, fm_fault_kind kind, const fm_token *at,
              const char *subject, fm_node *const values[FM_FAULT_VALUES]);
fm_node *fm_is_outside(fm_graph *g, fm_node *index, fm_node *length);
fm_node *fm_keep_exact(fm_lowering *l, fm_node *number, const fm_token *at);
fm_node *fm_operate(fm_lowering *l, const char *operation, fm_node *a, fm_node *b,
                    const fm_token *at);
fm_node *fm_checked_negation(fm_lowering *l, fm_node *a, const fm_token *at);
fm_division fm_checked_division(fm_lowering *l, fm_node *a, fm_node *b, bool floors,
                                const fm_token *at);
fm_node *fm_cast(fm_lowering *l, fm_node *number, fm_kind kind, const fm_token *at);

/* reads.c */
fm_node *fm_lower_read(fm_lowering *l, const fm_expression *call);
/* Three, x first. Input -1 stands for the outputs. */
fm_value fm_lower_sizes(fm_lowering *l, int input);
fm_node *fm_thread_along(fm_lowering *l, int axis);
/* Refuses an array whose indices would not be exact. */
void fm_require_exact(fm_lowering *l, const fm_token *at, const fm_form *form, bool is_flat);

/* statements.c */
void fm_lower_declaration(fm_lowering *l, const fm_declaration *d);
/* Up to the end of their list, or a label. */
void fm_lower_statements(fm_lowering *l, const fm_statement *s);
fm_node *fm_has_not_jumped(fm_lowering *l);

/* loops.c */
void fm_lower_loop(fm_lowering *l, const fm_statement *s);
void fm_lower_fold(fm_lowering *l, fm_symbol *fold);

#endif
