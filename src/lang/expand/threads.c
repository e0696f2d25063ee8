/* From a fragment to its threads, and from a thread's read to a cell; see base/layout.h. Each
 * axis is treated as if it might be the split one. With fixed shapes, most of this folds away. */
#include "lang/expand/expansion.h"

typedef struct array {
    fm_expansion *x;
    fm_graph *g;
    const char *name;
    const fm_layout *layout;
    int ndim;
} array;

static array output_of(fm_expansion *x)
{
    const fm_form *form = x->unit->launch->outputs;
    return (array){ x, x->g, x->unit->source->outputs[0], &form->layout, form->ndim };
}

static bool is_fixed(const array *a)
{
    return a->x->unit->strategy.fixes_shapes;
}

static fm_node *number(const array *a, const char *what, int axis, size_t value)
{
    const fm_name *name =
        fm_name_of(a->x->unit, "%s%s%.1s", what, axis < 0 ? "" : "_", axis < 0 ? "" : &"xyz"[axis]);
    return fm_shape_number(a->g, name->text, a->name, value);
}

static fm_node *size_of(const array *a, int axis)
{
    return number(a, "size", axis, a->layout->size[axis]);
}

static fm_node *run_of(const array *a, int axis)
{
    return number(a, "run", axis,
                  axis == a->layout->split ? a->layout->run : a->layout->size[axis]);
}

/* The cells in one step of the axis's low part: across, or else up. */
static fm_node *stride_of(const array *a, int axis, bool up)
{
    const fm_layout *layout = a->layout;
    size_t stride = 1;
    for (int before = 0; before < axis; before++)
        stride = before == layout->split ? layout->runs : stride * layout->size[before];
    if (axis == 0)
        return fm_int(a->g, !up);
    return number(a, up ? "up" : "across", axis, up == (axis > layout->split) ? stride : 0);
}

static bool has_one_run(const array *a, int axis)
{
    return is_fixed(a) && (axis != a->layout->split || a->layout->runs == 1);
}

static void find_thread(const array *a, fm_lane *lane, fm_node *column, fm_node *row)
{
    fm_graph *g = a->g;
    const fm_layout *layout = a->layout;
    fm_node *zero = fm_int(g, 0), *runs = number(a, "runs", -1, layout->runs);
    fm_node *run = a->ndim == 1 ? row : fm_divide_keeping_parity(g, row, runs).remainder;
    for (int axis = 0; axis < a->ndim; axis++) {
        fm_node *up = stride_of(a, axis, true), *stride = fm_add(g, stride_of(a, axis, false), up);
        fm_node *low =
            fm_divide_keeping_parity(g, fm_select(g, fm_less(g, zero, up), row, column), stride)
                .quotient;
        if (axis < a->ndim - 1 && !(is_fixed(a) && axis == layout->split))
            low = fm_divide_keeping_parity(g, low, run_of(a, axis)).remainder;
        fm_node *is_split = fm_less(g, zero, number(a, "split", axis, axis == layout->split));
        fm_node *high = has_one_run(a, axis) ? zero
                        : a->ndim == 1       ? run
                                             : fm_select(g, is_split, run, zero);
        lane->places[axis] = (fm_position){ high, low };
        lane->thread[axis] = fm_add(g, fm_multiply(g, high, run_of(a, axis)), low);
        fm_give_name(lane->thread[axis],
                     (const char *[]){ "thread_x", "thread_y", "thread_z" }[axis]);
    }
    fm_node *is_past_the_end =
        fm_and(g, fm_equal(g, run, fm_subtract(g, runs, fm_int(g, 1))),
               fm_at_most(g, number(a, "last_width", -1, (size_t)layout->last_width), column));
    lane->mask = fm_not(g, is_past_the_end);
    if (a->x->lane_count > 1)
        lane->mask = fm_and(g, lane->mask,
                            fm_and(g, fm_less(g, column, fm_int(g, layout->width)),
                                   fm_less(g, row, fm_int(g, (double)layout->height))));
}

void fm_find_threads(fm_expansion *x)
{
    fm_graph *g = x->g;
    const array a = output_of(x);
    int side = x->lane_count > 1 ? 2 : 1, tile = a.layout->side / side;
    double extent[] = { ceil((double)a.layout->width / side),
                        ceil((double)a.layout->height / side) };
    fm_node *texel[2];
    for (int axis = 0; axis < 2; axis++)
        texel[axis] = fm_make(
            g, (fm_node){ FM_OP_PIXEL, FM_SIGNED, .detail = axis,
                          .range = { 0, (is_fixed(&a) ? fmin(extent[axis], tile) : tile) - 1 } });
    double last_tile = (double)(a.layout->tile_count - 1) * tile;
    texel[1] = fm_add(
        g, texel[1], fm_parameter(g, "fm_first_row", (fm_interval){ 0, last_tile }, !is_fixed(&a)));
    fm_narrow(g, texel[1], (fm_interval){ 0, extent[1] - 1 },
              !is_fixed(&a) && texel[1]->op != FM_OP_PIXEL);
    for (int lane = 0; lane < x->lane_count; lane++)
        find_thread(&a, &x->lanes[lane],
                    fm_add(g, fm_multiply(g, texel[0], fm_int(g, side)), fm_int(g, lane & 1)),
                    fm_add(g, fm_multiply(g, texel[1], fm_int(g, side)), fm_int(g, lane >> 1)));
}

/* Arithmetic on positions. Unless the axis is too long for an int, its run is 1. */
typedef struct axis_of {
    fm_graph *g;
    fm_node *run;
    fm_position zero, one, size;
} axis_of;

static fm_position pick(const axis_of *axis, fm_node *condition, fm_position yes, fm_position no)
{
    return (fm_position){ fm_select(axis->g, condition, yes.high, no.high),
                          fm_select(axis->g, condition, yes.low, no.low) };
}

static fm_position combine(const axis_of *axis, fm_op op, fm_position a, fm_position b)
{
    fm_graph *g = axis->g;
    fm_position rough = { fm_apply(g, op, a.high, b.high), fm_apply(g, op, a.low, b.low) };
    fm_node *carries =
        op == FM_OP_ADD ? fm_at_most(g, axis->run, rough.low) : fm_less(g, rough.low, fm_int(g, 0));
    fm_position carried = { fm_apply(g, op, rough.high, fm_int(g, 1)),
                            fm_apply(g, op == FM_OP_ADD ? FM_OP_SUBTRACT : FM_OP_ADD, rough.low,
                                     axis->run) };
    return pick(axis, carries, carried, rough);
}

static fm_node *precedes(const axis_of *axis, fm_position a, fm_position b)
{
    fm_graph *g = axis->g;
    return fm_or(g, fm_less(g, a.high, b.high),
                 fm_and(g, fm_less(g, a.low, b.low), fm_equal(g, a.high, b.high)));
}

static fm_position position_of(const axis_of *axis, fm_node *place)
{
    if (fm_equals(axis->run, 1))
        return (fm_position){ place, fm_int(axis->g, 0) };
    fm_division parts = fm_divide_whole(axis->g, place, axis->run, true);
    return (fm_position){ parts.quotient, parts.remainder };
}

static axis_of describe_axis(const array *a, int index, bool is_near)
{
    fm_graph *g = a->g;
    const fm_layout *layout = a->layout;
    size_t size = layout->size[index];
    bool is_long =
        is_near && index == layout->split && size > (size_t)g->unit->target->exact_range / 2;
    if (is_long && !is_fixed(a)) {
        g->unit->strategy.fixes_shapes = true;
        fm_try_again(g->unit);
    }
    axis_of axis = { g, fm_int(g, is_long ? (double)layout->run : 1) };
    axis.zero = position_of(&axis, fm_int(g, 0));
    axis.one = position_of(&axis, fm_int(g, 1));
    axis.size = is_long ? (fm_position){ fm_int(g, floor((double)size / (double)layout->run)),
                                         fm_int(g, (double)(size % layout->run)) }
                        : position_of(&axis, size_of(a, index));
    return axis;
}

/* An offset that leads to the same element, and is no longer than the axis. */
static fm_node *within_one_lap(const array *a, int axis, fm_edge edge, fm_node *offset)
{
    fm_graph *g = a->g;
    fm_node *size = size_of(a, axis), *zero = fm_int(g, 0);
    double length = (double)a->layout->size[axis], limit = g->unit->target->exact_range;
    double shortest = is_fixed(a) ? length : 1;
    if (length > limit || fm_always_within(offset, -shortest, shortest))
        return offset;
    if (edge != FM_EDGE_WRAP && edge != FM_EDGE_REFLECT)
        return fm_lies_within(offset, length - limit, limit - length)
                   ? offset
                   : fm_min(g, fm_max(g, offset, fm_negate(g, size)), size);
    fm_division laps = fm_divide_sizes(g, fm_abs(g, offset), size);
    fm_node *rest = laps.remainder;
    if (edge == FM_EDGE_REFLECT) /* whose pattern repeats every second lap */
        rest = fm_select(
            g, fm_equal(g, fm_divide_sizes(g, laps.quotient, fm_int(g, 2)).remainder, zero), rest,
            fm_subtract(g, rest, size));
    return fm_select(g, fm_less(g, offset, zero), fm_negate(g, rest), rest);
}

static fm_position meet_edge(const axis_of *axis, fm_edge edge, fm_position at,
                             fm_node **is_outside)
{
    fm_graph *g = axis->g;
    fm_node *is_before = fm_less(g, at.high, fm_int(g, 0)),
            *is_inside = precedes(axis, at, axis->size);
    fm_position last = combine(axis, FM_OP_SUBTRACT, axis->size, axis->one), before, after;
    fm_position beyond = combine(axis, FM_OP_SUBTRACT, at, axis->size);
    if (edge == FM_EDGE_CLAMP && fm_equals(axis->run, 1))
        return position_of(axis, fm_min(g, fm_max(g, at.high, fm_int(g, 0)), last.high));
    if (edge == FM_EDGE_CLAMP) {
        before = axis->zero;
        after = last;
    } else if (edge == FM_EDGE_WRAP) {
        before = combine(axis, FM_OP_ADD, at, axis->size);
        after = beyond;
    } else if (edge == FM_EDGE_REFLECT) {
        before =
            combine(axis, FM_OP_SUBTRACT, combine(axis, FM_OP_SUBTRACT, axis->zero, axis->one), at);
        after = combine(axis, FM_OP_SUBTRACT, last, beyond);
    } else {
        *is_outside = fm_or(g, *is_outside, fm_or(g, is_before, fm_not(g, is_inside)));
        return at;
    }
    return pick(axis, is_before, before, pick(axis, is_inside, at, after));
}

/* In the layout's own runs. `lane` is NULL for an index, which counts from the axis's start. */
static fm_position locate(const array *a, int index, fm_edge edge, const fm_lane *lane,
                          fm_node *offset, fm_node **is_outside)
{
    if (lane && fm_equals(offset, 0))
        return lane->places[index];
    const axis_of axis = describe_axis(a, index, lane != NULL);
    bool is_long = !fm_equals(axis.run, 1);
    if (lane || edge == FM_EDGE_WRAP || edge == FM_EDGE_REFLECT)
        offset = within_one_lap(a, index, edge, offset);
    fm_position at = position_of(&axis, offset);
    if (lane)
        at = combine(&axis, FM_OP_ADD,
                     is_long ? lane->places[index] : position_of(&axis, lane->thread[index]), at);
    at = meet_edge(&axis, edge, at, is_outside);
    if (is_long)
        return at;
    if (has_one_run(a, index))
        return (fm_position){ fm_int(a->g, 0), at.high };
    fm_division parts = fm_divide_keeping_parity(a->g, at.high, run_of(a, index));
    return (fm_position){ parts.quotient, parts.remainder };
}

fm_node *fm_strays(fm_expansion *x, int axis, fm_node *offset, int lane)
{
    const array a = output_of(x);
    fm_node *is_outside = fm_truth(x->g, false);
    locate(&a, axis, FM_EDGE_ZERO, &x->lanes[lane], offset, &is_outside);
    return is_outside;
}

/* A flat index meets the edge as if the array were a vector. */
static void find_flat(const array *a, fm_edge edge, fm_node *index, fm_cell_address *cell)
{
    fm_graph *g = a->g;
    const fm_layout *layout = a->layout;
    const fm_layout line = { { layout->count, 1, 1 }, .split = 1 };
    array flat = *a;
    flat.layout = &line;
    flat.name = fm_name_of(g->unit, "all_%s", a->name)->text;
    const axis_of axis = describe_axis(&flat, 0, false);
    if (edge == FM_EDGE_WRAP || edge == FM_EDGE_REFLECT)
        index = within_one_lap(&flat, 0, edge, index);
    index = meet_edge(&axis, edge, position_of(&axis, index), &cell->is_outside).high;

    fm_division blocks = { fm_int(g, 0), index };
    if (!is_fixed(a) || fm_has_gaps(layout))
        blocks = fm_divide_keeping_parity(g, index, number(a, "block", -1, fm_block_of(layout)));
    fm_division rows = fm_divide_keeping_parity(g, blocks.remainder,
                                                number(a, "width", -1, (size_t)layout->width));
    cell->x = rows.remainder;
    cell->y = fm_add(g, fm_multiply(g, blocks.quotient, number(a, "runs", -1, layout->runs)),
                     rows.quotient);
}

fm_cell_address fm_find_cell(fm_expansion *x, const fm_node *read, int lane)
{
    fm_graph *g = x->g;
    const fm_source_input *input = &x->unit->source->inputs[read->detail];
    const fm_form *form = &x->unit->launch->inputs[read->detail];
    bool is_near = read->number == FM_READ_NEAR;
    const array a =
        is_near ? output_of(x) : (array){ x, g, input->name, &form->layout, form->ndim };
    fm_cell_address cell = { fm_int(g, 0), fm_int(g, 0), fm_truth(g, false) };
    if (read->number == FM_READ_FLAT)
        find_flat(&a, input->edge, fm_copy_of(x, read->in[0], lane), &cell);
    for (int axis = 0; axis < a.ndim && read->number != FM_READ_FLAT; axis++) {
        fm_position at = locate(&a, axis, input->edge, is_near ? &x->lanes[lane] : NULL,
                                fm_copy_of(x, read->in[axis], lane), &cell.is_outside);
        cell.x = fm_add(g, cell.x, fm_multiply(g, at.low, stride_of(&a, axis, false)));
        cell.y = fm_add(g, cell.y,
                        fm_add(g, fm_multiply(g, at.low, stride_of(&a, axis, true)), at.high));
    }
    return cell;
}
