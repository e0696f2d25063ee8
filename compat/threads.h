/* Threads, since mingw has no <threads.h>. */
#ifndef FM_COMPAT_THREADS_H
#define FM_COMPAT_THREADS_H

typedef struct fm_thread fm_thread;

/* NULL if the system has no more to give. */
fm_thread *fm_thread_start(void (*body)(void *user), void *user);
void fm_thread_join(fm_thread *thread);

int fm_processor_count(void);

/* A lock with one condition. */
typedef struct fm_monitor fm_monitor;

fm_monitor *fm_monitor_new(void);
void fm_monitor_free(fm_monitor *monitor);
void fm_monitor_enter(fm_monitor *monitor);
void fm_monitor_wait(fm_monitor *monitor);

/* Unlocks, and wakes every waiter to look again. */
void fm_monitor_leave(fm_monitor *monitor);

#endif
