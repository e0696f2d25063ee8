/* Names. Each points to its innermost symbol, and that to the one which it hides. */
#include "lang/check/checker.h"

static fm_symbol *introduce(fm_checker *c, fm_name *name, fm_symbol_role role,
                            const fm_value_type *type)
{
    fm_symbol *symbol = FM_NEW(c->unit, symbol, 1);
    *symbol = (fm_symbol){ role, name, type, .scope = c->scope, .hidden = name->symbol };
    if (c->scope > 0)
        fm_append(c->unit, &c->in_scope, symbol);
    return name->symbol = symbol;
}

static fm_symbol *provide(fm_checker *c, const char *name, fm_symbol_role role,
                          const fm_value_type *type)
{
    return introduce(c, fm_intern(c->unit, name, strlen(name)), role, type);
}

static void declare_types(fm_checker *c)
{
    provide(c, "void", FM_IS_TYPE, &fm_void);
    for (fm_kind kind = FM_BOOLEAN; kind <= FM_REAL; kind++)
        for (int length = 1; length <= 4 && (kind != FM_UNSIGNED || c->unit->version >= 130);
             length++)
            provide(c, fm_vector_type(kind, length)->name, FM_IS_TYPE,
                    fm_vector_type(kind, length));
    for (int columns = 2; columns <= 4; columns++) {
        for (int rows = 2; rows <= 4; rows++)
            introduce(c, fm_name_of(c->unit, "mat%dx%d", columns, rows), FM_IS_TYPE,
                      fm_matrix_type(columns, rows));
        introduce(c, fm_name_of(c->unit, "mat%d", columns), FM_IS_TYPE,
                  fm_matrix_type(columns, columns));
    }
}

static const fm_value_type *element_of(const fm_form *form)
{
    return fm_scalar_type(form ? fm_kind_of_element(form->type) : FM_REAL);
}

static void declare_size(fm_checker *c, fm_name *name, int input)
{
    fm_symbol *size = introduce(c, name, FM_IS_SIZE, fm_vector_type(FM_SIGNED, 3));
    size->number = input;
    size->depends_on_shapes = true;
}

void fm_declare_ours(fm_checker *c)
{
    const fm_source *source = c->unit->source;
    const fm_launch *launch = c->unit->launch;
    c->scope = -1;
    declare_types(c);
    for (int list = 0; list < 2; list++)
        for (const fm_builtin *b = list ? fm_vector_builtins : fm_scalar_builtins; b->name; b++)
            provide(c, b->name, FM_IS_BUILTIN, NULL)->builtin = b;
    for (int i = 0; i < source->input_count; i++) {
        const fm_value_type *type = element_of(launch ? &launch->inputs[i] : NULL);
        const char *name = source->inputs[i].name;
        provide(c, name, FM_IS_INPUT, type)->number = i;
        introduce(c, fm_name_of(c->unit, "%s_near", name), FM_IS_NEIGHBOUR, type)->number = i;
    }

    c->scope = 0;
    provide(c, "thread", FM_IS_THREAD, fm_vector_type(FM_SIGNED, 3));
    provide(c, "thread_index", FM_IS_THREAD_INDEX, fm_scalar_type(FM_SIGNED));
    provide(c, "fm_step", FM_IS_STEP, fm_scalar_type(FM_SIGNED));
    declare_size(c, fm_name_of(c->unit, "threads"), -1);
    for (int i = 0; i < source->input_count; i++)
        declare_size(c, fm_name_of(c->unit, "%s_size", source->inputs[i].name), i);
    for (int i = 0; i < source->output_count; i++)
        c->tree->outputs[i] = provide(c, source->outputs[i], FM_IS_OUTPUT,
                                      element_of(launch ? &launch->outputs[i] : NULL));
}

void fm_enter_scope(fm_checker *c)
{
    c->scope++;
}

void fm_leave_scope(fm_checker *c)
{
    for (; c->in_scope.count > 0; c->in_scope.count--) {
        fm_symbol *symbol = c->in_scope.items[c->in_scope.count - 1];
        if (symbol->scope < c->scope)
            break;
        symbol->name->symbol = symbol->hidden;
    }
    c->scope--;
}

static bool starts_with(const fm_token *name, const char *prefix)
{
    return strncmp(fm_spelling(name), prefix, strlen(prefix)) == 0;
}

fm_symbol *fm_declare(fm_checker *c, const fm_token *name, fm_symbol_role role,
                      const fm_value_type *type)
{
    const char *text = fm_spelling(name);
    const fm_symbol *earlier = name->name->symbol;
    if (starts_with(name, "gl_") || starts_with(name, "fm_") || starts_with(name, "FM_"))
        FM_WRONG(c, name, "names that start with %.3s are kept for the library", text);
    if (earlier && earlier->role == FM_IS_OUTPUT)
        FM_WRONG(c, name,
                 "this declares a new '%s', which hides the output. Give it another name, or, to "
                 "set the output, assign to it without a type",
                 text);
    if (earlier && earlier->role == FM_IS_TYPE && !earlier->token)
        FM_WRONG(c, name, "%s is a type, and cannot name anything else", text);
    if (earlier && earlier->role == FM_IS_INPUT && (role == FM_IS_FUNCTION || role == FM_IS_TYPE))
        FM_WRONG(c, name, "this has the name of an input; rename one of them");
    if (earlier && earlier->scope == c->scope && (role != FM_IS_FUNCTION || earlier->role != role))
        FM_WRONG(c, name, "'%.80s' is already declared%s", text,
                 earlier->token ? "" : " by the library");
    fm_symbol *symbol = introduce(c, name->name, role, type);
    symbol->token = name;
    return symbol;
}

static _Noreturn void unknown(fm_checker *c, const fm_token *name)
{
    const char *text = fm_spelling(name);
    if (starts_with(name, "gl_") || starts_with(name, "texture") ||
        fm_token_is_among(name, "dFdx dFdy fwidth "))
        FM_WRONG(c, name,
                 "%.80s is not for kernels. The position is `thread`, inputs are read as a(), and "
                 "results are assigned to outputs",
                 text);
    if (fm_token_is_among(name, "noise1 noise2 noise3 noise4 rand random "))
        FM_WRONG(c, name, "there is no %s. For random numbers, call fm_random() or fm_normal()",
                 text);
    if (fm_token_is_among(name, "uint uvec2 uvec3 uvec4 "))
        FM_WRONG(c, name, "%s needs #version 130 at the top", text);
    if (starts_with(name, "fm_"))
        FM_WRONG(
            c, name,
            "there is no %.80s. The library has fm_step, fm_random, fm_normal, fm_mod, fm_div, "
            "fm_min, fm_max, fm_abs, fm_clamp, fm_assert, fm_rounded, fm_divide, and fm_ext_add, "
            "_sub, _mul, _div and _sqrt",
            text);
    FM_WRONG(c, name, "'%.80s' is not declared above this point, and is no input or output", text);
}

fm_symbol *fm_look_up(fm_checker *c, const fm_token *name, bool is_called)
{
    fm_symbol *symbol = name->name->symbol;
    if (!symbol)
        unknown(c, name);
    /* A variable may share an input's name. */
    for (fm_symbol *outer = symbol; is_called && outer && outer->role != FM_IS_FUNCTION;
         outer = outer->hidden)
        if (outer->role == FM_IS_INPUT)
            symbol = outer;
    symbol->is_used = true;
    return symbol;
}
