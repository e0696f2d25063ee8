/* Declarations of variables, structs and functions. */
#include "lang/check/checker.h"

enum {
    MOST_OVERLOADS = 256
};

/* 0 if a survey cannot know. */
static int length_of(fm_checker *c, fm_expression *length)
{
    if (c->lacks_shapes)
        return 0;
    fm_check_value(c, length);
    fm_make_whole(length);
    if (!length->is_constant || length->type->family != FM_SCALAR ||
        !fm_is_whole(length->type->kind))
        FM_WRONG(c, length->token, "an array's length must be a constant int");
    double value;
    if (fm_has_known_value(c, length, &value)) {
        if (value < 1)
            FM_WRONG(c, length->token, "an array needs at least 1 element, not %.0f", value);
        return (int)fmin(value, FM_LARGEST_VALUE + 1);
    }
    if (c->unit->launch) {
        c->unit->strategy.fixes_shapes = true;
        fm_try_again(c->unit);
    }
    c->lacks_shapes = true;
    return 0;
}

const fm_value_type *fm_with_extent(fm_checker *c, const fm_value_type *element,
                                    const fm_brackets *extent)
{
    if (!extent)
        return element;
    if (element->family == FM_ARRAY_OF || element == &fm_void)
        FM_WRONG(c, extent->token, "there are no arrays of %s", element->name);
    int length = extent->length ? length_of(c, extent->length) : 0;
    if ((double)length * element->size > FM_LARGEST_VALUE)
        FM_WRONG(c, extent->token, "a variable may hold %d numbers. Pass more as an input",
                 FM_LARGEST_VALUE);
    return fm_array_of(c->unit, element, length);
}

static const fm_value_type *type_of(fm_checker *c, fm_declaration *d);

static bool lacks_length(const fm_checker *c, const fm_value_type *type)
{
    return type->family == FM_ARRAY_OF && type->length == 0 && !c->lacks_shapes;
}

static bool has_qualifiers(const fm_written_type *written)
{
    return written->constant || written->uniform || written->direction;
}

static const fm_value_type *structure(fm_checker *c, const fm_written_type *written)
{
    fm_value_type *type = FM_NEW(c->unit, type, 1);
    *type = (fm_value_type){ written->struct_name ? fm_spelling(written->struct_name) : "struct",
                             FM_STRUCT };
    fm_member **link = (fm_member **)&type->members;
    for (fm_declaration *d = written->members; d; d = d->next, link = &(*link)->next) {
        const fm_value_type *own = type_of(c, d);
        if (!d->name || d->is_function || d->initialiser || has_qualifiers(d->written) ||
            own == &fm_void || lacks_length(c, own))
            FM_WRONG(c, d->written->token,
                     "a member is a type and a name, with any array's length");
        for (const fm_member *other = type->members; other;
             other = other->next, fm_spend(c->unit, 1))
            if (other->name == d->name->name)
                FM_WRONG(c, d->name, "'%.80s' is already a member", fm_spelling(d->name));
        *link = FM_NEW(c->unit, *link, 1);
        **link = (fm_member){ NULL, d->name->name, own, type->size };
        type->size += own->size;
        type->depth = FM_MAX(type->depth, own->depth + 1);
        if (type->size > FM_LARGEST_VALUE || type->depth > FM_DEEPEST_NESTING)
            FM_WRONG(c, d->name, "a struct may hold %d numbers, and be nested %d deep",
                     FM_LARGEST_VALUE, FM_DEEPEST_NESTING);
    }
    if (written->struct_name)
        fm_declare(c, written->struct_name, FM_IS_TYPE, type);
    return type;
}

static const fm_value_type *named_type(fm_checker *c, const fm_token *name)
{
    const fm_symbol *symbol = fm_look_up(c, name, false);
    if (symbol->role != FM_IS_TYPE)
        FM_WRONG(c, name, "'%.80s' is not a type", fm_spelling(name));
    return symbol->type;
}

static const fm_value_type *type_of(fm_checker *c, fm_declaration *d)
{
    fm_written_type *written = d->written;
    if (!written->type)
        written->type = fm_with_extent(
            c, written->members ? structure(c, written) : named_type(c, written->token),
            written->extent);
    return fm_with_extent(c, written->type, d->extent);
}

static void add_uniform(fm_checker *c, fm_declaration *d)
{
    fm_symbol *symbol = d->symbol;
    const fm_value_type *type = symbol->type;
    const fm_value_type *element = type->family == FM_ARRAY_OF ? type->element : type;
    if (c->function)
        FM_WRONG(c, d->written->uniform, "a uniform belongs outside the functions");
    if (!fm_is_basic(element) ||
        (element->family == FM_MATRIX && element->length != element->element->size))
        FM_WRONG(c, d->name,
                 "a uniform is a number, a vector, a square matrix or an array of them. Pass other "
                 "data as an input");
    if (c->uniforms.count == FM_MOST_USER_UNIFORMS || type->size > FM_LONGEST_UNIFORM ||
        strlen(fm_spelling(d->name)) > FM_LONGEST_NAME)
        FM_WRONG(c, d->name,
                 "a kernel may have %d uniforms of up to %d numbers, with names of up to %d "
                 "characters",
                 FM_MOST_USER_UNIFORMS, FM_LONGEST_UNIFORM, FM_LONGEST_NAME);
    symbol->number = c->uniforms.count;
    fm_append(c->unit, &c->uniforms, d);

    if (d->initialiser && !c->unit->launch && !c->lacks_shapes &&
        !d->initialiser->depends_on_shapes) {
        fm_value value = fm_lower_expression(&c->constants, d->initialiser);
        d->defaults = FM_NEW(c->unit, d->defaults, type->size);
        for (int i = 0; i < type->size; i++)
            d->defaults[i] = value[i]->number;
    }

    /* With no length, it is as long as its value. */
    if (type->is_open && !c->unit->launch)
        c->lacks_shapes = true;
    else if (type->is_open)
        symbol->type =
            fm_array_of(c->unit, element,
                        FM_MAX(1, c->unit->source->uniforms[symbol->number].count / element->size));
}

/* Gives the variable's type, which may take its length from here. */
static const fm_value_type *check_initialiser(fm_checker *c, fm_declaration *d,
                                              const fm_value_type *type)
{
    const fm_value_type *given = fm_check_value(c, d->initialiser);
    if (lacks_length(c, type) && given->family == FM_ARRAY_OF)
        type = fm_array_of(c->unit, type->element, given->length);
    if (!c->lacks_shapes)
        fm_require_type(c, d->initialiser, type, "this value");
    if ((d->written->constant || d->written->uniform) && !d->initialiser->is_constant)
        FM_WRONG(c, d->name, "a %s needs a constant value here%s",
                 d->written->constant ? "const" : "uniform",
                 d->written->constant ? "; leave out `const`" : "");
    return type;
}

static void check_variable(fm_checker *c, fm_declaration *d)
{
    const fm_written_type *written = d->written;
    const fm_value_type *type = type_of(c, d);
    if (written->direction)
        FM_WRONG(c, written->direction,
                 "%s is only for parameters. Inputs are read as a(), and results are assigned to "
                 "outputs",
                 fm_spelling(written->direction));
    if (!d->name)
        return;
    if (type == &fm_void)
        FM_WRONG(c, d->name, "a variable cannot be void");
    if (written->constant && !d->initialiser)
        FM_WRONG(c, d->name, "a const needs a value");
    if (d->initialiser && !c->lacks_shapes) {
        type = check_initialiser(c, d, type);
    } else if (lacks_length(c, type)) {
        fm_value_type *open = (fm_value_type *)fm_array_of(c->unit, type->element, 1);
        open->is_open = true;
        type = open;
    }
    d->symbol = fm_declare(c, d->name,
                           written->constant  ? FM_IS_CONSTANT
                           : written->uniform ? FM_IS_UNIFORM
                                              : FM_IS_VARIABLE,
                           type);
    if (written->uniform)
        add_uniform(c, d);
    if (!written->constant)
        return;
    d->symbol->depends_on_shapes = c->lacks_shapes || d->initialiser->depends_on_shapes;
    if (!d->symbol->depends_on_shapes || c->unit->strategy.fixes_shapes)
        fm_lower_declaration(&c->constants, d);
}

static void check_parameter(fm_checker *c, fm_declaration *d)
{
    const fm_value_type *type = type_of(c, d);
    if (lacks_length(c, type))
        FM_WRONG(c, d->written->token, "an array that is a parameter needs its length");
    if (type == &fm_void || d->written->uniform || (d->written->constant && fm_is_copied_out(d)))
        FM_WRONG(c, d->written->token,
                 "a parameter has a type, and may be const, in, out or inout");
    d->symbol = FM_NEW(c->unit, d->symbol, 1);
    *d->symbol = (fm_symbol){ FM_IS_VARIABLE, .type = type };
}

static bool take_the_same(const fm_declaration *a, const fm_declaration *b, bool with_directions)
{
    for (a = a->parameters, b = b->parameters; a && b; a = a->next, b = b->next)
        if (!fm_same_type(a->symbol->type, b->symbol->type) ||
            (with_directions && (fm_is_copied_in(a) != fm_is_copied_in(b) ||
                                 fm_is_copied_out(a) != fm_is_copied_out(b))))
            return false;
    return !a && !b;
}

static fm_symbol *declare_function(fm_checker *c, fm_declaration *d, const fm_value_type *result)
{
    int count = 0;
    for (fm_symbol *other = d->name->name->symbol; other && other->role == FM_IS_FUNCTION;
         other = other->hidden) {
        if (++count == MOST_OVERLOADS)
            FM_WRONG(c, d->name, "at most %d functions may share a name", MOST_OVERLOADS);
        if (c->lacks_shapes || !take_the_same(d, other->function, false))
            continue;
        if (d->body && other->function->body)
            FM_WRONG(c, d->name, "this function is already defined");
        if (!fm_same_type(result, other->type) || !take_the_same(d, other->function, true))
            FM_WRONG(c, d->name, "this differs from the function's earlier declaration");
        other->function = d->body ? d : other->function;
        return other;
    }
    fm_symbol *symbol = fm_declare(c, d->name, FM_IS_FUNCTION, result);
    symbol->function = d;
    fm_append(c->unit, &c->functions, symbol);
    return symbol;
}

static void note_entry(fm_checker *c, const fm_declaration *d)
{
    static const char *const names[FM_ENTRY_COUNT] = { "kernel", "fold", "finish" };
    if (fm_token_is(d->name, "main"))
        FM_WRONG(c, d->name, "the library supplies main. Name this function `void kernel()`");
    for (int entry = 0; entry < FM_ENTRY_COUNT; entry++) {
        if (!fm_token_is(d->name, names[entry]))
            continue;
        const fm_declaration *k = d->parameters;
        bool counts =
            k && !k->next && k->symbol->type == fm_scalar_type(FM_SIGNED) && !fm_is_copied_out(k);
        if (d->symbol->type != &fm_void || (entry == FM_FOLD ? !counts : k != NULL))
            FM_WRONG(c, d->name,
                     "write this as `void %s(%s)`, and assign its results to the outputs",
                     names[entry], entry == FM_FOLD ? "int k" : "");
        if (d->body)
            c->tree->entries[entry] = d->symbol;
    }
}

static void check_body(fm_checker *c, fm_declaration *d)
{
    c->function = d->symbol;
    fm_enter_scope(c);
    for (fm_declaration *parameter = d->parameters; parameter; parameter = parameter->next)
        if (parameter->name)
            parameter->symbol = fm_declare(
                c, parameter->name, parameter->written->constant ? FM_IS_READ_ONLY : FM_IS_VARIABLE,
                parameter->symbol->type);
    if (fm_check_statements(c, d->body->body) && d->symbol->type != &fm_void && !c->lacks_shapes)
        FM_WRONG(c, d->body->token, "%.80s can reach its end without returning a %s; add a return",
                 fm_spelling(d->name), d->symbol->type->name);
    fm_leave_scope(c);
    c->function = NULL;
}

static void check_function(fm_checker *c, fm_declaration *d)
{
    const fm_value_type *result = type_of(c, d);
    if (c->function || !d->name)
        FM_WRONG(c, d->written->token, "a function has a name, and is not inside another");
    if (has_qualifiers(d->written) || lacks_length(c, result))
        FM_WRONG(c, d->name, "a function's result is a plain type, with any array's length");
    for (fm_declaration *parameter = d->parameters; parameter; parameter = parameter->next)
        check_parameter(c, parameter);
    d->symbol = declare_function(c, d, result);
    note_entry(c, d);
    /* Under #version 130 the arrays may be of ints, which a survey does not know. */
    if (d->body && (c->unit->launch || c->unit->version < 130))
        check_body(c, d);
}

void fm_check_declaration(fm_checker *c, fm_declaration *d)
{
    if (d->is_function)
        check_function(c, d);
    else
        check_variable(c, d);
}
