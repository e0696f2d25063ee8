/* The public calls. */
#include <stdlib.h>

#include "jobs/prime/test.h"
#include "jobs/tf/unstable.h"

struct fm_prime {
    fm_test test;
    fm_tie tie;
    fm_test_state own; /* unless the caller has the state */
    fm_divisors divisors;
};

static void release(void *holder)
{
    fm_prime **prime = holder;
    fm_test_free(&(*prime)->test);
    fm_test_state_clear(&(*prime)->own);
    fm_divisors_free(&(*prime)->divisors);
    fm_untie(&(*prime)->tie);
    free(*prime);
    *prime = NULL;
}

static fm_status start(fm_device *device, fm_prime **made, fm_test_request asked,
                       const fm_test_plan *plan)
{
    fm_prime *prime = *made = calloc(1, sizeof *prime);
    if (!prime)
        return FM_OUT_OF_MEMORY();
    fm_test_state_init(&prime->own, asked);
    prime->test =
        (fm_test){ device, plan->state ? plan->state : &prime->own, plan->tick, plan->user };
    fm_tie_to(device, &prime->tie, &prime->test.device);
    int64_t products = plan->iterations       ? plan->iterations
                       : asked.kind == FM_PM1 ? (int64_t)(asked.b1 + asked.b2 / 8)
                                              : asked.p;
    fm_status status =
        fm_test_start(&prime->test, plan->length, products - prime->test.state->iteration);
    if (status != FM_OK)
        release(made);
    return status;
}

static fm_status make(fm_device *device, fm_prime **prime, const fm_prime_desc *theirs)
{
    fm_prime_desc desc;
    FM_TRY(fm_read_desc(&desc, sizeof desc, theirs));
    FM_TRY(fm_check_exponent(desc.exponent));
    if ((unsigned)desc.kind > FM_PM1)
        return FM_FAIL(FM_E_ARGUMENT, "the kind must be FM_PRP, FM_LL or FM_PM1");
    if (desc.kind != FM_PM1 && (desc.b1 || desc.b2))
        return FM_FAIL(FM_E_ARGUMENT, "only FM_PM1 takes bounds");
    if (desc.kind == FM_PM1 && (desc.b1 < 2 || desc.b1 > FM_LARGEST_B1 || desc.b2 > FM_LARGEST_B2 ||
                                (desc.b2 && desc.b2 < desc.b1)))
        return FM_FAIL(FM_E_ARGUMENT, "b1 must be from 2 to 1e9, and b2 from b1 to 1e13");
    return start(device, prime,
                 (fm_test_request){ desc.kind, desc.exponent, desc.b1, FM_MAX(desc.b1, desc.b2) },
                 &(fm_test_plan){ 0 });
}

fm_status fm_prime_new(fm_device *device, fm_prime **prime, const fm_prime_desc *desc)
{
    if (!prime)
        return FM_E_ARGUMENT;
    *prime = NULL;
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device, make(device, prime, desc));
}

fm_status fm_prime_resume(fm_device *device, fm_prime **prime, const fm_test_plan *plan)
{
    *prime = NULL;
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device, start(device, prime, plan->state->asked, plan));
}

void fm_prime_destroy(fm_prime **prime)
{
    if (prime && *prime)
        fm_destroy(&(*prime)->tie, release, prime);
}

bool fm_prime_is_done(const fm_prime *prime)
{
    return fm_test_is_done(&prime->test);
}

static fm_status step(fm_prime *prime, int64_t most)
{
    const fm_test_state *state = prime->test.state;
    if (most < 1)
        return FM_FAIL(FM_E_ARGUMENT, "a step needs at least one squaring");
    if (!fm_prime_is_done(prime))
        FM_TRY(fm_test_advance(&prime->test, most));
    FM_TRY(fm_check_gcd(state));
    return state == &prime->own && state->has_gcd && !prime->divisors.count
               ? fm_split_gcd(state, &prime->divisors)
               : FM_OK;
}

fm_status fm_prime_step(fm_prime *prime, int64_t most)
{
    FM_TRY(fm_device_enter(prime ? prime->test.device : NULL));
    return fm_device_leave(prime->test.device, step(prime, most));
}

fm_status fm_prime_get_info(const fm_prime *prime, fm_prime_info *info)
{
    if (!prime)
        return FM_E_ARGUMENT;
    const fm_test_state *state = prime->test.state;
    bool finished = fm_prime_is_done(prime);
    char res64[17];
    fm_test_residue_text(state, 16, res64);
    return fm_write_info(info, &(fm_prime_info){ sizeof *info, finished,
                                                 finished && state->asked.kind != FM_PM1 &&
                                                     fm_test_says_prime(state),
                                                 state->iteration, strtoull(res64, NULL, 16) });
}

const char *fm_prime_factor(const fm_prime *prime, size_t index, int *is_prime)
{
    if (!prime || index >= prime->divisors.count)
        return NULL;
    if (is_prime)
        *is_prime = prime->divisors.list[index].is_prime;
    return prime->divisors.list[index].digits;
}
