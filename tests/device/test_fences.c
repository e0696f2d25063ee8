/* llvmpipe's threads are held up while they signal a fence, as a busy machine does now and then.
 * Without gl/fences.h, it frees the fence under them. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "jobs/tf/check.h"
#include "tests/support.h"

static atomic_int delays;

static atomic_bool fence_was_freed;
static _Atomic(pthread_cond_t *) in_use;

/* The pause falls between a fence's count and the release of its mutex. */
FM_API int pthread_cond_broadcast(pthread_cond_t *cond)
{
    static _Thread_local uint64_t seed;
    int (*broadcast)(pthread_cond_t *);
    *(void **)&broadcast = dlsym(RTLD_NEXT, "pthread_cond_broadcast");
    pthread_cond_t *none = NULL;
    seed += (uint64_t)gettid(); /* or the first to signal would always be the one */
    if (gettid() != getpid() && fm_random(&seed) % 10 == 0 &&
        atomic_compare_exchange_strong(&in_use, &none, cond)) {
        usleep(1000);
        delays++;
        in_use = NULL;
    }
    return broadcast(cond);
}

FM_API int pthread_cond_destroy(pthread_cond_t *cond)
{
    int (*destroy)(pthread_cond_t *);
    *(void **)&destroy = dlsym(RTLD_NEXT, "pthread_cond_destroy");
    if (cond == in_use)
        fence_was_freed = true;
    return destroy(cond);
}

static void thousands_of_tiny_passes_survive_late_threads(void **state)
{
    enum {
        TERMS = 1000003
    };
    float *ones = new_floats(TERMS, 1), sum;
    alarm(120);
    for (int i = 0; i < 2; i++) {
        assert_ok(multiply(*state, 1, 1, TERMS, ones, ones, &sum));
        assert_true(sum == TERMS);
    }
    assert_true(delays > 100);
    assert_false(fence_was_freed);
    free(ones);
}

/* Starting a count and submitting early each end a render, though the targets stay. */
static void counted_and_submitted_passes_survive_late_threads(void **state)
{
    fm_tf_trial trial;
    assert_ok(fm_device_enter(*state));
    assert_ok(fm_tf_kernel_begin(&trial.kernel, *state, FM_TF_HALVES, 11, 7));
    delays = 0;
    while (delays < 500)
        assert_ok(fm_tf_find_known_factor(&trial, 4));
    assert_false(fence_was_freed);
    fm_tf_kernel_end(&trial.kernel);
    assert_ok(fm_device_leave(*state, FM_OK));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        device_test(thousands_of_tiny_passes_survive_late_threads),
        device_test(counted_and_submitted_passes_survive_late_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
