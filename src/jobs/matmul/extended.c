/* The host has to convert each number anyway, so it also packs the panels. */
#include "jobs/matmul/extended.h"

#include <math.h>
#include <stdlib.h>

#include "compat/os.h"
#include "device/pass.h"
#include "jobs/matmul/scaling.h"

enum {
    LARGEST_SIDE = 2048,
    SMALLEST_SIDE = 32,
    PANEL_TERMS = 256,
    TERMS_PER_TURN = 2
};

static const struct {
    const char *name;
    int rows;
} variants[] = { { "4x4", 4 }, { "2x4", 2 } };

typedef struct run {
    fm_device *device;
    const fm_gemm *gemm;
    fm_program *program;
    int tile_rows, side, panel_terms;
    fm_line_scale *scales; /* of A's rows, and then of B's columns */
    float *staging[2];
    fm_texture a, b[2], sums[2][FM_MAX_TARGETS];
} run;

/* A block of C, and the fragments that compute it. */
typedef struct block {
    size_t row, column;
    int rows, columns;
    fm_rect area;
} block;

static fm_status compile(fm_device *device, int variant, fm_program **program)
{
    int rows = variants[variant].rows;
    FM_TRY(fm_check_extended(device, false));
    if (device->caps.draw_buffers < 2 * rows || device->caps.texture_units < 2 * rows + 3 ||
        !device->caps.loop_limit)
        return FM_FAIL(FM_E_UNSUPPORTED,
                       "matmul variant '%s' needs loops, %d targets and %d textures",
                       variants[variant].name, 2 * rows, 2 * rows + 3);
    return fm_program_get(
        device, "matmul/extended.glsl",
        (fm_define[]){ { "ROWS", rows }, { "TERMS_PER_TURN", TERMS_PER_TURN }, { 0 } }, program);
}

static fm_status allocate(run *work)
{
    const fm_gemm *gemm = work->gemm;
    fm_device *device = work->device;
    int across = FM_DIVIDE_UP((int)FM_MIN(gemm->columns, (size_t)work->side), 4);
    int up = FM_DIVIDE_UP((int)FM_MIN(gemm->rows, (size_t)work->side), work->tile_rows);
    size_t texels = (size_t)FM_MAX(work->panel_terms * FM_MAX(2 * up, across), across * up);
    work->scales = calloc(gemm->rows + gemm->columns, sizeof *work->scales);
    work->staging[0] = malloc(8 * texels * sizeof(float));
    if (!work->scales || !work->staging[0])
        return FM_OUT_OF_MEMORY();
    work->staging[1] = work->staging[0] + 4 * texels;
    FM_TRY(fm_texture_new(device, &work->a, work->panel_terms, up * work->tile_rows / 2, 4));
    for (int part = 0; part < 2; part++) {
        FM_TRY(fm_texture_new(device, &work->b[part], work->panel_terms, across, 4));
        for (int i = 0; i < 2 * work->tile_rows; i++)
            FM_TRY(fm_texture_new(device, &work->sums[part][i], across, up, 4));
    }
    return FM_OK;
}

/* Zeros pad it to whole tiles and turns. */
static fm_status upload_panel(run *work, const block *at, size_t first, int terms)
{
    const fm_gemm *gemm = work->gemm;
    size_t width = (size_t)terms, real = FM_MIN(width, gemm->terms - first);
    fm_rect of_a = { 0, 0, terms, at->area.height * work->tile_rows / 2 },
            of_b = { 0, 0, terms, at->area.width };
    for (size_t line = 0; line < 2 * (size_t)of_a.height; line++) {
        for (size_t term = 0, row = at->row + line; term < width; term++) {
            fm_pair pair =
                row < gemm->rows && term < real
                    ? fm_scaled(fm_term_of(&gemm->a, row, first + term), &work->scales[row])
                    : (fm_pair){ 0 };
            float *place = &work->staging[0][4 * (line / 2 * width + term) + line % 2 * 2];
            place[0] = pair.high;
            place[1] = pair.low;
        }
    }
    FM_TRY(fm_texture_write(work->device, &work->a, of_a, work->staging[0], width));
    for (size_t i = 0; i < 4 * width * (size_t)of_b.height; i++) {
        size_t term = i / 4 % width, column = at->column + i / 4 / width * 4 + i % 4;
        fm_pair pair = column < gemm->columns && term < real
                           ? fm_scaled(fm_term_of(&gemm->b, column, first + term),
                                       &work->scales[gemm->rows + column])
                           : (fm_pair){ 0 };
        work->staging[0][i] = pair.high;
        work->staging[1][i] = pair.low;
    }
    FM_TRY(fm_texture_write(work->device, &work->b[0], of_b, work->staging[0], width));
    return fm_texture_write(work->device, &work->b[1], of_b, work->staging[1], width);
}

static fm_status read_block(run *work, const block *at, const fm_texture *sums)
{
    const fm_gemm *gemm = work->gemm;
    size_t width = (size_t)at->area.width;
    for (int tile_row = 0; tile_row < work->tile_rows; tile_row++) {
        for (int part = 0; part < 2; part++)
            FM_TRY(fm_texture_read(work->device, sums++, at->area, work->staging[part], width));
        for (int line = tile_row; line < at->rows; line += work->tile_rows) {
            size_t row = at->row + (size_t)line,
                   from = (size_t)(line / work->tile_rows) * 4 * width;
            double *c = (double *)gemm->c_host + row * gemm->c_stride + at->column;
            for (size_t i = 0; i < (size_t)at->columns; i++, from++) {
                double sum = (double)work->staging[0][from] + (double)work->staging[1][from];
                FM_TRY(fm_unscale(gemm, work->scales, row, at->column + i, &sum));
                c[i] = gemm->beta == 0 ? gemm->alpha * sum : gemm->alpha * sum + gemm->beta * c[i];
            }
        }
    }
    return FM_OK;
}

static fm_status multiply_block(run *work, fm_range rows, fm_range columns)
{
    const fm_gemm *gemm = work->gemm;
    block at = { rows.first, columns.first, rows.count, columns.count };
    at.area =
        (fm_rect){ 0, 0, FM_DIVIDE_UP(at.columns, 4), FM_DIVIDE_UP(at.rows, work->tile_rows) };
    fm_texture zeros[FM_MAX_TARGETS];
    for (int i = 0; i < FM_MAX_TARGETS; i++)
        zeros[i] = work->device->zero;
    const fm_texture *earlier = zeros;
    for (size_t first = 0; first < gemm->terms; first += (size_t)work->panel_terms) {
        int terms = (int)FM_MIN((size_t)work->panel_terms, gemm->terms - first);
        int turns = FM_DIVIDE_UP(terms, TERMS_PER_TURN);
        fm_pass pass = { .program = work->program,
                         .inputs = { { "a", &work->a }, { "b", work->b }, { "earlier", earlier } },
                         .uniforms = { { "turns", { (float)turns } } },
                         .targets = work->sums[earlier == work->sums[0]],
                         .target_count = 2 * work->tile_rows,
                         .area = at.area,
                         .cost = 100.0 * work->tile_rows * (terms + 2),
                         .loop_turns = turns,
                         .progress = 2.0 * at.rows * at.columns * terms };
        FM_TRY(upload_panel(work, &at, first, turns * TERMS_PER_TURN));
        FM_TRY(fm_pass_run(work->device, &pass));
        fm_gl_submit(&work->device->gl);
        earlier = pass.targets;
    }
    return read_block(work, &at, earlier);
}

static fm_status multiply(run *work)
{
    const fm_gemm *gemm = work->gemm;
    FM_TRY(allocate(work));
    fm_find_scales(&gemm->a, gemm->rows, gemm->terms, work->scales);
    fm_find_scales(&gemm->b, gemm->columns, gemm->terms, work->scales + gemm->rows);
    fm_cut up = fm_cut_up(gemm->rows, work->side), across = fm_cut_up(gemm->columns, work->side);
    for (size_t i = 0; i < up.count * across.count; i++)
        FM_TRY(multiply_block(work, fm_piece(up, i / across.count),
                              fm_piece(across, i % across.count)));
    return FM_OK;
}

fm_status fm_extended_gemm_run(fm_device *device, const fm_gemm *gemm, int variant)
{
    run work = { device, gemm, .tile_rows = variants[variant].rows,
                 .side = FM_MIN(LARGEST_SIDE, fm_tile_side(device)) };
    FM_TRY(compile(device, variant, &work.program));
    /* Two sets of sums and two panels take at most 32 bytes for each element of a block. */
    double room = fm_texture_room(device);
    while (work.side > SMALLEST_SIDE && 32.0 * work.side * work.side > room)
        work.side /= 2;
    work.panel_terms = fm_power_of_two_within(
        FM_MIN(FM_MIN(PANEL_TERMS, work.side), TERMS_PER_TURN * device->caps.loop_limit));

    fm_status status = multiply(&work);
    free(work.scales);
    free(work.staging[0]);
    fm_texture_free(device, &work.a);
    for (int part = 0; part < 2; part++) {
        fm_texture_free(device, &work.b[part]);
        for (int i = 0; i < FM_MAX_TARGETS; i++)
            fm_texture_free(device, &work.sums[part][i]);
    }
    return status;
}

/* Times a product of random matrices, and checks some of its elements. */
static fm_status try_product(fm_device *device, int variant, size_t side, size_t terms,
                             double *seconds)
{
    enum {
        SAMPLES = 121
    };
    double *a = malloc((2 * terms + side) * side * sizeof *a);
    if (!a)
        return FM_OUT_OF_MEMORY();
    double *b = a + side * terms, *c = b + side * terms;
    uint64_t seed = terms;
    for (size_t i = 0; i < 2 * side * terms; i++)
        a[i] = fm_random(&seed) / 3e9;
    fm_gemm gemm = { side,
                     side,
                     terms,
                     { .host = a, .stride = terms, .terms_along_rows = true },
                     { .host = b, .stride = side },
                     .c_host = c,
                     .c_stride = side,
                     .alpha = 1 };
    double start = fm_os_seconds();
    fm_status status = fm_extended_gemm_run(device, &gemm, variant);
    *seconds = fm_os_seconds() - start;
    for (size_t i = 0; i < SAMPLES && status == FM_OK; i++) {
        double expected = 0;
        for (size_t k = 0; k < terms; k++)
            expected += a[i / side * terms + k] * b[k * side + i % side];
        if (!(fabs(c[i] / expected - 1) < 2e-13))
            status = FM_FAIL(FM_E_WRONG_ANSWER,
                             "matmul variant '%s' gave %.15g where the answer is %.15g",
                             variants[variant].name, c[i], expected);
    }
    free(a);
    return status;
}

static fm_status check(fm_device *device, int variant)
{
    return device->compile_only ? compile(device, variant, &(fm_program *){ NULL })
                                : try_product(device, variant, 11, PANEL_TERMS + 5, &(double){ 0 });
}

enum {
    FIRST_RUNG_SIDE = 128
};

static fm_status time_rung(fm_device *device, int variant, int rung, double *seconds)
{
    return try_product(device, variant, (size_t)FIRST_RUNG_SIDE << rung, PANEL_TERMS, seconds);
}

static const char *variant_name(int variant)
{
    return variants[variant].name;
}

const fm_job fm_extended_matmul_job = {
    .name = "matmul-extended",
    .variant_count = FM_COUNT(variants),
    .variant_name = variant_name,
    .check = check,
    .time = time_rung,
    .rung_count = 5,
    .first_rung_work = 2.0 * FIRST_RUNG_SIDE * FIRST_RUNG_SIDE * PANEL_TERMS,
};
