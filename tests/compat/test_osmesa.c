#include <epoxy/gl.h>
#include <string.h>

#include "compat/os.h"
#include "tests/support.h"

#define OSMESA FM_DEVICE(.device = "OSMesa")

static void it_computes_and_gives_libepoxy_back(void **state)
{
    (void)state;
    fm_device *device;
    PFNGLDRAWARRAYSPROC before = epoxy_glDrawArrays;
    assert_ok(fm_open(&device, OSMESA));
    assert_ok(square_ones(device, 70));
    assert_true(epoxy_glDrawArrays == before);
    fm_close(&device);

    device = open_device();
    assert_null(strstr(device->name, "OSMesa"));
    assert_ok(square_ones(device, 70));
    fm_close(&device);
}

static void it_is_refused_beside_another_context(void **state)
{
    (void)state;
    fm_device *first = open_device(), *second;
    assert_int_not_equal(fm_open(&second, OSMESA), FM_OK);
    assert_non_null(strstr(fm_last_error(NULL), "beside another"));
    fm_close(&first);

    assert_ok(fm_open(&first, OSMESA));
    assert_status(fm_open(&second, NULL), FM_E_NO_DEVICE);
    assert_ok(square_ones(first, 9));
    fm_close(&first);
}

static void a_host_on_osmesa_keeps_drawing(void **state)
{
    (void)state;
    void *library = fm_os_library("libOSMesa.so.8");
    fm_function (*find)(const char *) =
        (fm_function(*)(const char *))fm_os_function(library, "OSMesaGetProcAddress");
    void *context = ((void *(*)(GLenum, void *))find("OSMesaCreateContext"))(GL_RGBA, NULL);
    GLubyte pixel[4] = { 0 };
    assert_true(((GLboolean(*)(void *, void *, GLenum, int, int))find("OSMesaMakeCurrent"))(
        context, pixel, GL_UNSIGNED_BYTE, 1, 1));
    ((PFNGLCLEARCOLORPROC)find("glClearColor"))(1, 0, 1, 1);

    fm_device *device = open_device();
    assert_ok(square_ones(device, 9));
    fm_close(&device);
    ((PFNGLCLEARPROC)find("glClear"))(GL_COLOR_BUFFER_BIT);
    ((PFNGLFINISHPROC)find("glFinish"))();
    assert_memory_equal(pixel, ((GLubyte[]){ 255, 0, 255, 255 }), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(it_computes_and_gives_libepoxy_back),
                                        cmocka_unit_test(it_is_refused_beside_another_context),
                                        cmocka_unit_test(a_host_on_osmesa_keeps_drawing) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
