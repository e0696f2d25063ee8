/* The velocity and the density, on their way to the host or to arrays. */
#include <inttypes.h>

#include "array/array.h"
#include "device/copy.h"
#include "device/texture_sum.h"
#include "jobs/lbm/lattice.h"

fm_status fm_lbm_check_sane(fm_lbm *lbm)
{
    if (lbm->sane_at == lbm->steps)
        return FM_OK;
    double faults[4] = { 0 };
    for (int i = 0; i < lbm->tile_count && !lbm->diverged; i++) {
        fm_rect area;
        FM_TRY(fm_lbm_draw_box(lbm, &lbm->tiles[i], lbm->tiles[i].cells, FM_WANT_FAULTS, &area));
        FM_TRY(fm_texture_sum(lbm->device, &lbm->scratch, area, faults));
        lbm->diverged = faults[0] != 0;
    }
    if (lbm->diverged)
        return FM_FAIL(FM_E_DIVERGED,
                       "the flow diverged by step %" PRId64 "; it was last sound at step %" PRId64,
                       lbm->steps, lbm->sane_at);
    lbm->sane_at = lbm->steps;
    return FM_OK;
}

enum {
    BAND_ROWS = 256
};

typedef struct reading {
    fm_box box;
    float *velocity, *density, (*band)[4];
} reading;

static void keep_row(const fm_lbm *lbm, const reading *r, const int start[3], int count,
                     float (*texels)[4])
{
    int size[3], within[3];
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = r->box.end[axis] - r->box.first[axis];
        within[axis] = start[axis] - r->box.first[axis];
    }
    size_t cell = fm_cell_number(lbm->domain.size, start), kept = fm_cell_number(size, within);
    size_t dimensions = (size_t)lbm->domain.dimensions;
    for (int i = 0; i < count; i++, cell++, kept++) {
        static const float still[4] = { 0 };
        const float *fields = lbm->solid && lbm->solid[cell] ? still : texels[i];
        for (size_t axis = 0; r->velocity && axis < dimensions; axis++)
            r->velocity[dimensions * kept + axis] = fields[axis];
        if (r->density)
            r->density[kept] = fields[3];
    }
}

static fm_status read_tile(fm_lbm *lbm, const fm_lbm_tile *tile, const reading *r)
{
    fm_box part = fm_common_box(r->box, tile->cells);
    fm_rect area;
    if (fm_is_empty_box(part))
        return FM_OK;
    FM_TRY(fm_lbm_draw_box(lbm, tile, part, FM_WANT_FIELDS, &area));
    for (int row = 0, rows = part.end[1] - part.first[1]; row < area.height; row++) {
        if (row % BAND_ROWS == 0)
            FM_TRY(fm_texture_read(
                lbm->device, &lbm->scratch,
                (fm_rect){ 0, row, area.width, FM_MIN(BAND_ROWS, area.height - row) }, *r->band,
                (size_t)area.width));
        keep_row(lbm, r,
                 (int[]){ part.first[0], part.first[1] + row % rows, part.first[2] + row / rows },
                 area.width, r->band + (ptrdiff_t)(row % BAND_ROWS) * area.width);
    }
    return FM_OK;
}

fm_status fm_lbm_read_box(fm_lbm *lbm, fm_box box, float *velocity, float *density)
{
    size_t width = (size_t)FM_MIN(lbm->scratch.width, box.end[0] - box.first[0]);
    reading r = { box, velocity, density, malloc(width * BAND_ROWS * sizeof *r.band) };
    fm_status status = r.band ? FM_OK : FM_OUT_OF_MEMORY();
    for (int i = 0; i < lbm->tile_count && status == FM_OK; i++)
        status = read_tile(lbm, &lbm->tiles[i], &r);
    free(r.band);
    return status;
}

static fm_status upload_solid(fm_lbm *lbm, fm_lbm_tile *tile)
{
    fm_box cells = tile->cells;
    fm_rect area = { 0, 0, cells.end[0] - cells.first[0], 1 };
    float *row = malloc((size_t)area.width * sizeof *row);
    fm_status status = row ? fm_texture_new_as(lbm->device, &tile->solid, lbm->scratch.width,
                                               lbm->scratch.height, 1, FM_BYTE)
                           : FM_OUT_OF_MEMORY();
    cells.end[0] = cells.first[0] + 1;
    FM_EACH_CELL (at, cells) {
        for (int x = 0; x < area.width && status == FM_OK; x++)
            row[x] = lbm->solid[fm_cell_number(lbm->domain.size, at) + (size_t)x];
        status =
            status == FM_OK ? fm_texture_write(lbm->device, &tile->solid, area, row, 0) : status;
        area.y++;
    }
    if (status != FM_OK)
        fm_texture_free(lbm->device, &tile->solid);
    free(row);
    return status;
}

/* An array counts the rows of all slices as those of one plane. */
static fm_status copy_slices(fm_lbm *lbm, const fm_lbm_tile *tile, fm_copy copy)
{
    const int *size = lbm->domain.size;
    const fm_grid plane = { { { (size_t)size[0], (size_t)size[1] * (size_t)size[2] },
                              .period = 1 } };
    copy.source = &plane;
    for (int z = tile->cells.first[2]; z < tile->cells.end[2]; z++) {
        fm_tile slice =
            fm_lbm_scratch_tile(lbm, fm_common_box(tile->cells, fm_plane_box(&lbm->domain, 2, z)));
        slice.cells[1].first += (size_t)z * (size_t)size[1];
        slice.own.y = (z - tile->cells.first[2]) * slice.own.height;
        FM_TRY(fm_tile_copy(lbm->device, &copy, slice,
                            lbm->solid ? &tile->solid : &lbm->device->zero));
    }
    return FM_OK;
}

fm_status fm_lbm_copy_fields(fm_lbm *lbm, fm_array *velocity, fm_array *density)
{
    const int *size = lbm->domain.size, dimensions = lbm->domain.dimensions;
    const size_t shape[] = { (size_t)size[2], (size_t)size[1], (size_t)size[0] };
    const size_t of_vectors[] = { shape[0] * shape[1], shape[2], (size_t)dimensions };
    FM_TRY(fm_array_expect(lbm->device, velocity, "velocity", 3, of_vectors));
    FM_TRY(fm_array_expect(lbm->device, density, "density", dimensions, shape + 3 - dimensions));
    FM_TRY(fm_lbm_check_sane(lbm));
    for (fm_lbm_tile *tile = lbm->tiles; tile < lbm->tiles + lbm->tile_count; tile++) {
        if (lbm->solid && !tile->solid.id)
            FM_TRY(upload_solid(lbm, tile));
        FM_TRY(fm_lbm_draw_box(lbm, tile, tile->cells, FM_WANT_FIELDS, &(fm_rect){ 0 }));
        for (int field = 0; field < 2; field++) {
            const fm_array *array = field ? density : velocity;
            if (array)
                FM_TRY(copy_slices(lbm, tile,
                                   (fm_copy){ FM_COPY_MASKED, .target = &array->grid,
                                              .first_channel = 3 * field,
                                              .channel_count = field ? 1 : dimensions, .scale = 1,
                                              .offsets = { 0, 0, 0, 1 } }));
        }
    }
    return FM_OK;
}
