/* Runs under `oldgpu rv370`, whose driver links a shader that is too large, and draws black. */
#include <stdio.h>
#include <string.h>

#include "array/kernel/plan.h"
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
    const fm_domain flows[] = { { 2, .collision = FM_LBM_BGK },
                                { 2, .collision = FM_LBM_TRT },
                                { 2, .smagorinsky = 0.1 } };
    for (int i = 0; i < 3; i++)
        assert_ok(fm_lbm_check_variant(*state, FM_LBM_SPLIT, &flows[i]));
}

typedef struct example {
    const char *source;
    fm_edge edge;
    size_t shape[3];
    int64_t fold;
} example;

/* The most draws that any stage has, and the number of stages. */
static void compile_kernel(fm_device *device, example e, int *draws, int *stages)
{
    fm_kernel *kernel;
    const fm_form form = fm_form_of(device, FM_FLOAT32, e.shape[1] ? 2 : 1, e.shape);
    assert_ok(fm_kernel_create(device, &kernel,
                               FM_KERNEL(.source = e.source,
                                         .inputs = { { "a", e.edge }, { "b", e.edge } },
                                         .outputs = { "c" })));
    if (kernel->source.uniform_count)
        assert_ok(fm_source_set(&kernel->source, "alpha", (double[]){ 2 }, 1));
    assert_ok(fm_kernel_compile_only(kernel, &(fm_launch){ { form, form }, { form }, e.fold }));
    const fm_schedule *schedule = &kernel->plans[0]->schedule;
    *stages = schedule->stage_count;
    *draws = 0;
    for (int i = 0; i < *stages; i++)
        *draws = FM_MAX(*draws, schedule->stages[i].draw_count);
    print_message("%d stages of up to %d draws: %.50s\n", *stages, *draws, e.source);
    fm_kernel_free(&kernel);
}

static void the_usual_kernels_fit_in_one_pass(void **state)
{
    const example examples[] = {
        { "uniform float alpha; void kernel() { c = alpha * a() + b(); }",
          FM_EDGE_ERROR,
          { 1000003 } },
        { "void fold(int k) { c += a(thread.y, k) * b(k, thread.x); }",
          FM_EDGE_ERROR,
          { 2000, 2000 },
          2000 },
        { "void kernel() { c = a_near(-1, 0) + a_near(1, 0) + a_near(0, -1) + a_near(0, 1) - 4.0 * "
          "a(); }",
          FM_EDGE_WRAP,
          { 2000, 2000 } },
        { "void kernel() { c = a_near(-1) + a_near(1); }", FM_EDGE_CLAMP, { 1000003 } },
        { "void kernel() { for (int i = 0; i < 4; i++) c += sqrt(a() + c); }",
          FM_EDGE_ERROR,
          { 1000003 } },
    };
    for (size_t i = 0; i < FM_COUNT(examples); i++) {
        int draws, stages;
        compile_kernel(*state, examples[i], &draws, &stages);
        assert_int_equal(draws, 1);
        assert_int_equal(stages, examples[i].fold ? 3 : 1); /* a loop has a start and an end */
    }
}

static void a_formula_of_300_operations_is_cut_to_fit(void **state)
{
    fm_message text = { "void kernel() { float p = a(), q = b(), r = p; " };
    for (int i = 0; i < 30; i++)
        fm_message_add(&text, "p=p*q+r/%d.5;q=(q-p)*r+abs(p);r=max(r,q*p);", i);
    fm_message_add(&text, "c = p + q + r; }");
    int draws, stages;
    compile_kernel(*state, (example){ text.text, FM_EDGE_ERROR, { 2000, 2000 } }, &draws, &stages);
    assert_in_range(stages, 3, 12);
}

static void long_loops_and_every_function_fit(void **state)
{
    static const char *const calls[] = {
        "sin(x)",
        "cos(x)",
        "tan(x)",
        "asin(x)",
        "acos(x)",
        "atan(x)",
        "atan(x, b())",
        "pow(x, b())",
        "mod(x, b())",
        "sinh(x)",
        "cosh(x)",
        "tanh(x)",
        "asinh(x)",
        "acosh(x)",
        "atanh(x)",
        "log1p(x)",
        "expm1(x)",
        "erf(x)",
        "round(x)",
        "b(int(x) / int(b()), int(x) % 7)",
        "0.0; while (x < 4.0) { x = x * x + b(); c++; }",
        "0.0; for (int k = 0; k < a_size.x; k++) c += a(thread.y, k) * b(k, thread.x)"
    };
    for (size_t i = 0; i < FM_COUNT(calls); i++) {
        char source[200];
        int draws, stages;
        snprintf(source, sizeof source, "void kernel() { float x = a(); c = %s; }", calls[i]);
        compile_kernel(*state, (example){ source, FM_EDGE_ERROR, { 2000, 2000 } }, &draws, &stages);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shader_that_links_but_does_not_fit_is_refused),
        cmocka_unit_test(every_collision_fits), cmocka_unit_test(the_usual_kernels_fit_in_one_pass),
        cmocka_unit_test(a_formula_of_300_operations_is_cut_to_fit),
        cmocka_unit_test(long_loops_and_every_function_fit)
    };
    return cmocka_run_group_tests(tests, open_chip, close_chip);
}
