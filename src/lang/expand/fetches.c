/* From a cell to its texture, its texel and its channel. */
#include <stdio.h>

#include "lang/expand/expansion.h"

/* Inputs take texture units by turns, until each has all its tiles or there are none left. */
void fm_share_texture_units(fm_expansion *x, const fm_graph *thread)
{
    const fm_source *source = x->unit->source;
    int *windows = x->schedule->windows, left = x->unit->target->texture_units;
    bool is_read_in_place[FM_MAX_ARRAYS] = { false }, has_loops = false;
    for (const fm_node *node = thread->first; node; node = node->next) {
        has_loops |= node->op == FM_OP_WHILE;
        if (node->op == FM_OP_READ && node->number == FM_READ_OWN)
            is_read_in_place[node->detail] = true;
        else if (node->op == FM_OP_READ)
            windows[node->detail] = 1;
    }
    left -= has_loops ? source->output_count + 1 : 0; /* for what they carry */
    for (int i = 0; i < source->input_count; i++)
        left -= windows[i] + (is_read_in_place[i] &&
                              (!windows[i] || x->unit->launch->inputs[i].layout.tile_count > 1));
    for (int turn = 0; turn < x->unit->target->texture_units * source->input_count && left > 0;
         turn++) {
        int i = turn % source->input_count;
        bool grows =
            windows[i] && (size_t)windows[i] < x->unit->launch->inputs[i].layout.tile_count;
        windows[i] += grows;
        left -= grows;
    }
    for (int i = 0; i < source->input_count; i++) {
        x->samplers[i] = FM_NEW(x->unit, x->samplers[i], windows[i] + 1);
        for (int slot = 0; slot <= windows[i]; slot++)
            x->samplers[i][slot] =
                (fm_texture_use){ slot < windows[i] ? FM_WINDOW_TILE : FM_OWN_TILE, i, slot,
                                  source->inputs[i].name };
    }
}

/* A texel's four cells are its channels, row by row. */
typedef struct texel_address {
    fm_division x, y;
} texel_address;

static bool is_packed(const fm_expansion *x, const fm_node *read)
{
    return x->lane_count > 1 || x->unit->launch->inputs[read->detail].stays_packed;
}

static fm_node *fetch(fm_expansion *x, const fm_node *read, int slot, texel_address at)
{
    fm_graph *g = x->g;
    fm_node *texel = fm_make(g, (fm_node){ FM_OP_FETCH,
                                           read->kind == FM_REAL ? FM_REAL : FM_UNSIGNED,
                                           { at.x.quotient, at.y.quotient },
                                           .about = &x->samplers[read->detail][slot],
                                           .width = is_packed(x, read) ? 4 : 0,
                                           .name = x->unit->source->inputs[read->detail].name });
    if (!is_packed(x, read))
        return fm_convert(g, texel, read->kind);
    fm_node *rows[2], *zero = fm_int(g, 0);
    for (int row = 0; row < 2; row++)
        rows[row] = fm_select(g, fm_equal(g, at.x.remainder, zero), fm_channel(g, texel, 2 * row),
                              fm_channel(g, texel, 2 * row + 1));
    return fm_convert(g, fm_select(g, fm_equal(g, at.y.remainder, zero), rows[0], rows[1]),
                      read->kind);
}

/* The tile's place among those that are bound. */
static fm_node *find_slot(fm_expansion *x, const fm_node *read, int lane, fm_node *tile,
                          fm_node *is_outside)
{
    fm_graph *g = x->g;
    const char *name = x->unit->source->inputs[read->detail].name;
    size_t tiles = x->unit->launch->inputs[read->detail].layout.tile_count;
    int window = x->schedule->windows[read->detail];
    if ((size_t)window == tiles)
        return tile;
    fm_node *first = fm_parameter(g, fm_name_of(x->unit, "fm_window_%s", name)->text,
                                  (fm_interval){ 0, (double)tiles - 1 }, true);
    fm_node *slot = fm_subtract(g, tile, first);
    slot = fm_select(g, fm_less(g, tile, first),
                     fm_add(g, slot, fm_shape_number(g, "tiles", name, tiles)), slot);
    fm_fault *fault = FM_NEW(x->unit, fault, 1);
    *fault = (fm_fault){ FM_TILE_NOT_BOUND, FM_NOWHERE, .input = read->detail };
    snprintf(fault->subject, sizeof fault->subject, "%s", name);
    fm_note_fault(x, lane, fm_and(g, fm_not(g, is_outside), fm_at_most(g, fm_int(g, window), slot)),
                  fault, NULL);
    return slot;
}

static fm_node *fetch_from_tiles(fm_expansion *x, const fm_node *read, int lane, texel_address at,
                                 fm_node *is_outside)
{
    fm_graph *g = x->g;
    int side = x->unit->launch->inputs[read->detail].layout.side / (is_packed(x, read) ? 2 : 1);
    fm_division rows = fm_divide_sizes(g, at.y.quotient, fm_int(g, side));
    fm_node *slot = find_slot(x, read, lane, rows.quotient, is_outside), *value = NULL;
    at.y.quotient = rows.remainder;
    for (int i = 0; i < x->schedule->windows[read->detail]; i++) {
        fm_node *is_here = fm_equal(g, slot, fm_int(g, i));
        if (value && fm_equals(is_here, false))
            continue;
        fm_node *candidate = fetch(x, read, i, at);
        value = value ? fm_select(g, is_here, candidate, value) : candidate;
    }
    return value;
}

fm_node *fm_expand_read(fm_expansion *x, const fm_node *read, int lane)
{
    fm_graph *g = x->g;
    int window = x->schedule->windows[read->detail];
    bool has_one_tile = x->unit->launch->inputs[read->detail].layout.tile_count <= 1;
    if (read->number == FM_READ_OWN)
        return fetch(
            x, read, has_one_tile ? 0 : window,
            (texel_address){ { NULL, fm_int(g, lane & 1) }, { NULL, fm_int(g, lane >> 1) } });

    fm_cell_address cell = fm_find_cell(x, read, lane);
    texel_address at = { { cell.x }, { cell.y } };
    if (is_packed(x, read))
        at = (texel_address){ fm_halve(g, cell.x), fm_halve(g, cell.y) };
    bool is_own = at.x.quotient->op == FM_OP_PIXEL && at.y.quotient->op == FM_OP_PIXEL &&
                  at.x.quotient->detail == 0 && at.y.quotient->detail == 1 &&
                  read->number == FM_READ_NEAR;
    if (is_own && has_one_tile)
        at.x.quotient = at.y.quotient = NULL;
    fm_node *value =
        has_one_tile ? fetch(x, read, 0, at) : fetch_from_tiles(x, read, lane, at, cell.is_outside);
    if (x->unit->source->inputs[read->detail].edge != FM_EDGE_ZERO)
        return value;
    return fm_select(g, cell.is_outside, fm_constant(g, read->kind, 0), value);
}
