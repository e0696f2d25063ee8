/* What each way of getting a context provides to context.c. */
#ifndef FM_COMPAT_BACKEND_H
#define FM_COMPAT_BACKEND_H

#include "compat/context.h"

struct fm_backend {
    bool exclusive;             /* it cannot share a process with another context */
    fm_api first_api, last_api; /* that it can ask for */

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

/* Asks GLX or WGL, which share these numbers, for the core profile of version 3.2 or later. */
#define FM_CORE_ATTRIBUTES ((const int[]){ 0x2091, 3, 0x2092, 2, 0x9126, 1, 0 })

extern const fm_backend fm_egl_backend, fm_glx_backend, fm_osmesa_backend, fm_wgl_backend,
    fm_webgl_backend;

#endif
