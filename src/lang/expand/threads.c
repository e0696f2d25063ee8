/* From a fragment to its threads, and from a thread's read to a cell. */
#include "lang/expand/expansion.h"

static void find_thread(fm_expansion *x, fm_lane *lane, fm_node *column, fm_node *row)
{
    static const char *const names[] = { "thread_x", "thread_y", "thread_z" };
    fm_graph *g = x->g;
    const fm_measures *m = &x->output;
    fm_node *zero = fm_int(g, 0);
    fm_node *run = m->ndim == 1 ? row : fm_divide_keeping_parity(g, row, m->runs).remainder;
    for (int i = 0; i < m->ndim; i++) {
        const fm_axis_measures *axis = &m->axes[i];
        fm_node *along = fm_select(g, fm_less(g, zero, axis->up), row, column);
        fm_node *low =
            fm_divide_keeping_parity(g, along, fm_add(g, axis->across, axis->up)).quotient;
        if (i < m->ndim - 1 && !fm_equals(axis->is_split, true))
            low = fm_divide_keeping_parity(g, low, axis->run).remainder;
        fm_node *high = axis->has_one_run ? zero
                        : m->ndim == 1    ? run
                                          : fm_select(g, axis->is_split, run, zero);
        lane->places[i] = (fm_position){ high, low };
        lane->thread[i] = fm_give_name(fm_add(g, fm_multiply(g, high, axis->run), low), names[i]);
    }

    fm_node *is_in_last_run = fm_equal(g, run, fm_subtract(g, m->runs, fm_int(g, 1)));
    fm_node *exists = fm_not(g, fm_and(g, is_in_last_run, fm_at_most(g, m->last_width, column)));
    if (x->lane_count > 1)
        exists = fm_and(g, exists,
                        fm_and(g, fm_less(g, column, m->width),
                               fm_less(g, row, fm_int(g, (double)m->layout->height))));
    lane->mask = fm_give_name(exists, "exists");
}

void fm_find_threads(fm_expansion *x)
{
    fm_graph *g = x->g;
    const fm_layout *layout = x->output.layout;
    bool is_fixed = x->unit->strategy.fixes_shapes;
    int side = x->lane_count > 1 ? 2 : 1, tile = layout->side / side;
    double extent[] = { ceil((double)layout->width / side), ceil((double)layout->height / side) };
    fm_node *texel[2];
    for (int axis = 0; axis < 2; axis++)
        texel[axis] = fm_make(
            g, (fm_node){ FM_OP_PIXEL, FM_SIGNED, .detail = axis,
                          .range = { 0, (is_fixed ? fmin(extent[axis], tile) : tile) - 1 } });
    fm_interval first_rows = { 0, (double)(layout->tile_count - 1) * tile };
    texel[1] = fm_add(g, texel[1], fm_parameter(g, "fm_first_row", first_rows, !is_fixed));
    fm_narrow(g, texel[1], (fm_interval){ 0, extent[1] - 1 }, !is_fixed);
    for (int lane = 0; lane < x->lane_count; lane++)
        find_thread(x, &x->lanes[lane],
                    fm_add(g, fm_multiply(g, texel[0], fm_int(g, side)), fm_int(g, lane & 1)),
                    fm_add(g, fm_multiply(g, texel[1], fm_int(g, side)), fm_int(g, lane >> 1)));
}

/* A flat index meets the edge as if the array were a vector. */
static void find_flat(fm_graph *g, const fm_measures *m, fm_edge edge, fm_node *index,
                      fm_cell_address *cell)
{
    fm_division blocks = { fm_int(g, 0),
                           fm_find_index(g, &m->flat, edge, index, &cell->is_outside).low };
    if (!fm_is_constant(m->block) || fm_has_gaps(m->layout))
        blocks = fm_divide_keeping_parity(g, blocks.remainder, m->block);
    fm_division rows = fm_divide_keeping_parity(g, blocks.remainder, m->width);
    cell->x = rows.remainder;
    cell->y = fm_add(g, fm_multiply(g, blocks.quotient, m->runs), rows.quotient);
}

fm_cell_address fm_find_cell(fm_expansion *x, const fm_node *read, int lane)
{
    fm_graph *g = x->g;
    fm_edge edge = x->unit->source->inputs[read->detail].edge;
    const fm_measures *m = read->number == FM_READ_NEAR ? &x->output : &x->inputs[read->detail];
    fm_cell_address cell = { fm_int(g, 0), fm_int(g, 0), fm_truth(g, false) };
    if (read->number == FM_READ_FLAT) {
        find_flat(g, m, edge, fm_copy_of(x, read->in[0], lane), &cell);
        return cell;
    }
    for (int i = 0; i < m->ndim; i++) {
        fm_node *given = fm_copy_of(x, read->in[i], lane);
        fm_position at = read->number == FM_READ_NEAR
                             ? fm_find_neighbour(x, lane, i, edge, given, &cell.is_outside)
                             : fm_find_index(g, &m->axes[i], edge, given, &cell.is_outside);
        cell.x = fm_add(g, cell.x, fm_multiply(g, at.low, m->axes[i].across));
        cell.y = fm_add(g, cell.y, fm_add(g, fm_multiply(g, at.low, m->axes[i].up), at.high));
    }
    return cell;
}
