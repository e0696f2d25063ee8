#include "ops/matmul/blocks.h"

#include <stdlib.h>

#include "ops/matmul/product.h"
#include "ops/matmul/refold.h"

/* Past the largest, a panel of B would outgrow a GPU's cache. The smallest is one turn of any loop,
 * twice over. */
enum {
    LARGEST_SIDE = 4096,
    CACHED_SIDE = 512,
    SMALLEST_SIDE = 32
};

typedef struct run {
    fm_device *device;
    const fm_gemm *gemm;
    fm_plan plan;
    int side; /* of a block: a power of two, halved whenever memory runs out */
} run;

/* Consecutive rows, columns or terms. */
typedef struct range {
    size_t first;
    int count;
} range;

static range range_within(size_t first, int most, size_t end)
{
    return (range){ first, (int)FM_MIN((size_t)most, end - first) };
}

static fm_place locate(const fm_array *plain, range rows, range columns)
{
    size_t side = (size_t)plain->layout.side;
    return (fm_place){ &plain->tiles[rows.first / side], (int)columns.first,
                       (int)(rows.first % side) };
}

/* Any operand but a plain array goes through `upload`, which its first panel, the largest,
 * allocates. */
static fm_status find_panel(fm_device *device, const fm_operand *operand, range lines, range terms,
                            fm_texture *upload, fm_panel *panel)
{
    range rows = operand->terms_along_rows ? lines : terms;
    range columns = operand->terms_along_rows ? terms : lines;
    *panel = (fm_panel){ { upload, 0, 0 }, operand->terms_along_rows };
    if (operand->array && fm_is_plain(&operand->array->layout)) {
        panel->start = locate(operand->array, rows, columns);
        return FM_OK;
    }
    if (!upload->id)
        FM_TRY(fm_texture_new(device, upload, columns.count, rows.count, 1));
    fm_rect area = { 0, 0, columns.count, rows.count };
    if (operand->array)
        return fm_unfold_block(operand->array, rows.first, columns.first, upload, area);
    return fm_texture_write(device, upload, area,
                            (const float *)operand->host + rows.first * operand->stride +
                                columns.first,
                            operand->stride);
}

static float *block_of_c(const fm_gemm *gemm, range rows, range columns)
{
    return (float *)gemm->c_host + rows.first * gemm->c_stride + columns.first;
}

/* `product` may be that block of C itself. */
static void combine(const fm_gemm *gemm, const float *product, size_t stride, range rows,
                    range columns)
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
static fm_status read_block(const run *work, const fm_texture *result, range rows, range columns)
{
    const fm_gemm *gemm = work->gemm;
    bool in_place = gemm->beta == 0;
    size_t stride = in_place ? gemm->c_stride : (size_t)columns.count;
    float *staging = in_place ? NULL : malloc((size_t)rows.count * stride * sizeof *staging);
    if (!in_place && !staging)
        return FM_OUT_OF_MEMORY(&work->device->error);
    float *product = in_place ? block_of_c(gemm, rows, columns) : staging;
    fm_status status = fm_texture_read(work->device, result, fm_whole(result), product, stride);
    if (status == FM_OK && !(in_place && gemm->alpha == 1))
        combine(gemm, product, stride, rows, columns);
    free(staging);
    return status;
}

static fm_status store_by_way_of_a_texture(const run *work, fm_product *product, range rows,
                                           range columns)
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

static fm_status sum_block(const run *work, fm_product *product, fm_texture uploads[2], range rows,
                           range columns)
{
    enum {
        PANEL_TERMS = 1024
    };
    const fm_gemm *gemm = work->gemm;
    int most_terms = work->plan.variant->a_from_constants ? work->plan.pass_terms : PANEL_TERMS;
    range terms = range_within(0, FM_MIN(most_terms, work->side / 2), gemm->terms);
    FM_TRY(fm_product_begin(product, work->device, &work->plan, rows.count, columns.count,
                            terms.count));
    for (; terms.count > 0;
         terms = range_within(terms.first + (size_t)terms.count, terms.count, gemm->terms)) {
        fm_panel a, b;
        FM_TRY(find_panel(work->device, &gemm->a, rows, terms, &uploads[0], &a));
        FM_TRY(find_panel(work->device, &gemm->b, columns, terms, &uploads[1], &b));
        FM_TRY(fm_product_add(product, a, b, terms.count));
    }
    FM_TRY(gemm->c_array && fm_is_plain(&gemm->c_array->layout)
               ? fm_product_store(product, locate(gemm->c_array, rows, columns))
               : store_by_way_of_a_texture(work, product, rows, columns));
    if (!gemm->c_array)
        return FM_OK;
    /* If these draws ran out of memory, it is this block that must be tried again, not the next. */
    return fm_batch_finish(work->device);
}

static fm_status multiply_block(const run *work, size_t row, size_t column)
{
    fm_product product;
    fm_texture uploads[2] = { { 0 } };
    double done_before = work->device->progress.done;
    fm_status status =
        sum_block(work, &product, uploads, range_within(row, work->side, work->gemm->rows),
                  range_within(column, work->side, work->gemm->columns));
    fm_product_end(&product);
    fm_texture_free(work->device, &uploads[0]);
    fm_texture_free(work->device, &uploads[1]);
    if (status != FM_OK)
        work->device->progress.done = done_before;
    return status;
}

/* A square that is larger than a block, or that memory cannot hold, is done as four quarters. */
static fm_status multiply_square(run *work, size_t row, size_t column, int side)
{
    if (row >= work->gemm->rows || column >= work->gemm->columns)
        return FM_OK;
    if (side == work->side) {
        fm_status status = multiply_block(work, row, column);
        if ((status != FM_E_DEVICE_MEMORY && status != FM_E_HOST_MEMORY) || side == SMALLEST_SIDE)
            return status;
        work->side /= 2;
    }
    size_t half = (size_t)side / 2;
    for (size_t quarter = 0; quarter < 4; quarter++)
        FM_TRY(
            multiply_square(work, row + quarter / 2 * half, column + quarter % 2 * half, side / 2));
    return FM_OK;
}

fm_status fm_gemm_run(fm_device *device, const fm_gemm *gemm, int variant)
{
    /* With no loops the sums are read and written every few terms, so a CPU should cache them. */
    bool cached = device->software && !device->caps.loop_limit;
    int side = FM_MIN(cached ? CACHED_SIDE : LARGEST_SIDE, fm_tile_side(device));
    run work = { .device = device, .gemm = gemm, .side = side };
    FM_TRY(fm_plan_variant(device, variant, &work.plan));
    for (size_t row = 0; row < gemm->rows; row += (size_t)side)
        for (size_t column = 0; column < gemm->columns; column += (size_t)side)
            FM_TRY(multiply_square(&work, row, column, side));
    return FM_OK;
}
