#include "jobs/matmul/blocks.h"

#include <stdlib.h>

#include "jobs/matmul/product.h"
#include "jobs/matmul/refold.h"

/* Past the largest, a panel of B would outgrow a GPU's cache. The smallest is one turn of any loop,
 * twice over. */
enum {
    LARGEST_SIDE = 4096,
    CACHED_SIDE = 512,
    SMALLEST_SIDE = 32
};

enum {
    FEW_TERMS = 256
};

typedef struct run {
    fm_device *device;
    const fm_gemm *gemm;
    fm_plan plan;
    int side; /* of a block: a power of two, halved whenever memory runs out */
} run;

static fm_place locate(const fm_array *plain, fm_range rows, fm_range columns)
{
    fm_tile tile =
        fm_grid_tile(&plain->grid, fm_grid_tile_at(&plain->grid, columns.first, rows.first));
    return (fm_place){ tile.planes, (int)(columns.first - tile.cells[0].first),
                       (int)(rows.first - tile.cells[1].first) };
}

/* Any operand but a plain array goes through `upload`, which is made for panels of `most_terms`. */
static fm_status find_panel(fm_device *device, const fm_operand *operand, fm_range lines,
                            fm_range terms, int most_terms, fm_texture *upload, fm_panel *panel)
{
    fm_range rows = operand->terms_along_rows ? lines : terms;
    fm_range columns = operand->terms_along_rows ? terms : lines;
    *panel = (fm_panel){ { upload, 0, 0 }, operand->terms_along_rows };
    if (operand->array && fm_is_plain(&operand->array->layout)) {
        panel->start = locate(operand->array, rows, columns);
        return FM_OK;
    }
    if (!upload->id)
        FM_TRY(fm_texture_new(device, upload, operand->terms_along_rows ? most_terms : lines.count,
                              operand->terms_along_rows ? lines.count : most_terms, 1));
    fm_rect area = { 0, 0, columns.count, rows.count };
    if (operand->array)
        return fm_unfold_block(operand->array, rows.first, columns.first, upload, area);
    return fm_texture_write(device, upload, area,
                            (const float *)operand->host + rows.first * operand->stride +
                                columns.first,
                            operand->stride);
}

static float *block_of_c(const fm_gemm *gemm, fm_range rows, fm_range columns)
{
    return (float *)gemm->c_host + rows.first * gemm->c_stride + columns.first;
}

/* `product` may be that block of C itself. */
static void combine(const fm_gemm *gemm, const float *product, size_t stride, fm_range rows,
                    fm_range columns)
{
    float *c = block_of_c(gemm, rows, columns);
    for (size_t row = 0; row < (size_t)rows.count; row++) {
        for (size_t column = 0; column < (size_t)columns.count; column++) {
            float *element = &c[row * gemm->c_stride + column];
            float scaled = (float)gemm->alpha * product[row * stride + column];
            *element = gemm->beta == 0 ? scaled : scaled + (float)gemm->beta * *element;
        }
    }
}

/* A block that fails may be tried again, so where C's old values count, they stay until the whole
 * block has arrived. */
static fm_status read_block(const run *work, const fm_texture *result, fm_range rows,
                            fm_range columns)
{
    const fm_gemm *gemm = work->gemm;
    bool in_place = gemm->beta == 0;
    size_t stride = in_place ? gemm->c_stride : (size_t)columns.count;
    float *staging = in_place ? NULL : malloc((size_t)rows.count * stride * sizeof *staging);
    if (!in_place && !staging)
        return FM_OUT_OF_MEMORY();
    float *product = in_place ? block_of_c(gemm, rows, columns) : staging;
    fm_status status = fm_texture_read(work->device, result, fm_whole(result), product, stride);
    if (status == FM_OK && !(in_place && gemm->alpha == 1))
        combine(gemm, product, stride, rows, columns);
    free(staging);
    return status;
}

static fm_status store_by_way_of_a_texture(const run *work, fm_product *product, fm_range rows,
                                           fm_range columns)
{
    fm_texture result;
    FM_TRY(fm_texture_new(work->device, &result, columns.count, rows.count, 1));
    fm_status status = fm_product_store(product, (fm_place){ &result, 0, 0 });
    if (status == FM_OK)
        status = work->gemm->c_array
                     ? fm_fold_block(work->gemm->c_array, rows.first, columns.first, &result)
                     : read_block(work, &result, rows, columns);
    fm_texture_free(work->device, &result);
    return status;
}

static bool uploads_meanwhile(const run *work)
{
    return (work->gemm->a.host || work->gemm->b.host) && !work->device->software;
}

/* Each panel costs a pass over the sums. But a product of milliseconds loses more by making
 * textures for long ones. */
static int terms_in_a_panel(const run *work, fm_range rows, fm_range columns)
{
    enum {
        USUAL_TERMS = 1024,
        MIDDLING_SIDE = 2048
    };
    int terms = work->plan.variant->a_from_constants ? work->plan.pass_terms : USUAL_TERMS;
    int side = FM_MAX(rows.count, columns.count);
    if (uploads_meanwhile(work) && side >= MIDDLING_SIDE / 2 && side <= MIDDLING_SIDE &&
        work->gemm->terms <= MIDDLING_SIDE)
        terms = FM_MIN(terms, FEW_TERMS);
    return FM_MIN(terms, work->side / 2);
}

static fm_status add_panel(const run *work, fm_product *product, fm_texture uploads[2],
                           fm_range rows, fm_range columns, fm_range terms, int most_terms)
{
    const double shortest_wait = 0.002; /* in seconds, beside which a wait costs little */
    fm_device *device = work->device;
    fm_panel a, b;
    FM_TRY(find_panel(device, &work->gemm->a, rows, terms, most_terms, &uploads[0], &a));
    FM_TRY(find_panel(device, &work->gemm->b, columns, terms, most_terms, &uploads[1], &b));
    /* If the batch filled up in mid-panel instead, the device would idle during an upload. */
    if (uploads_meanwhile(work) && device->batch.expected_seconds > shortest_wait)
        FM_TRY(fm_batch_finish(device));
    FM_TRY(fm_product_add(product, a, b, terms.count));
    if (uploads_meanwhile(work))
        fm_gl_submit(&device->gl);
    return FM_OK;
}

static fm_status sum_block(const run *work, fm_product *product, fm_texture uploads[2],
                           fm_range rows, fm_range columns)
{
    const fm_gemm *gemm = work->gemm;
    fm_cut panels = fm_cut_up(gemm->terms, terms_in_a_panel(work, rows, columns));
    int most_terms = fm_piece(panels, 0).count;
    FM_TRY(fm_product_begin(product, work->device, &work->plan, rows.count, columns.count,
                            most_terms));
    /* The device waits for the first upload, so that is a short one. */
    int head = uploads_meanwhile(work) && most_terms >= 4 * FEW_TERMS ? FEW_TERMS : 0;
    if (head)
        FM_TRY(add_panel(work, product, uploads, rows, columns, (fm_range){ 0, head }, most_terms));
    for (size_t i = 0; i < panels.count; i++, head = 0) {
        fm_range terms = fm_piece(panels, i);
        FM_TRY(add_panel(work, product, uploads, rows, columns,
                         (fm_range){ terms.first + (size_t)head, terms.count - head }, most_terms));
    }
    FM_TRY(gemm->c_array && fm_is_plain(&gemm->c_array->layout)
               ? fm_product_store(product, locate(gemm->c_array, rows, columns))
               : store_by_way_of_a_texture(work, product, rows, columns));
    if (!gemm->c_array)
        return FM_OK;
    /* If these draws ran out of memory, it is this block that must be tried again, not the next. */
    return fm_batch_finish(work->device);
}

static fm_status multiply_block(const run *work, fm_range rows, fm_range columns)
{
    fm_product product;
    fm_texture uploads[2] = { { 0 } };
    double done_before = work->device->progress.done;
    fm_status status = sum_block(work, &product, uploads, rows, columns);
    fm_product_end(&product);
    fm_texture_free(work->device, &uploads[0]);
    fm_texture_free(work->device, &uploads[1]);
    if (status != FM_OK)
        work->device->progress.done = done_before;
    return status;
}

/* A block that memory cannot hold is a region of smaller ones, as are all the blocks after it. */
static fm_status multiply_region(run *work, size_t row, size_t column, size_t height, size_t width)
{
    int side = work->side;
    fm_cut up = fm_cut_up(height, side), across = fm_cut_up(width, side);
    for (size_t i = 0; i < up.count * across.count; i++) {
        fm_range rows = fm_piece(up, i / across.count),
                 columns = fm_piece(across, i % across.count);
        rows.first += row;
        columns.first += column;
        if (side == work->side) {
            fm_status status = multiply_block(work, rows, columns);
            if (status == FM_OK)
                continue;
            if ((status != FM_E_DEVICE_MEMORY && status != FM_E_HOST_MEMORY) ||
                side == SMALLEST_SIDE)
                return status;
            work->side /= 2;
        }
        FM_TRY(multiply_region(work, rows.first, columns.first, (size_t)rows.count,
                               (size_t)columns.count));
    }
    return FM_OK;
}

fm_status fm_gemm_run(fm_device *device, const fm_gemm *gemm, int variant)
{
    /* With no loops the sums are read and written every few terms, so a CPU should cache them. */
    bool cached = device->software && !device->caps.loop_limit;
    int side = FM_MIN(cached ? CACHED_SIDE : LARGEST_SIDE, fm_tile_side(device));
    run work = { .device = device, .gemm = gemm, .side = side };
    FM_TRY(fm_plan_variant(device, variant, &work.plan));
    return multiply_region(&work, 0, 0, gemm->rows, gemm->columns);
}
