/* A kernel with a known answer, and one that must be caught. */
#include "array/kernel/run.h"
#include "base/glsl.h"

enum {
    ROWS = 9,
    COLUMNS = 11
};

static fm_status compare(fm_kernel *kernel, fm_array *const arrays[3], float a[ROWS][COLUMNS],
                         float b[ROWS][COLUMNS])
{
    float c[ROWS][COLUMNS];
    fm_run_desc run = { .inputs = { arrays[0], arrays[1] },
                        .outputs = { arrays[2] },
                        .fold = ROWS };
    FM_TRY(fm_source_set(&kernel->source, "weight", (double[]){ 2 }, 1));
    FM_TRY(fm_kernel_execute(kernel, &run));
    FM_TRY(fm_array_download(arrays[2], c));
    bool right = true;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        int y = i / COLUMNS, x = i % COLUMNS;
        float expected = a[y][x] + a[(y + 1) % ROWS][(x + COLUMNS - 1) % COLUMNS] + b[0][x];
        for (int k = 0; k < ROWS; k++)
            expected += 2 * a[y][k] * b[k][x];
        right &= c[y][x] == expected;
    }
    run.fold++;
    fm_status status = fm_kernel_execute(kernel, &run);
    if (status != FM_OK && status != FM_E_INDEX)
        return status;
    return right && (status == FM_E_INDEX) == fm_counts_fragments(&kernel->device->caps)
               ? FM_OK
               : FM_FAIL(FM_E_WRONG_ANSWER, "a kernel got a known answer wrong");
}

static fm_status check_with(fm_kernel *kernel, fm_array *arrays[3])
{
    const fm_operand_form form = { FM_FLOAT32, 2, { ROWS, COLUMNS } };
    fm_kernel_plan *plan;
    FM_TRY(fm_kernel_find_plan(kernel, (fm_operand_form[]){ form, form }, &form, &plan));
    if (kernel->device->compile_only)
        return FM_OK;
    float values[3][ROWS][COLUMNS];
    uint64_t seed = 1;
    for (int i = 0; i < 3; i++) {
        for (int at = 0; at < ROWS * COLUMNS; at++)
            values[i][at / COLUMNS][at % COLUMNS] = (float)(fm_random(&seed) % 16);
        FM_TRY(fm_array_create(
            kernel->device, &arrays[i],
            FM_ARRAY(.ndim = 2, .shape = { ROWS, COLUMNS }, .data = FM_SPAN(values[i]))));
    }
    return compare(kernel, arrays, values[0], values[1]);
}

static fm_status check(fm_device *device, int variant)
{
    (void)variant;
    fm_kernel *kernel;
    fm_array *arrays[3] = { NULL };
    /* A Raspberry Pi counts no fragments, so it runs only kernels that have nothing to catch. */
    fm_edge edge = fm_counts_fragments(&device->caps) ? FM_EDGE_ERROR : FM_EDGE_ZERO;
    FM_TRY(fm_kernel_create(
        device, &kernel,
        FM_KERNEL(.source = fm_glsl_text("kernel/known.glsl"), .name = "kernel/known.glsl",
                  .inputs = { { "a", FM_EDGE_WRAP }, { "b", edge } }, .outputs = { "c" })));
    fm_status status = check_with(kernel, arrays);
    for (int i = 0; i < 3; i++)
        fm_array_free(&arrays[i]);
    fm_kernel_free(&kernel);
    return status;
}

const fm_job fm_kernel_job = {
    .name = "run", .variant_count = 1, .variant_name = fm_only_variant, .check = check
};
