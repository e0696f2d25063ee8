/* What each way of getting a context provides to context.c. */
#ifndef FM_COMPAT_BACKEND_H
#define FM_COMPAT_BACKEND_H

#include "compat/context.h"

enum {
    FM_RANK_DISCRETE,
    FM_RANK_BOOT_GPU,
    FM_RANK_INTEGRATED,
    FM_RANK_SYSTEM_DEFAULT,
    FM_RANK_SOFTWARE,
    FM_RANK_LAST_RESORT
};

struct fm_backend {
    bool exclusive; /* it cannot share a process with another context */

    /* Our own contexts. A backend that only steps around the caller's leaves these NULL. */
    int (*list)(fm_adapter *adapters, int room);
    const char *(*open)(fm_context *context, const fm_adapter *adapter);
    void (*close)(fm_context *context);
    bool (*bind)(fm_context *context);
    void (*unbind)(fm_context *context);

    /* The caller's: `suspend` notes and unbinds it, and says whether there was one. */
    bool (*suspend)(fm_binding *binding);
    void (*resume)(const fm_binding *binding);
};

extern const fm_backend fm_egl_backend, fm_glx_backend, fm_osmesa_backend;

#endif
