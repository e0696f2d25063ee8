#include "compat/threads.h"

#include <process.h>
#include <stdlib.h>
#include <windows.h>

struct fm_thread {
    HANDLE handle;
    void (*body)(void *user);
    void *user;
};

static unsigned __stdcall run(void *thread)
{
    ((fm_thread *)thread)->body(((fm_thread *)thread)->user);
    return 0;
}

fm_thread *fm_thread_start(void (*body)(void *user), void *user)
{
    fm_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (fm_thread){ .body = body, .user = user };
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): so the C library hands it over */
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, run, thread, 0, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void fm_thread_join(fm_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

int fm_processor_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

/* Windows XP has no condition variables, so each waiter brings an event of its own. */
typedef struct waiter {
    struct waiter *next;
    HANDLE woken;
} waiter;

struct fm_monitor {
    CRITICAL_SECTION lock;
    waiter *waiters;
};

fm_monitor *fm_monitor_new(void)
{
    fm_monitor *monitor = calloc(1, sizeof *monitor);
    if (monitor)
        InitializeCriticalSection(&monitor->lock);
    return monitor;
}

void fm_monitor_free(fm_monitor *monitor)
{
    if (monitor)
        DeleteCriticalSection(&monitor->lock);
    free(monitor);
}

void fm_monitor_enter(fm_monitor *monitor)
{
    EnterCriticalSection(&monitor->lock);
}

/* With no event to be had it returns at once, and the caller looks again. */
void fm_monitor_wait(fm_monitor *monitor)
{
    waiter self = { monitor->waiters, CreateEventA(NULL, FALSE, FALSE, NULL) };
    if (self.woken)
        monitor->waiters = &self;
    LeaveCriticalSection(&monitor->lock);
    WaitForSingleObject(self.woken, INFINITE);
    EnterCriticalSection(&monitor->lock);
    /* NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): its waker has unlisted it */
    CloseHandle(self.woken);
}

void fm_monitor_leave(fm_monitor *monitor)
{
    for (; monitor->waiters; monitor->waiters = monitor->waiters->next)
        SetEvent(monitor->waiters->woken);
    LeaveCriticalSection(&monitor->lock);
}
