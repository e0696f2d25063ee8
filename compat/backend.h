/* What each way of getting a context provides to context.c. */
#ifndef FM_COMPAT_BACKEND_H
#define FM_COMPAT_BACKEND_H

#include "compat/context.h"

struct fm_backend {
    bool exclusive; /* it cannot share a process with another context */

    /* Our own contexts. */
    int (*list)(fm_adapter *adapters, int room);
    const char *(*open)(fm_context *context, const fm_adapter *adapter);
    void (*close)(fm_context *context);
    bool (*bind)(fm_context *context);
    void (*unbind)(fm_context *context);

    /* The caller's: `suspend` notes and unbinds it, and says whether there was one. */
    bool (*suspend)(fm_binding *binding);
    void (*resume)(const fm_binding *binding);
};

extern const fm_backend fm_egl_backend, fm_glx_backend, fm_osmesa_backend, fm_wgl_backend;

#endif
