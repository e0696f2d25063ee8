/* Runs under `oldgpu rv370`, whose driver links a shader that is too large, and draws black. */
#include <stdio.h>
#include <string.h>

#include "array/kernel/run.h"
#include "device/program.h"
#include "device/unstable.h"
#include "jobs/lbm/job.h"
#include "tests/support.h"

static const char chain[] = "uniform sampler2D source;\n"
                            "uniform vec4 offset;\n"
                            "void main() {\n"
                            "    vec4 x = fm_fetch(source, fm_pixel());\n"
                            "    for (int i = 0; i < FOURS; i++) {\n"
                            "        x = x * x + offset; x = x * x + offset;\n"
                            "        x = x * x + offset; x = x * x + offset;\n"
                            "    }\n"
                            "    gl_FragColor = x;\n"
                            "}\n";

static fm_status compile(fm_device *device, int fours)
{
    fm_program *program;
    return fm_program_from_text(device, "chain.glsl", chain,
                                (fm_define[]){ { "FOURS", fours }, { 0 } }, &program);
}

static int open_chip(void **state)
{
    assert_ok(fm_open_with((fm_device **)state, &(fm_open_options){ .compile_only = true }));
    return fm_device_enter(*state) != FM_OK;
}

static int close_chip(void **state)
{
    fm_status status = fm_device_leave(*state, FM_OK);
    fm_close((fm_device **)state);
    return status != FM_OK;
}

static void a_shader_that_links_but_does_not_fit_is_refused(void **state)
{
    assert_ok(compile(*state, 15));
    assert_status(compile(*state, 17), FM_E_NO_FIT);
    assert_ok(compile(*state, 5));
}

static void every_collision_fits(void **state)
{
    const fm_lbm_desc flows[] = { { .collision = FM_LBM_BGK },
                                  { .collision = FM_LBM_TRT },
                                  { .smagorinsky = 0.1 } };
    for (int i = 0; i < 3; i++)
        assert_ok(fm_lbm_check_variant(*state, FM_LBM_SPLIT, &flows[i]));
}

static fm_status plan(fm_device *device, const char *source, fm_edge edge, fm_operand_form form,
                      bool *checks_apart)
{
    fm_kernel *kernel;
    fm_kernel_plan *found;
    FM_TRY(fm_kernel_create(device, &kernel,
                            FM_KERNEL(.source = source, .inputs = { { "a", edge }, { "b", edge } },
                                      .outputs = { "c" })));
    fm_status status =
        fm_kernel_find_plan(kernel, (fm_operand_form[]){ form, form }, &form, &found);
    *checks_apart = status == FM_OK && found->checks_apart;
    fm_kernel_free(&kernel);
    return status;
}

static void the_usual_kernels_fit(void **state)
{
    const fm_operand_form vector = { FM_FLOAT32, 1, { 1000003 } },
                          matrix = { FM_FLOAT32, 2, { 2000, 2000 } };
    const struct {
        const char *source;
        fm_edge edge;
        fm_operand_form form;
    } kernels[] = {
        { "uniform float alpha; void kernel() { c = alpha * a() + b(); }", FM_EDGE_ERROR, vector },
        { "void fold(int k) { c += a(thread.y, k) * b(k, thread.x); }", FM_EDGE_ERROR, matrix },
        { "void kernel() { c = a_near(-1, 0) + a_near(1, 0) + a_near(0, -1) + a_near(0, 1) - 4.0 * "
          "a(); }",
          FM_EDGE_WRAP, matrix },
        { "void kernel() { c = a_near(-1) + a_near(1); }", FM_EDGE_CLAMP, vector },
        { "void kernel() { for (int i = 0; i < 4; i++) c += sqrt(a() + c); }", FM_EDGE_ERROR,
          vector },
    };
    for (size_t i = 0; i < FM_COUNT(kernels); i++) {
        bool checks_apart = false;
        assert_ok(plan(*state, kernels[i].source, kernels[i].edge, kernels[i].form, &checks_apart));
        assert_false(checks_apart);
    }
}

static void a_tight_kernel_is_checked_apart_and_a_larger_one_refused(void **state)
{
    const fm_operand_form form = { FM_FLOAT32, 2, { 100, 100 } };
    for (int turns = 40; turns <= 60; turns += 20) {
        char source[200];
        bool checks_apart = false;
        snprintf(source, sizeof source,
                 "void kernel() { c = a(thread.y + 1, thread.x); for (int i = 0; i < %d; i++) c = "
                 "c * c + 0.1; }",
                 turns);
        assert_status(plan(*state, source, FM_EDGE_ERROR, form, &checks_apart),
                      turns == 40 ? FM_OK : FM_E_NO_FIT);
        assert_true(turns == 40 ? checks_apart : strstr(fm_error()->text, "fold") != NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shader_that_links_but_does_not_fit_is_refused),
        cmocka_unit_test(every_collision_fits), cmocka_unit_test(the_usual_kernels_fit),
        cmocka_unit_test(a_tight_kernel_is_checked_apart_and_a_larger_one_refused)
    };
    return cmocka_run_group_tests(tests, open_chip, close_chip);
}
