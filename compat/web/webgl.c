/* Contexts from a browser. A worker runs nothing but the library, so no caller has one of its own.
 */
#include <stdlib.h>

#include "compat/backend.h"
#include "compat/web/host.h"
#include "compat/web/opengl.h"

FM_FROM_HOST(int, epoxy_gl_version, (void))
FM_FROM_HOST(bool, epoxy_has_gl_extension, (const char *name))
FM_FROM_HOST(GLenum, glGetGraphicsResetStatusEXT, (void))
FM_FROM_HOST(const GLubyte *, fm_webgl_string, (GLenum name))

/* clang-format off */
EM_JS(bool, fm_webgl_start, (int version), {
    const context = Module.host.newContext(version);
    const attributes = { majorVersion: version, enableExtensionsByDefault: true };
    return !!context && GL.makeContextCurrent(GL.registerContext(context, attributes));
})
/* clang-format on */

int fm_not_in_webgl(int any, ...)
{
    (void)any;
    abort();
}

static int list(fm_adapter *adapters, int room)
{
    (void)room;
    *adapters = (fm_adapter){ .backend = &fm_webgl_backend,
                              .route = "WebGL",
                              .rank = FM_RANK_SYSTEM_DEFAULT };
    return 1;
}

static const char *open_context(fm_context *context, const fm_adapter *adapter)
{
    (void)adapter;
    context->reports_resets = true;
    return fm_webgl_start(context->api == FM_API_ES3 ? 2 : 1) ? NULL
                                                              : "the browser gives no context";
}

/* The context is always current, and goes with the next one or with its worker. */
static void leave_alone(fm_context *context)
{
    (void)context;
}

static bool bind(fm_context *context)
{
    (void)context;
    return true;
}

static bool suspend(fm_binding *binding)
{
    (void)binding;
    return false;
}

const fm_backend fm_webgl_backend = { .first_api = FM_API_ES3,
                                      .last_api = FM_API_ES2,
                                      .list = list,
                                      .open = open_context,
                                      .close = leave_alone,
                                      .bind = bind,
                                      .unbind = leave_alone,
                                      .suspend = suspend };
