#include "compat/context.h"

#include <stdatomic.h>
#include <stddef.h>

#include "compat/backend.h"
#include "compat/os.h"

#if defined(__EMSCRIPTEN__)
static const fm_backend *const backends[] = { &fm_webgl_backend, NULL };
#elif defined(_WIN32)
static const fm_backend *const backends[] = { &fm_wgl_backend, NULL };
#else
/* OSMesa comes last also because it mistakes any current Mesa context for one of its own. */
static const fm_backend *const backends[] = { &fm_egl_backend, &fm_glx_backend, &fm_osmesa_backend,
                                              NULL };
#endif

/* Two facts about the process, which no single device can know. */
enum {
    HELD_EXCLUSIVELY = -1
};
static atomic_int open_contexts;
static atomic_long process_that_started_gl;

/* The caller may have started the same driver, which a child of it then cannot use either. */
static void notice_callers_gl(void)
{
    static const char *const drivers[] = { "libEGL_mesa.so.0", "libEGL_nvidia.so.0",
                                           "libGLX_mesa.so.0", "libGLX_nvidia.so.0", NULL };
    for (const char *const *driver = drivers; *driver; driver++)
        if (atomic_load(&process_that_started_gl) == 0 && fm_os_loaded_library(*driver))
            atomic_store(&process_that_started_gl, fm_os_process_id());
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    fm_os_before_fork(notice_callers_gl);
}

bool fm_forked_after_gl(void)
{
    long starter = atomic_load(&process_that_started_gl);
    return starter != 0 && starter != fm_os_process_id();
}

int fm_list_adapters(fm_adapter adapters[FM_MAX_ADAPTERS])
{
    int count = 0;
    for (const fm_backend *const *backend = backends; *backend; backend++)
        if (count < FM_MAX_ADAPTERS)
            count += (*backend)->list(adapters + count, FM_MAX_ADAPTERS - count);

    /* An insertion sort, because equals must keep their order for device numbers to be stable. */
    for (int next = 1; next < count; next++) {
        fm_adapter moved = adapters[next];
        int place = next;
        for (; place > 0 && adapters[place - 1].rank > moved.rank; place--)
            adapters[place] = adapters[place - 1];
        adapters[place] = moved;
    }
    return count;
}

static void suspend_callers(fm_binding *callers)
{
    *callers = (fm_binding){ 0 };
    for (const fm_backend *const *backend = backends; *backend && !callers->backend; backend++)
        if ((*backend)->suspend(callers))
            callers->backend = *backend;
}

static void resume_callers(const fm_binding *callers)
{
    if (callers->backend)
        callers->backend->resume(callers);
}

static bool claim_place(const fm_backend *backend)
{
    int others = atomic_load(&open_contexts);
    do {
        if (others == HELD_EXCLUSIVELY || (backend->exclusive && others > 0))
            return false;
    } while (!atomic_compare_exchange_weak(&open_contexts, &others,
                                           backend->exclusive ? HELD_EXCLUSIVELY : others + 1));
    return true;
}

static void yield_place(const fm_backend *backend)
{
    atomic_fetch_sub(&open_contexts, backend->exclusive ? HELD_EXCLUSIVELY : 1);
}

const char *fm_context_open(fm_context *context, const fm_adapter *adapter, fm_api api)
{
    static const char crowded[] = "OSMesa cannot be used beside another OpenGL context";
    const fm_backend *backend = adapter->backend;
    if (api < backend->first_api || api > backend->last_api)
        return "it has no context of that API";
    if (!claim_place(backend))
        return crowded;
    atomic_store(&process_that_started_gl, fm_os_process_id());

    *context = (fm_context){ .backend = backend, .api = api };
    suspend_callers(&context->callers);
    const char *problem =
        backend->exclusive && context->callers.backend ? crowded : backend->open(context, adapter);
    resume_callers(&context->callers);
    if (problem)
        yield_place(backend);
    return problem;
}

void fm_context_close(fm_context *context)
{
    suspend_callers(&context->callers);
    context->backend->close(context);
    resume_callers(&context->callers);
    yield_place(context->backend);
}

bool fm_context_enter(fm_context *context)
{
    suspend_callers(&context->callers);
    if (context->backend->bind(context))
        return true;
    resume_callers(&context->callers);
    return false;
}

void fm_context_leave(fm_context *context)
{
    context->backend->unbind(context);
    resume_callers(&context->callers);
}
