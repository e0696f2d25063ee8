/* Any text as a kernel, as far as the shader that the driver would get. */
#include <string.h>

#include "array/kernel/plan.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static fm_device device = { .caps = { .glsl = 130, .max_texture = 64 }, .unlimited.glsl = 130 };
    static fm_kernel kernel = { &device };
    char *text = calloc(size + 1, 1);
    require(text != NULL);
    memcpy(text, data, size);

    const fm_kernel_desc *desc =
        FM_KERNEL(.source = text, .inputs = { { "a" }, { "now" } }, .outputs = { "z" });
    if (fm_source_read(&kernel.source, desc) == FM_OK) {
        const fm_operand_form form = { FM_FLOAT32, 2, { 100, 100 } };
        const fm_kernel_plan plan = {
            { form, form },       { form }, { 2, 2 }, .turn_limit = 9, .limit_is_per_loop = true,
            .outputs_per_pass = 1
        };
        fm_source_set(&kernel.source, "p", (double[]){ 1, 2 }, 2);
        char *shaders = fm_kernel_all_shaders(&kernel, &plan);
        require(strstr(shaders, "The end of the kernel") != NULL);
        free(shaders);
    } else {
        require(fm_error()->text[0] != '\0');
    }
    fm_source_free(&kernel.source);
    free(text);
    return 0;
}
