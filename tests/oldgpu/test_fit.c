/* Runs under `oldgpu rv370`, whose driver links a shader that is too large, and draws black. */
#include "core/open.h"
#include "core/program.h"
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

static void a_shader_that_links_but_does_not_fit_is_refused(void **state)
{
    (void)state;
    fm_device *device;
    fm_error error;
    assert_ok(NULL, fm_open_with(&device, &(fm_open_options){ .compile_only = true }, &error));
    assert_ok(device, fm_device_enter(device));
    assert_ok(device, compile(device, 15));
    assert_status(device, compile(device, 17), FM_E_SHADER);
    assert_ok(device, compile(device, 5));
    assert_ok(device, fm_device_leave(device, FM_OK));
    fm_close(&device);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(
        a_shader_that_links_but_does_not_fit_is_refused) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
