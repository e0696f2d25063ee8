#include "compat/threads.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct fm_thread {
    pthread_t id;
    void (*body)(void *user);
    void *user;
};

static void *run(void *thread)
{
    ((fm_thread *)thread)->body(((fm_thread *)thread)->user);
    return NULL;
}

fm_thread *fm_thread_start(void (*body)(void *user), void *user)
{
    fm_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (fm_thread){ .body = body, .user = user };
    if (pthread_create(&thread->id, NULL, run, thread) == 0)
        return thread;
    free(thread);
    return NULL;
}

void fm_thread_join(fm_thread *thread)
{
    pthread_join(thread->id, NULL);
    free(thread);
}

int fm_processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

struct fm_monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

fm_monitor *fm_monitor_new(void)
{
    fm_monitor *monitor = malloc(sizeof *monitor);
    if (monitor) {
        pthread_mutex_init(&monitor->lock, NULL);
        pthread_cond_init(&monitor->changed, NULL);
    }
    return monitor;
}

void fm_monitor_free(fm_monitor *monitor)
{
    if (!monitor)
        return;
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
    free(monitor);
}

void fm_monitor_enter(fm_monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
}

void fm_monitor_wait(fm_monitor *monitor)
{
    pthread_cond_wait(&monitor->changed, &monitor->lock);
}

void fm_monitor_leave(fm_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
    pthread_mutex_unlock(&monitor->lock);
}
