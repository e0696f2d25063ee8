/* Contexts from OSMesa, Mesa's software renderer for systems without EGL. Mesa 25.1 dropped it, so
 * it is loaded at run time. */
#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

#include "compat/backend.h"
#include "compat/gl_functions.h"
#include "compat/os.h"

static const char library_name[] = "libOSMesa.so.8";

typedef void *(*create_fn)(GLenum format, GLint depth, GLint stencil, GLint accum, void *share);
typedef void (*destroy_fn)(void *context);
typedef GLboolean (*make_current_fn)(void *context, void *pixels, GLenum type, GLsizei width,
                                     GLsizei height);
typedef void *(*get_current_fn)(void);
typedef GLboolean (*get_buffer_fn)(void *context, GLint *width, GLint *height, GLint *format,
                                   void **pixels);
typedef void (*get_integer_fn)(GLint name, GLint *value);
typedef fm_function (*get_function_fn)(const char *name);

#define OSMESA(type, name) ((type)fm_os_function(fm_os_loaded_library(library_name), name))

/* libepoxy cannot find OSMesa's functions, so while we are current its pointers are swapped for
 * them. Swapping again gives the caller its own back. */
typedef struct surface {
#define DECLARE(name) fm_function other_##name;
    FM_GL_FUNCTIONS(DECLARE)
    GLubyte pixel[4];
} surface;

static void swap_function(void *epoxy_pointer, fm_function *other)
{
    fm_function held = *other;
    memcpy(other, epoxy_pointer, sizeof held);
    memcpy(epoxy_pointer, &held, sizeof held);
}

static void swap_functions(surface *state)
{
#define SWAP(name) swap_function(&epoxy_##name, &state->other_##name);
    FM_GL_FUNCTIONS(SWAP)
}

static int list(fm_adapter *adapters, int room)
{
    (void)room;
    if (!fm_os_library(library_name))
        return 0;
    *adapters = (fm_adapter){ .backend = &fm_osmesa_backend,
                              .route = "OSMesa",
                              .rank = FM_RANK_LAST_RESORT };
    return 1;
}

static const char *open_context(fm_context *context, const fm_adapter *adapter)
{
    (void)adapter;
    /* Given a driver that it lacks, OSMesa crashes rather than fail. */
    const char *driver = getenv("GALLIUM_DRIVER");
    if (driver && *driver && strcmp(driver, "llvmpipe") != 0 && strcmp(driver, "softpipe") != 0)
        return "GALLIUM_DRIVER names no software renderer";

    surface *state = calloc(1, sizeof *state);
    if (!state)
        return "out of memory";
    context->handle = OSMESA(create_fn, "OSMesaCreateContextExt")(GL_RGBA, 0, 0, 0, NULL);
    if (!context->handle) {
        free(state);
        return "its driver gives no OpenGL context";
    }
    get_function_fn get_function = OSMESA(get_function_fn, "OSMesaGetProcAddress");
#define FETCH(name) state->other_##name = get_function(#name);
    FM_GL_FUNCTIONS(FETCH)
    context->surface = state;
    return NULL;
}

static void close_context(fm_context *context)
{
    OSMESA(destroy_fn, "OSMesaDestroyContext")(context->handle);
    free(context->surface);
}

static bool make_current(void *handle, void *pixels, int type, int width, int height)
{
    return OSMESA(make_current_fn, "OSMesaMakeCurrent")(handle, pixels, (GLenum)type, width,
                                                        height);
}

static bool bind(fm_context *context)
{
    surface *state = context->surface;
    if (!make_current(context->handle, state->pixel, GL_UNSIGNED_BYTE, 1, 1))
        return false;
    swap_functions(state);
    return true;
}

static void unbind(fm_context *context)
{
    swap_functions(context->surface);
    make_current(NULL, NULL, 0, 0, 0);
}

static bool suspend(fm_binding *binding)
{
    enum {
        OSMESA_TYPE = 0x23
    };
    get_current_fn get_current = OSMESA(get_current_fn, "OSMesaGetCurrentContext");
    GLint format;
    binding->context = get_current ? get_current() : NULL;
    if (!binding->context)
        return false;
    OSMESA(get_buffer_fn, "OSMesaGetColorBuffer")
    (binding->context, &binding->width, &binding->height, &format, &binding->draw.pointer);
    OSMESA(get_integer_fn, "OSMesaGetIntegerv")(OSMESA_TYPE, &binding->type);
    make_current(NULL, NULL, 0, 0, 0);
    return true;
}

static void resume(const fm_binding *binding)
{
    make_current(binding->context, binding->draw.pointer, binding->type, binding->width,
                 binding->height);
}

const fm_backend fm_osmesa_backend = { .exclusive = true,
                                       .last_api = FM_API_GL,
                                       .list = list,
                                       .open = open_context,
                                       .close = close_context,
                                       .bind = bind,
                                       .unbind = unbind,
                                       .suspend = suspend,
                                       .resume = resume };
