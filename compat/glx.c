/* Steps around a caller's GLX context: while one is current, EGL refuses to bind ours. */
#include "compat/backend.h"
#include "compat/os.h"

typedef void *(*get_pointer_fn)(void);
typedef unsigned long (*get_drawable_fn)(void);
typedef int (*make_current_fn)(void *display, unsigned long draw, unsigned long read,
                               void *context);

/* A caller with a GLX context has loaded one of these. Others should not pay for loading X11. */
static fm_function glx(const char *name)
{
    void *library = fm_os_loaded_library("libGLX.so.0");
    return fm_os_function(library ? library : fm_os_loaded_library("libGL.so.1"), name);
}

static bool suspend(fm_binding *binding)
{
    get_pointer_fn get_context = (get_pointer_fn)glx("glXGetCurrentContext");
    binding->context = get_context ? get_context() : NULL;
    if (!binding->context)
        return false;
    binding->display = ((get_pointer_fn)glx("glXGetCurrentDisplay"))();
    binding->draw.id = ((get_drawable_fn)glx("glXGetCurrentDrawable"))();
    binding->read.id = ((get_drawable_fn)glx("glXGetCurrentReadDrawable"))();
    ((make_current_fn)glx("glXMakeContextCurrent"))(binding->display, 0, 0, NULL);
    return true;
}

static void resume(const fm_binding *binding)
{
    ((make_current_fn)glx("glXMakeContextCurrent"))(binding->display, binding->draw.id,
                                                    binding->read.id, binding->context);
}

const fm_backend fm_glx_backend = { .suspend = suspend, .resume = resume };
