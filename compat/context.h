/* OpenGL contexts, whichever way the system offers them. */
#ifndef FM_COMPAT_CONTEXT_H
#define FM_COMPAT_CONTEXT_H

#include <fragmill/device.h>
#include <stdbool.h>

enum {
    FM_MAX_ADAPTERS = 32
};

enum {
    FM_RANK_DISCRETE,
    FM_RANK_BOOT_GPU,
    FM_RANK_INTEGRATED,
    FM_RANK_DISPLAY, /* whatever draws the screen, which may turn out to be software */
    FM_RANK_SYSTEM_DEFAULT,
    FM_RANK_SOFTWARE,
    FM_RANK_LAST_RESORT
};

typedef struct fm_backend fm_backend;

/* One way to reach a renderer. Its name is known only once a context is open. */
typedef struct fm_adapter {
    const fm_backend *backend;
    const char *route; /* "EGL device", "OSMesa", ... */
    const char *node;  /* the device file, if it has one */
    void *native;
    int rank; /* lower is tried first */
} fm_adapter;

/* Whatever context the calling thread had current. */
typedef struct fm_binding {
    const fm_backend *backend; /* NULL if it had none */
    void *display, *context;
    union {
        void *pointer;
        unsigned long id;
    } draw, read;
    int width, height, type;
} fm_binding;

typedef struct fm_context {
    const fm_backend *backend;
    fm_api api;
    void *display, *handle, *surface;
    unsigned long drawable; /* in place of a surface, for GLX */
    bool reports_resets;
    fm_binding callers;
} fm_context;

static inline bool fm_api_is_es(fm_api api)
{
    return api >= FM_API_ES3;
}

/* Fills `adapters`, best first, and returns how many there are. */
int fm_list_adapters(fm_adapter adapters[FM_MAX_ADAPTERS]);

/* True in a process forked after OpenGL started: the driver's threads did not come along. */
bool fm_forked_after_gl(void);

/* Returns NULL, or why the adapter cannot be used. */
const char *fm_context_open(fm_context *context, const fm_adapter *adapter, fm_api api);
void fm_context_close(fm_context *context);

/* Makes the context current, and afterwards gives the thread its own back. */
bool fm_context_enter(fm_context *context);
void fm_context_leave(fm_context *context);

#endif
