/* A kernel as a list of operations on single numbers, each made once and never changed. There are
 * no variables, calls or jumps: a branch ends in selections, and a loop carries values around.
 *
 * Asking for an operation folds its constants, simplifies it, finds its range, and gives back an
 * equal one if that is at hand. So the passes get all of that just by building. */
#ifndef FM_LANG_GRAPH_GRAPH_H
#define FM_LANG_GRAPH_GRAPH_H

#include <math.h>

#include "lang/fault.h"
#include "lang/functions.h"
#include "lang/unit.h"

enum {
    FM_MOST_OPERANDS = 4
};

typedef enum fm_op {
    /* These have no operands, and no place in the list. */
    FM_OP_CONSTANT,  /* `number` */
    FM_OP_PARAMETER, /* a uniform of ours, called `about`, whose value is `number` */
    FM_OP_THREAD,    /* on axis `detail`. Expansion replaces it */
    FM_OP_PIXEL,     /* on axis `detail` */

    FM_OP_NEGATE,
    FM_OP_ABS,
    FM_OP_FLOOR,
    FM_OP_NOT, /* this and the next three take bools, or bits */
    FM_OP_AND,
    FM_OP_OR,
    FM_OP_XOR,
    FM_OP_ADD,
    FM_OP_SUBTRACT,
    FM_OP_MULTIPLY,
    FM_OP_DIVIDE,    /* of floats */
    FM_OP_QUOTIENT,  /* of whole numbers that are not negative */
    FM_OP_REMAINDER, /* likewise; the third operand is their quotient */
    FM_OP_MIN,
    FM_OP_MAX,
    FM_OP_SHIFT_LEFT,
    FM_OP_SHIFT_RIGHT,
    FM_OP_LESS,
    FM_OP_AT_MOST,
    FM_OP_EQUAL,
    FM_OP_OVERFLOWS, /* whether the operation `detail` would leave the exact range */
    FM_OP_SELECT,
    FM_OP_CONVERT, /* between numbers, toward zero */
    FM_OP_OPAQUE,  /* its operand, which the driver cannot see through */
    FM_OP_CALL,    /* of the fm_function `about` */

    FM_OP_CHANNEL, /* `detail`, of a texel or a pair */
    FM_OP_UNIFORM, /* number `detail` of the user's `about`; of an array, the operand's element */
    FM_OP_READ,   /* input `detail` at x, y and z, in the fm_reading `number`. Expansion replaces */
    FM_OP_STRAYS, /* whether an offset on axis `detail` leaves the output. So it does this */
    FM_OP_FETCH,  /* the texel of the fm_sampler `about` at x and y; or else the fragment's own */
    FM_OP_LOAD,   /* an array's element */

    /* No two of these are equal. */
    FM_OP_ARRAY,   /* of `length` zeros */
    FM_OP_STORE,   /* the array, with an element replaced if the fourth operand holds */
    FM_OP_CHECK,   /* the fm_fault `about`, if its first operand holds. Expansion replaces it */
    FM_OP_REGION,  /* starts the fm_region `about`. A branch's condition, or a loop's length */
    FM_OP_CARRIED, /* its first operand, and then the second one's value in the iteration before */
    FM_OP_TURN,    /* counts a loop's iterations from 0. Expansion replaces it */
    FM_OP_WHILE    /* leaves the loop unless its operand holds */
} fm_op;

typedef enum fm_reading {
    FM_READ_OWN,
    FM_READ_NEAR,
    FM_READ_AT,
    FM_READ_FLAT
} fm_reading;

/* For a float, an infinite end means that nothing is known: it may be NaN. */
typedef struct fm_interval {
    double low, high;
} fm_interval;

typedef struct fm_node {
    fm_op op;
    fm_kind kind;
    struct fm_node *in[FM_MOST_OPERANDS];
    int detail;
    double number;
    const void *about;

    int width;  /* 2 or 4 for a vector; or else 0 */
    int length; /* of an array; or else 0 */
    fm_interval range;
    bool follows_launch; /* its range is this run's, and may decide checks but not shape the code */
    const char *name;    /* of a variable that held it */
    int index;           /* from 0, in order of creation */
    struct fm_region *region;
    struct fm_node *next, *same_hash;
} fm_node;

typedef enum fm_region_form {
    FM_BRANCH,
    FM_LOOP,
    FM_PASSES /* a loop whose iterations are passes */
} fm_region_form;

/* A stretch of the list. A loop starts with what it carries. */
typedef struct fm_region {
    fm_region_form form;
    struct fm_region *outer;
    fm_node *head, *test, *last; /* `last` is NULL while it is open */
    int facts_before;

    int offset;         /* of a loop in the text */
    fm_interval turns;  /* of a loop; with no bound, up to infinity */
    int turns_per_pass; /* of FM_PASSES */
    bool may_end_early;

    /* For one time through, and with its loops' iterations multiplied in. */
    double size, work, inner_turns;
    int inner_loops;
} fm_region;

typedef struct fm_graph {
    fm_unit *unit;
    fm_node *first, *last;
    int count;
    fm_region *region; /* that is being built; NULL at the top */
    fm_node **buckets;
    size_t bucket_count;
    fm_list facts;
} fm_graph;

/* graph.c. The node may be an earlier one, or a simpler one. */
fm_node *fm_make(fm_graph *g, fm_node wanted);
fm_node *fm_constant(fm_graph *g, fm_kind kind, double number);
/* A whole number that is set for each draw. */
fm_node *fm_parameter(fm_graph *g, const char *name, fm_interval range, bool follows_launch);
/* One that follows from the arrays' shapes, and is a constant if those are fixed. */
fm_node *fm_shape_number(fm_graph *g, const char *what, const char *array, size_t value);

fm_region *fm_open_region(fm_graph *g, fm_region_form form, fm_node *operand);
void fm_close_region(fm_graph *g);
fm_node *fm_carry(fm_graph *g, fm_node *initial, fm_interval range);
void fm_continue_while(fm_graph *g, fm_node *condition);
int fm_cost(const fm_target *target, const fm_node *node);

/* simplify.c: an equal node that is simpler; or NULL. */
fm_node *fm_simplify(fm_graph *g, fm_node *wanted);
/* evaluate.c: false unless its operands are constants, and it can be worked out now. */
bool fm_evaluate(const fm_target *target, const fm_node *node, double *value);

/* ranges.c */
fm_interval fm_whole_range(fm_kind kind);
fm_interval fm_find_range(const fm_target *target, const fm_node *node);
/* Of an addition, a subtraction or a multiplication, if nothing wrapped or rounded. */
fm_interval fm_exact_result(fm_op op, fm_interval a, fm_interval b);

/* facts.c. What is learnt in a region is forgotten when it closes. */
void fm_narrow(fm_graph *g, fm_node *node, fm_interval range, bool follows_launch);
void fm_assume(fm_graph *g, fm_node *condition, bool holds);
void fm_forget_facts(fm_graph *g, int kept);
/* The node, or what it is known to be here. */
fm_node *fm_settled(fm_graph *g, fm_node *node);

/* divide.c: of whole numbers, with any signs. */
typedef struct fm_division {
    fm_node *quotient, *remainder;
} fm_division;
fm_division fm_divide_sizes(fm_graph *g, fm_node *a, fm_node *b);
fm_division fm_divide_whole(fm_graph *g, fm_node *a, fm_node *b, bool floors);

static inline bool fm_is_constant(const fm_node *node)
{
    return node->op == FM_OP_CONSTANT;
}

static inline bool fm_equals(const fm_node *node, double number)
{
    return fm_is_constant(node) && node->number == number;
}

static inline bool fm_is_leaf(const fm_node *node)
{
    return node->op <= FM_OP_PIXEL;
}

/* Unless it has one. */
static inline fm_node *fm_give_name(fm_node *node, const char *name)
{
    if (!node->name && !fm_is_leaf(node))
        node->name = name;
    return node;
}

static inline bool fm_is_finite(const fm_node *node)
{
    return isfinite(node->range.low) && isfinite(node->range.high);
}

/* On this run. */
static inline bool fm_lies_within(const fm_node *node, double low, double high)
{
    return node->range.low >= low && node->range.high <= high;
}

/* On every run that will share this code. */
static inline bool fm_always_within(const fm_node *node, double low, double high)
{
    return !node->follows_launch && fm_lies_within(node, low, high);
}

/* The ints that are exact. */
static inline fm_interval fm_exact_ints(const fm_target *target)
{
    return (fm_interval){ target->has_integers ? INT32_MIN : -target->exact_range,
                          target->exact_range };
}

static inline bool fm_region_holds(const fm_region *region, const fm_node *node)
{
    return !fm_is_leaf(node) && node->index > region->head->index &&
           (!region->last || node->index <= region->last->index);
}

static inline bool fm_has_too_many_loops(const fm_unit *unit, const fm_region *region)
{
    return unit->parts_loops && region->inner_loops >= FM_FEW_LOOPS;
}

static inline fm_node *fm_int(fm_graph *g, double number)
{
    return fm_constant(g, FM_SIGNED, number);
}

static inline fm_node *fm_real(fm_graph *g, double number)
{
    return fm_constant(g, FM_REAL, number);
}

static inline fm_node *fm_truth(fm_graph *g, bool holds)
{
    return fm_constant(g, FM_BOOLEAN, holds);
}

/* `b` may be NULL. */
static inline fm_node *fm_apply(fm_graph *g, fm_op op, fm_node *a, fm_node *b)
{
    bool compares = op >= FM_OP_LESS && op <= FM_OP_EQUAL;
    return fm_make(g, (fm_node){ op, compares ? FM_BOOLEAN : a->kind, { a, b } });
}

#define fm_negate(g, a) fm_apply(g, FM_OP_NEGATE, a, NULL)
#define fm_abs(g, a) fm_apply(g, FM_OP_ABS, a, NULL)
#define fm_floor(g, a) fm_apply(g, FM_OP_FLOOR, a, NULL)
#define fm_not(g, a) fm_apply(g, FM_OP_NOT, a, NULL)
#define fm_opaque(g, a) fm_apply(g, FM_OP_OPAQUE, a, NULL)

static inline fm_node *fm_select(fm_graph *g, fm_node *condition, fm_node *yes, fm_node *no)
{
    return fm_make(g, (fm_node){ FM_OP_SELECT, yes->kind, { condition, yes, no } });
}

static inline fm_node *fm_convert(fm_graph *g, fm_node *number, fm_kind kind)
{
    return fm_make(g, (fm_node){ FM_OP_CONVERT, kind, { number } });
}

static inline fm_node *fm_channel(fm_graph *g, fm_node *vector, int channel)
{
    return fm_make(g, (fm_node){ FM_OP_CHANNEL, vector->kind, { vector }, channel });
}

#define fm_and(g, a, b) fm_apply(g, FM_OP_AND, a, b)
#define fm_or(g, a, b) fm_apply(g, FM_OP_OR, a, b)
#define fm_add(g, a, b) fm_apply(g, FM_OP_ADD, a, b)
#define fm_subtract(g, a, b) fm_apply(g, FM_OP_SUBTRACT, a, b)
#define fm_multiply(g, a, b) fm_apply(g, FM_OP_MULTIPLY, a, b)
#define fm_divide(g, a, b) fm_apply(g, FM_OP_DIVIDE, a, b)
#define fm_min(g, a, b) fm_apply(g, FM_OP_MIN, a, b)
#define fm_max(g, a, b) fm_apply(g, FM_OP_MAX, a, b)
#define fm_less(g, a, b) fm_apply(g, FM_OP_LESS, a, b)
#define fm_at_most(g, a, b) fm_apply(g, FM_OP_AT_MOST, a, b)
#define fm_equal(g, a, b) fm_apply(g, FM_OP_EQUAL, a, b)

#endif
