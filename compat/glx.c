/* Contexts from an X display, for vendors' old drivers that have no EGL. X11 and libGL are loaded
 * at run time, so that a machine without them needs neither. */
#include <stdlib.h>

#include "compat/backend.h"
#include "compat/os.h"

typedef unsigned long drawable;
typedef int (*error_handler)(void *display, void *event);

typedef void *(*get_pointer_fn)(void);
typedef drawable (*get_drawable_fn)(void);
typedef int (*make_current_fn)(void *display, drawable draw, drawable read, void *context);
typedef void **(*choose_config_fn)(void *display, int screen, const int *wanted, int *count);
typedef void *(*create_context_fn)(void *display, void *config, int type, void *share, int direct);
typedef void *(*create_with_fn)(void *display, void *config, void *share, int direct,
                                const int *attributes);
typedef fm_function (*get_function_fn)(const char *name);
typedef drawable (*create_pbuffer_fn)(void *display, void *config, const int *attributes);
typedef void (*destroy_context_fn)(void *display, void *context);
typedef void (*destroy_pbuffer_fn)(void *display, drawable pbuffer);
typedef void *(*open_display_fn)(const char *name);
typedef int (*on_pointer_fn)(void *pointer);
typedef int (*sync_fn)(void *display, int discard);
typedef error_handler (*set_handler_fn)(error_handler handler);

static const char x11_name[] = "libX11.so.6", gl_name[] = "libGL.so.1";

/* A caller with a GLX context has loaded one of these. Others should not pay for loading X11. */
static fm_function glx(const char *name)
{
    void *library = fm_os_loaded_library(gl_name);
    return fm_os_function(library ? library : fm_os_loaded_library("libGLX.so.0"), name);
}

#define GLX(type, name) ((type)glx(name))
#define X11(type, name) ((type)fm_os_function(fm_os_loaded_library(x11_name), name))

static int list(fm_adapter *adapters, int room)
{
    (void)room;
    const char *display = getenv("DISPLAY");
    if (!display || !*display || !fm_os_library(x11_name) || !fm_os_library(gl_name))
        return 0;
    *adapters = (fm_adapter){ .backend = &fm_glx_backend, .route = "GLX", .rank = FM_RANK_DISPLAY };
    return 1;
}

static _Thread_local bool refused;

static int note_refusal(void *display, void *event)
{
    (void)display, (void)event;
    refused = true;
    return 0;
}

static void create(fm_context *context)
{
    enum {
        DRAWABLE_TYPE = 0x8010,
        PBUFFER_BIT = 4,
        RGBA_TYPE = 0x8014,
        PBUFFER_HEIGHT = 0x8040,
        PBUFFER_WIDTH = 0x8041
    };
    void *display = context->display;
    int count = 0;
    void **configs = GLX(choose_config_fn, "glXChooseFBConfig")(
        display, X11(on_pointer_fn, "XDefaultScreen")(display),
        (int[]){ DRAWABLE_TYPE, PBUFFER_BIT, 0 }, &count);
    if (count > 0) {
        create_with_fn create_with = (create_with_fn)GLX(get_function_fn, "glXGetProcAddressARB")(
            "glXCreateContextAttribsARB");
        if (context->api == FM_API_GL)
            context->handle = GLX(create_context_fn, "glXCreateNewContext")(display, *configs,
                                                                            RGBA_TYPE, NULL, true);
        else if (create_with)
            context->handle = create_with(display, *configs, NULL, true, FM_CORE_ATTRIBUTES);
        context->drawable = GLX(create_pbuffer_fn, "glXCreatePbuffer")(
            display, *configs, (int[]){ PBUFFER_WIDTH, 1, PBUFFER_HEIGHT, 1, 0 });
    }
    if (configs)
        X11(on_pointer_fn, "XFree")(configs);
}

static void close_context(fm_context *context)
{
    if (context->drawable)
        GLX(destroy_pbuffer_fn, "glXDestroyPbuffer")(context->display, context->drawable);
    if (context->handle)
        GLX(destroy_context_fn, "glXDestroyContext")(context->display, context->handle);
    X11(on_pointer_fn, "XCloseDisplay")(context->display);
}

static const char *open_context(fm_context *context, const fm_adapter *adapter)
{
    (void)adapter;
    if (!glx("glXCreatePbuffer"))
        return "its libGL is older than GLX 1.3";
    context->display = X11(open_display_fn, "XOpenDisplay")(NULL);
    if (!context->display)
        return "the X display that DISPLAY names does not answer";

    /* Xlib's own handler would end the process. */
    refused = false;
    error_handler callers = X11(set_handler_fn, "XSetErrorHandler")(note_refusal);
    create(context);
    X11(sync_fn, "XSync")(context->display, false);
    bool works = !refused && context->handle && context->drawable;
    if (!works)
        close_context(context);
    X11(set_handler_fn, "XSetErrorHandler")(callers);
    return works ? NULL : "the X display gives no OpenGL context";
}

static bool make_current(void *display, drawable draw, drawable read, void *context)
{
    return GLX(make_current_fn, "glXMakeContextCurrent")(display, draw, read, context);
}

static bool bind(fm_context *context)
{
    return make_current(context->display, context->drawable, context->drawable, context->handle);
}

static void unbind(fm_context *context)
{
    make_current(context->display, 0, 0, NULL);
}

static bool suspend(fm_binding *binding)
{
    get_pointer_fn get_context = GLX(get_pointer_fn, "glXGetCurrentContext");
    binding->context = get_context ? get_context() : NULL;
    if (!binding->context)
        return false;
    binding->display = GLX(get_pointer_fn, "glXGetCurrentDisplay")();
    binding->draw.id = GLX(get_drawable_fn, "glXGetCurrentDrawable")();
    binding->read.id = GLX(get_drawable_fn, "glXGetCurrentReadDrawable")();
    make_current(binding->display, 0, 0, NULL);
    return true;
}

static void resume(const fm_binding *binding)
{
    make_current(binding->display, binding->draw.id, binding->read.id, binding->context);
}

const fm_backend fm_glx_backend = { .last_api = FM_API_CORE,
                                    .list = list,
                                    .open = open_context,
                                    .close = close_context,
                                    .bind = bind,
                                    .unbind = unbind,
                                    .suspend = suspend,
                                    .resume = resume };
