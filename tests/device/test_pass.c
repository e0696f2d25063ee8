/* Loops and shaders: the right answer, or a named error. */
#include <string.h>

#include "device/pass.h"
#include "tests/support.h"

static const char nested_loops[] = "uniform int outer, inner;\n"
                                   "void main() {\n"
                                   "    float count = 0.0;\n"
                                   "    for (int i = 0; i < outer; i++)\n"
                                   "        for (int j = 0; j < inner; j++)\n"
                                   "            count += 1.0;\n"
                                   "    FM_WRITE(0, vec4(count));\n"
                                   "}\n";

static fm_status run_once(fm_device *device, const char *text, fm_pass pass, float *result)
{
    fm_texture target;
    FM_TRY(fm_device_enter(device));
    assert_ok(fm_texture_new(device, &target, 1, 1, 1));
    pass.targets = &target;
    pass.target_count = 1;
    pass.area = fm_whole(&target);
    fm_status status = fm_program_from_text(device, "test.glsl", text, NULL, &pass.program);
    if (status == FM_OK)
        status = fm_pass_run(device, &pass);
    if (status == FM_OK)
        status = fm_texture_read(device, &target, pass.area, result, 1);
    fm_texture_free(device, &target);
    return fm_device_leave(device, status);
}

static void check_count(fm_device *device, int outer, int inner)
{
    int turns = outer * (inner + 2); /* the test that ends an inner loop counts too */
    fm_pass pass = { .uniforms = { { "outer", { (float)outer } }, { "inner", { (float)inner } } },
                     .cost = turns,
                     .loop_turns = turns };
    float count = -1;
    bool allowed = turns <= device->caps.loop_limit;
    assert_status(run_once(device, nested_loops, pass, &count), allowed ? FM_OK : FM_E_LOOP);
    assert_true(count == (allowed ? (float)(outer * inner) : -1));
}

static void a_loop_runs_in_full_or_is_refused(void **state)
{
    check_count(*state, 1, 200);
    check_count(*state, 1, 1100);
    check_count(*state, 250, 250);
    check_count(*state, 300, 300);
}

static void a_broken_shader_is_named_and_harmless(void **state)
{
    fm_device *device = *state;
    fm_pass pass = { .cost = 1 };
    float result = 0;
    assert_status(run_once(device, "void main() { typo; }", pass, &result), FM_E_SHADER);
    assert_non_null(strstr(fm_last_error(device), "typo"));
    assert_status(run_once(device,
                           "uniform float unset; void main() { FM_TARGET(0) = vec4(unset); }", pass,
                           &result),
                  FM_E_SHADER);
    assert_non_null(strstr(fm_last_error(device), "unset"));
    assert_ok(run_once(device, "void main() { FM_WRITE(0, vec4(-7.5)); }", pass, &result));
    assert_true(result == -7.5F);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        device_test(a_loop_runs_in_full_or_is_refused),
        device_test(a_broken_shader_is_named_and_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
