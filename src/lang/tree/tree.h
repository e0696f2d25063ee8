/* A kernel as a tree. The parser builds it, and the checker adds types and symbols. */
#ifndef FM_LANG_TREE_TREE_H
#define FM_LANG_TREE_TREE_H

#include "lang/text/tokens.h"
#include "lang/tree/types.h"

typedef struct fm_expression fm_expression;
typedef struct fm_statement fm_statement;
typedef struct fm_declaration fm_declaration;

typedef enum fm_symbol_role {
    FM_IS_TYPE,
    FM_IS_FUNCTION,
    FM_IS_BUILTIN,
    FM_IS_INPUT,
    FM_IS_NEIGHBOUR, /* NAME_near */
    /* The rest have values, */
    FM_IS_VARIABLE,
    FM_IS_OUTPUT,
    /* and these cannot be changed. */
    FM_IS_READ_ONLY, /* a const parameter */
    FM_IS_CONSTANT,
    FM_IS_UNIFORM,
    FM_IS_THREAD,
    FM_IS_THREAD_INDEX,
    FM_IS_STEP,
    FM_IS_SIZE /* `threads`, or NAME_size */
} fm_symbol_role;

/* What a name means. */
typedef struct fm_symbol {
    fm_symbol_role role;
    fm_name *name;
    const fm_value_type *type; /* of a function, what it returns */
    const fm_token *token;     /* that declares it; NULL for ours */
    int number;                /* among the inputs, outputs or uniforms; -1 for `threads` */
    int scope;
    struct fm_symbol *hidden; /* of the same name: in an outer scope, or an overload */
    const struct fm_builtin *builtin;
    const fm_declaration *function; /* its definition, or until then its prototype */
    fm_list calls;                  /* that it makes */
    bool is_used, is_indexed_by_variable, depends_on_shapes;
    int mark, read_mark; /* for walks of the tree */

    /* GLSL has no recursion, so a variable never has two lives at once. */
    struct fm_variable *variable;
} fm_symbol;

typedef enum fm_expression_form {
    FM_LITERAL,
    FM_NAME,
    FM_UNARY,   /* + - ! ~ */
    FM_BINARY,  /* the comma too */
    FM_ASSIGN,  /* = and += */
    FM_COUNTER, /* ++ and -- */
    FM_CHOICE,  /* ?: */
    FM_CALL,    /* of a function, an input or a constructor */
    FM_INDEX,
    FM_MEMBER, /* or swizzle */
    FM_LENGTH
} fm_expression_form;

struct fm_expression {
    fm_expression_form form;
    const fm_token *token;      /* the operator, the name or the number */
    fm_expression *first;       /* operand */
    fm_expression *next;        /* operand of the same expression */
    fm_expression *outer;       /* the binary expression whose first operand it is */
    struct fm_brackets *extent; /* of an array's constructor */
    double number;              /* a literal's value, or where a member starts in its struct */
    char operation[3];          /* "+" for +, += and ++; "" for = */
    bool is_postfix;

    bool is_constant, depends_on_shapes;
    bool is_ambiguous;    /* see check/ambiguous.c */
    fm_kind operand_kind; /* if real, its whole operands are converted */
    const fm_value_type *type;
    fm_symbol *symbol;
};

static inline bool fm_operation_is(const fm_expression *e, const char *list)
{
    return fm_is_among(e->operation, list);
}

/* A long sum is a deep tree. So a chain of binary expressions is walked by a loop: down to this
 * operand, and back up through `outer`. */
static inline fm_expression *fm_leftmost(const fm_expression *e)
{
    while (e->form == FM_BINARY)
        e = e->first;
    return (fm_expression *)e;
}

/* Which component a letter of a swizzle names. */
static inline int fm_swizzled(char letter)
{
    static const char letters[] = "xyzwrgbastpq";
    return strchr(letters, letter) ? (int)(strchr(letters, letter) - letters) % 4 : -1;
}

typedef struct fm_brackets {
    const fm_token *token;
    fm_expression *length; /* NULL for [] */
} fm_brackets;

/* A type as it was written, with its qualifiers. */
typedef struct fm_written_type {
    const fm_token *token; /* its name, or "struct" */
    const fm_token *struct_name;
    fm_declaration *members;
    fm_brackets *extent;
    const fm_token *constant, *uniform, *direction; /* NULL where there is no such qualifier */
    const fm_value_type *type;
} fm_written_type;

/* One name. `float a, b;` is two, which share their written type. */
struct fm_declaration {
    fm_declaration *next;
    fm_written_type *written;
    const fm_token *name; /* NULL for a bare struct, or a parameter that has none */
    fm_brackets *extent;
    fm_expression *initialiser;
    bool is_function, may_be_skipped; /* by a switch */
    fm_declaration *parameters;
    fm_statement *body; /* NULL for a prototype */
    double *defaults;   /* of a uniform, in a survey */
    fm_symbol *symbol;
};

static inline bool fm_is_copied_in(const fm_declaration *parameter)
{
    return !parameter->written->direction || !fm_token_is(parameter->written->direction, "out");
}

static inline bool fm_is_copied_out(const fm_declaration *parameter)
{
    return parameter->written->direction && !fm_token_is(parameter->written->direction, "in");
}

typedef enum fm_statement_form {
    FM_BLOCK,
    FM_DECLARE,
    FM_EVALUATE,
    FM_IF,
    FM_REPEAT, /* for and while */
    FM_DO,
    FM_SWITCH,
    FM_CASE, /* with no expression, default */
    FM_BREAK,
    FM_CONTINUE,
    FM_RETURN
} fm_statement_form;

struct fm_statement {
    fm_statement_form form;
    const fm_token *token;
    fm_statement *next;
    fm_expression *expression;    /* or condition */
    fm_declaration *declarations; /* in a loop, the one that its condition may be */
    fm_statement *body, *otherwise;
    fm_statement *start; /* of a `for`, like `step` */
    fm_expression *step;
    double label; /* of a case */
};

/* The functions that we call, in that order. */
enum {
    FM_START,
    FM_FOLD,
    FM_FINISH,
    FM_ENTRY_COUNT
};

typedef struct fm_tree {
    fm_declaration *globals;
    fm_symbol *outputs[FM_MAX_ARRAYS], *entries[FM_ENTRY_COUNT];
} fm_tree;

/* parse.c */
fm_tree *fm_parse(fm_unit *unit, const fm_token *first);

#endif
