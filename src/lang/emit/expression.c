/* Each operation as GLSL. This is where the dialects differ, and where the driver is kept from
 * algebra that would lose a NaN; see glsl/kernel/special.glsl. */
#include <stdio.h>

#include "lang/emit/printer.h"
#include "lang/tree/tree.h"

#define PRINT(...) fm_text_print(p->unit, &p->code, __VA_ARGS__)

static void print_real(fm_printer *p, double number)
{
    const fm_target *target = p->target;
    double largest = ldexp(2, target->max_exponent);
    if (!target->has_infinities &&
        !(fabs(number) < largest && (number == 0 || fabs(number) * largest >= 4 || largest > 1e38)))
        fm_refuse(p->unit, FM_NOWHERE, FM_E_RANGE,
                  "it has the constant %g, and this chip's numbers have sizes from %.1g to %.1g",
                  number, 4 / largest, largest);
    if (!isfinite(number) || (number == 0 && target->has_infinities)) {
        PRINT("%s%s", signbit(number) && !isnan(number) ? "-" : "",
              isnan(number) ? "fm_not_a_number()"
              : number == 0 ? "fm_nought"
                            : "fm_infinity");
        return;
    }
    char text[32];
    for (int digits = 6; digits <= 9 && (digits == 6 || strtof(text, NULL) != (float)number);
         digits++)
        snprintf(text, sizeof text, "%.*g", digits, number);
    /* The caller's locale may have another decimal mark. */
    int whole = (int)strspn(text, "-0123456789");
    const char *rest = text + whole + strcspn(text + whole, "0123456789e");
    PRINT("%.*s.%s%s", whole, text, *rest && *rest != 'e' ? "" : "0", rest);
}

static void print_constant(fm_printer *p, const fm_node *node)
{
    if (node->kind == FM_REAL)
        print_real(p, node->number);
    else if (node->kind == FM_BOOLEAN)
        PRINT("%s", node->number != 0 ? "true" : "false");
    else if (node->number == INT32_MIN && p->has_integers)
        PRINT("~2147483647");
    else
        PRINT("%.0f%s", node->number,
              !p->has_integers            ? ".0"
              : node->kind == FM_UNSIGNED ? "u"
                                          : "");
}

/* Whether `term` is in the arithmetic of `node`, no deeper than a driver would look. */
static bool involves(const fm_node *node, const fm_node *term, int depth)
{
    if (node == term || depth == 0 || node->op < FM_OP_NEGATE || node->op > FM_OP_DIVIDE)
        return node == term;
    return involves(node->in[0], term, depth - 1) ||
           (node->in[1] && involves(node->in[1], term, depth - 1));
}

static bool share_a_term(const fm_node *a, const fm_node *b, int depth)
{
    enum {
        DEEPEST = 4
    };
    if (!fm_is_constant(b) && involves(a, b, DEEPEST))
        return true;
    if (depth == DEEPEST || b->op < FM_OP_NEGATE || b->op > FM_OP_DIVIDE)
        return false;
    return share_a_term(a, b->in[0], depth + 1) ||
           (b->in[1] && share_a_term(a, b->in[1], depth + 1));
}

static bool has_a_constant(const fm_node *node, fm_op op, fm_op inverse)
{
    return (node->op == op || node->op == inverse) &&
           (fm_is_constant(node->in[0]) || fm_is_constant(node->in[1]));
}

static bool is_a_sum(const fm_node *node)
{
    return node->op == FM_OP_ADD || node->op == FM_OP_SUBTRACT;
}

static bool adds_a_constant(const fm_node *node)
{
    return has_a_constant(node, FM_OP_ADD, FM_OP_SUBTRACT);
}

static bool scales_by_a_constant(const fm_node *node)
{
    return has_a_constant(node, FM_OP_MULTIPLY, FM_OP_DIVIDE);
}

/* Each case is a rewriting that would lose a NaN, or a rounding that the user counts on. */
static const char *of_real_sum(const fm_printer *p, const fm_node *node)
{
    const fm_node *a = node->in[0], *b = node->in[1];
    bool adds = node->op == FM_OP_ADD;
    const char *plain = adds ? "@0 + @1" : "@0 - @1";
    if (!p->target->has_infinities)
        return plain;
    if (fm_is_constant(b) && adds_a_constant(a)) /* (x + 1e8) - 1e8 into x */
        return adds ? "@0 * fm_one + @1" : "@0 * fm_one - @1";

    bool cancels = share_a_term(a, b, 0);
    if (cancels && a != b && is_a_sum(a)) /* (x + x) - x into x, even with each later x sealed */
        return adds ? "fm_sealed($0) + fm_sealed($1)" : "fm_sealed($0) - fm_sealed($1)";
    /* x - x into 0, x * y + x * z into x * (y + z), and 1e8 - (x + 1e8) into -x */
    if (cancels || (fm_is_constant(a) && adds_a_constant(b)))
        return adds ? "@0 + fm_sealed($1)" : "@0 - fm_sealed($1)";
    return plain;
}

static const char *of_quotient(const fm_printer *p, const fm_node *node)
{
    const fm_node *a = node->in[0], *b = node->in[1];
    bool is_small = fm_always_within(a, 0, ldexp(1, p->target->mantissa_bits - 4));
    if (!p->has_integers)
        return fm_is_constant(b) && fm_is_power_of_two(b->number) ? "floor(@0 / @1)"
               : is_small                                         ? "fm_small_quotient($0, $1)"
                                                                  : "fm_quotient($0, $1)";
    if (fm_is_constant(b))
        return node->kind == FM_UNSIGNED ? "@0 / @1" : "int(uint($0) / uint($1))";
    /* Chips have no instruction for dividing ints, and floats are quicker. */
    return node->kind == FM_UNSIGNED       ? "fm_quotient($0, $1)"
           : is_small && b->range.low >= 0 ? "int(fm_small_quotient(float($0), float($1)))"
                                           : "int(fm_quotient(uint($0), uint($1)))";
}

static const char *of_conversion(const fm_printer *p, const fm_node *node)
{
    /* Mesa turns int(float(i)) into i, though the float may have rounded. */
    if (p->has_integers && node->kind == FM_REAL && !fm_always_within(node->in[0], -0x1p24, 0x1p24))
        return "float($0) * fm_one";
    if (p->has_integers)
        return node->kind == FM_REAL     ? "float($0)"
               : node->kind == FM_SIGNED ? "int($0)"
                                         : "uint($0)";
    if (node->kind == FM_REAL) /* an int has no -0 */
        return p->target->has_infinities ? "@0 + fm_nought" : "float($0)";
    return fm_always_within(node->in[0], 0, HUGE_VAL) ? "floor($0)" : "fm_truncated($0)";
}

/* NVIDIA's driver 580 can take a || (b && c) || (b && d) to be always true. */
static const char *of_logic(const fm_node *node)
{
    if (node->op != FM_OP_OR)
        return node->op == FM_OP_NOT ? "!@0" : node->op == FM_OP_AND ? "@0 && @1" : "@0 != @1";
    return node->in[0]->op == FM_OP_OR && node->in[1]->op == FM_OP_AND ? "fm_holds($0) || @1"
                                                                       : "@0 || @1";
}

/* Those that may meet a NaN. */
static const char *of_guarded(const fm_printer *p, const fm_node *node)
{
    const fm_node *a = node->in[0], *b = node->in[1];
    if (a->kind != FM_REAL || !b || !p->target->has_infinities ||
        (fm_is_finite(a) && fm_is_finite(b)))
        return NULL;
    switch (node->op) {
    case FM_OP_MULTIPLY: /* two constants would be merged, and an overflow between them lost */
        return fm_is_constant(b) && scales_by_a_constant(a)   ? "(@0 - fm_nought) * @1"
               : fm_is_constant(a) && scales_by_a_constant(b) ? "@0 * (@1 - fm_nought)"
                                                              : NULL;
    case FM_OP_DIVIDE:
        return fm_is_constant(b) && scales_by_a_constant(a) ? "(@0 - fm_nought) / @1"
               : share_a_term(a, b, 0)                      ? "@0 / (@1 * fm_one)"
                                                            : NULL;
    case FM_OP_MIN:
        return "fm_least($0, $1)";
    case FM_OP_MAX:
        return "fm_greatest($0, $1)";
    case FM_OP_LESS:
        return "fm_less($0, $1)";
    case FM_OP_AT_MOST:
        return "fm_at_most($0, $1)";
    case FM_OP_EQUAL:
        return "fm_equal($0, $1)";
    default:
        return NULL;
    }
}

/* NULL for one that takes more than a pattern. */
static const char *pattern_of(const fm_printer *p, const fm_node *node)
{
    static const char *const plain[FM_OP_WHILE + 1] = {
        [FM_OP_NEGATE] = "-@0",          [FM_OP_ABS] = "abs($0)",
        [FM_OP_FLOOR] = "floor($0)",     [FM_OP_NOT] = "~@0",
        [FM_OP_AND] = "@0 & @1",         [FM_OP_OR] = "@0 | @1",
        [FM_OP_XOR] = "@0 ^ @1",         [FM_OP_ADD] = "@0 + @1",
        [FM_OP_SUBTRACT] = "@0 - @1",    [FM_OP_MULTIPLY] = "@0 * @1",
        [FM_OP_DIVIDE] = "@0 / @1",      [FM_OP_REMAINDER] = "@0 - @2 * @1",
        [FM_OP_MIN] = "min($0, $1)",     [FM_OP_MAX] = "max($0, $1)",
        [FM_OP_SHIFT_LEFT] = "@0 << @1", [FM_OP_SHIFT_RIGHT] = "@0 >> @1",
        [FM_OP_LESS] = "@0 < @1",        [FM_OP_AT_MOST] = "@0 <= @1",
        [FM_OP_EQUAL] = "@0 == @1",      [FM_OP_SELECT] = "@0 ? @1 : @2",
        [FM_OP_OPAQUE] = "@0 * fm_one"
    };
    fm_op op = node->op;
    if (op <= FM_OP_PIXEL || op >= FM_OP_CALL)
        return NULL;
    if (op == FM_OP_OVERFLOWS)
        return node->detail == FM_OP_ADD        ? "fm_sum_overflows($0, $1)"
               : node->detail == FM_OP_SUBTRACT ? "fm_difference_overflows($0, $1)"
                                                : "fm_product_overflows($0, $1)";
    if (op == FM_OP_ADD && node->kind == FM_SIGNED && fm_is_constant(node->in[1]) &&
        fm_lies_within(node->in[1], -INT32_MAX, -1))
        return "@0 - #1";
    if (op == FM_OP_SELECT && p->open_loops)
        return "fm_choose($0, $1, $2)";
    if (op == FM_OP_ABS && node->kind == FM_SIGNED && p->has_integers)
        return "fm_size($0)";
    if (node->kind == FM_BOOLEAN && op <= FM_OP_XOR)
        return of_logic(node);
    if (node->kind == FM_REAL && is_a_sum(node))
        return of_real_sum(p, node);
    if (op == FM_OP_SHIFT_RIGHT && !p->has_integers) /* which only halves */
        return "floor(0.5 * @0)";
    return op == FM_OP_QUOTIENT  ? of_quotient(p, node)
           : op == FM_OP_CONVERT ? of_conversion(p, node)
           : of_guarded(p, node) ? of_guarded(p, node)
                                 : plain[op];
}

/* 0 for what needs no parentheses, 1 for a product, 2 for a sum, and 3 for the rest. */
static int looseness(const char *pattern)
{
    int loosest = pattern && strchr("-!~", *pattern), depth = 0;
    for (const char *at = pattern; at && *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0 && *at == ' ' && strchr("*/+-<>=!&|^?", at[1]))
            loosest = FM_MAX(loosest, strchr("*/", at[1]) ? 1 : strchr("+-", at[1]) ? 2 : 3);
    }
    return loosest;
}

/* An operand on the left of an operator as loose as its own needs none. */
static void print_beside(fm_printer *p, const fm_node *operand, int before, int after)
{
    const fm_node_notes *notes = fm_notes(p->e, operand);
    int own =
        !fm_is_leaf(operand) && notes->is_written_in_place ? looseness(pattern_of(p, operand)) : 0;
    int allowed = before && strchr("*/!~", before)                                     ? 0
                  : (before && strchr("+-", before)) || (after && strchr("*/", after)) ? 1
                                                                                       : 2;
    bool is_enclosed = own > allowed;
    fm_text_add(p->unit, &p->code, "(", is_enclosed);
    fm_print_value(p, operand);
    fm_text_add(p->unit, &p->code, ")", is_enclosed);
}

void fm_print_pattern(fm_printer *p, const char *pattern, const fm_node *node)
{
    for (const char *at = pattern; *at;) {
        size_t plain = strcspn(at, "$@#");
        fm_text_add(p->unit, &p->code, at, plain);
        at += plain;
        if (!*at)
            return;
        const fm_node *operand = fm_operand(node, at[1] - '0');
        int before = at == pattern || at[-1] == '(' ? '\0' : at == pattern + 1 ? '!' : at[-2];
        if (*at == '#')
            print_constant(p, &(fm_node){ .kind = operand->kind, .number = -operand->number });
        else if (*at == '$')
            fm_print_value(p, operand);
        else
            print_beside(p, operand, before, at[2] == ' ' ? at[3] : '\0');
        at += 2;
    }
}

static bool counts_down(const fm_node *node, int depth)
{
    if (depth == 0 || node->op < FM_OP_ADD || node->op > FM_OP_MULTIPLY)
        return node->op == FM_OP_NEGATE;
    const fm_node *b = node->in[1];
    return (node->op == FM_OP_SUBTRACT && !fm_is_constant(b)) ||
           (node->op == FM_OP_MULTIPLY && b->range.high < 0) ||
           counts_down(node->in[0], depth - 1) || counts_down(b, depth - 1);
}

/* NVIDIA's driver 580 fetches 0 from 4 - i, for some ways of computing i, and not if a max() stands
 * in between. */
static const char *of_texel(const fm_node *fetch)
{
    return !fetch->in[0] ? "fm_texel, 0"
           : counts_down(fetch->in[0], 4) || counts_down(fetch->in[1], 4)
               ? "ivec2(max($0, 0), max($1, 0)), 0"
               : "ivec2($0, $1), 0";
}

static void print_fetch(fm_printer *p, const fm_node *node)
{
    const char *sampler =
        fm_sampler_name(p, *(const fm_texture_use *)node->about, node->kind != FM_REAL);
    bool is_packed = !p->target->has_float_textures;
    PRINT("%s", is_packed ? "fm_unpack(" : "");
    if (p->target->fetches_by_index) {
        PRINT("texelFetch(%s, ", sampler);
        fm_print_pattern(p, of_texel(node), node);
    } else {
        bool is_modern = fm_is_modern(p->target->dialect);
        PRINT("%s(%s, ", is_modern ? "textureLod" : "texture2D", sampler);
        fm_print_pattern(p,
                         node->in[0]       ? "(vec2($0, $1) + 0.5)"
                         : p->has_integers ? "gl_FragCoord.xy"
                                           : "fm_pixel_centre",
                         node);
        PRINT(" * %s_texel%s", sampler, is_modern ? ", 0.0" : "");
    }
    PRINT(")%s", is_packed ? ")" : node->width ? "" : ".x");
}

/* A failed check, or a branch not taken, must not reach outside the array. Keep the clamp even
 * where none can: Mesa 22 may step a loop's counter before it stores at that very index. */
void fm_print_index(fm_printer *p, const fm_node *index, int length)
{
    if (fm_is_constant(index)) {
        PRINT("[%.0f]", fmax(0, fmin(index->number, length - 1)));
        return;
    }
    PRINT("%s", p->has_integers ? "[clamp(" : "[int(clamp(");
    fm_print_value(p, index);
    PRINT(p->has_integers ? ", 0, %d)]" : ", 0.0, %d.0))]", length - 1);
}

static void print_uniform(fm_printer *p, const fm_node *node)
{
    const fm_value_type *type = ((const fm_symbol *)node->about)->type;
    PRINT("%s", fm_uniform_name(p, node));
    if (node->in[0]) {
        fm_print_index(p, fm_operand(node, 0), type->length);
        type = type->element;
    }
    if (type->family == FM_MATRIX)
        PRINT("[%d][%d]", node->detail / type->length, node->detail % type->length);
    else if (type->family == FM_VECTOR)
        PRINT(".%c", "xyzw"[node->detail]);
}

void fm_print_operation(fm_printer *p, const fm_node *node)
{
    const char *pattern = pattern_of(p, node);
    if (pattern) {
        fm_print_pattern(p, pattern, node);
    } else if (node->op == FM_OP_CALL) {
        PRINT("fm_%s", ((const fm_function *)node->about)->name);
        fm_print_pattern(p,
                         node->in[2]   ? "(vec2($0, $1), vec2($2, $3))"
                         : node->width ? "(vec2($0, $1))"
                         : node->in[1] ? "($0, $1)"
                                       : "($0)",
                         node);
    } else if (node->op == FM_OP_CHANNEL) {
        fm_print_value(p, node->in[0]);
        PRINT(".%c", "xyzw"[node->detail]);
    } else if (node->op == FM_OP_LOAD) {
        fm_print_value(p, fm_operand(node, 0));
        fm_print_index(p, fm_operand(node, 1), node->in[0]->length);
    } else if (node->op == FM_OP_FETCH) {
        print_fetch(p, node);
    } else {
        print_uniform(p, node);
    }
}

/* A store is fetched once, at the top. */
static void print_stored(fm_printer *p, const fm_node *node)
{
    const fm_node_notes *notes = fm_notes(p->e, node);
    const fm_texture_use use = { FM_STORE, notes->store, 0, "stored" };
    bool is_word = fm_is_whole(node->kind) && p->has_integers,
         is_packed = !p->target->has_float_textures;
    int known = p->reads.count;
    const char *sampler = fm_sampler_name(p, use, is_word);
    if (p->reads.count > known) {
        fm_text code = p->code;
        p->code = p->loads;
        const fm_node fetch = { FM_OP_FETCH, is_word ? FM_UNSIGNED : FM_REAL, .about = &use,
                                .width = is_packed ? 0 : 4 };
        PRINT("    %s %s_here = ", fm_type_name(p, fetch.kind, fetch.width), sampler);
        print_fetch(p, &fetch);
        PRINT(";\n");
        p->loads = p->code;
        p->code = code;
    }
    bool is_converted = node->kind == FM_BOOLEAN || (node->kind == FM_SIGNED && is_word);
    if (is_converted)
        PRINT("%s(", fm_type_name(p, node->kind, 1));
    PRINT("%s_here", sampler);
    if (!is_packed)
        PRINT(".%c", "xyzw"[notes->channel]);
    if (is_converted)
        PRINT(")");
}

void fm_print_value(fm_printer *p, const fm_node *node)
{
    const fm_node_notes *notes = fm_notes(p->e, node);
    if (fm_is_constant(node))
        print_constant(p, node);
    else if (node->op == FM_OP_PIXEL)
        PRINT("fm_texel.%c", "xy"[node->detail]);
    else if (node->op == FM_OP_PARAMETER)
        PRINT("%s", fm_uniform_name(p, node));
    else if (notes->is_loaded)
        print_stored(p, node);
    else if (notes->is_written_in_place)
        fm_print_operation(p, node);
    else
        fm_text_add(p->unit, &p->code, notes->label, strlen(notes->label));
}
