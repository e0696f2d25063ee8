/* The device as core and the jobs see it. */
#ifndef FM_CORE_DEVICE_H
#define FM_CORE_DEVICE_H

#include <stdatomic.h>

#include "compat/context.h"
#include "core/batch.h"
#include "core/caps.h"
#include "core/fences.h"
#include "core/texture.h"

/* Part of each object that a caller holds, whose `device` must become NULL when that is closed. */
typedef struct fm_tie {
    struct fm_tie *next, **link;
    fm_device **device;
} fm_tie;

struct fm_device {
    fm_context context;
    int number;
    char name[256], driver[256];
    bool software;
    fm_profile profile;
    fm_caps caps;
    fm_caps unlimited; /* before the profile and FRAGMILL_LIMITS */

    bool compile_only; /* nothing may be drawn, so `caps` is what the driver advertises */
    bool retune;
    bool lost;
    atomic_bool busy;
    const void *_Atomic holder; /* the thread that is between fm_begin and fm_end */
    fm_error error;

    struct {
        fm_progress_fn callback;
        void *user;
        const char *task; /* NULL between tasks */
        double done, total;
        double deadline; /* by fm_os_seconds, or 0 */
    } progress;

    unsigned framebuffer, corners, constants, point_numbers; /* GL objects that every pass shares */
    int attached_targets;
    bool reports_fit; /* the driver's compiler speaks up for each shader that it keeps */
    fm_texture zero;  /* one texel, for an input with nothing in it yet */
    fm_texture_store textures;
    fm_batch batch;
    fm_fences fences;

    struct fm_program *programs;
    struct fm_ranking *rankings;
    fm_tie *ties;
};

/* A public call that touches OpenGL sits between these two. `leave` waits for the call's draws,
 * except after fm_begin, and returns `status` unless that was FM_OK and they failed. */
fm_status fm_device_enter(fm_device *device);
fm_status fm_device_leave(fm_device *device, fm_status status);

void fm_tie_to(fm_device *device, fm_tie *tie, fm_device **holder);
void fm_untie(fm_tie *tie);

/* On any failure but FM_E_BUSY the object is untied: its textures go, or went, with the context. */
fm_status fm_enter_to_destroy(fm_device *device, fm_tie *tie);

/* Turns the driver's pending error, if any, into a status. */
fm_status fm_device_check(fm_device *device);
fm_status fm_device_lose(fm_device *device, const char *evidence);

/* Starts a task of `total` units, which passes then count off. */
void fm_progress_start(fm_device *device, const char *task, double total);
fm_status fm_progress_report(fm_device *device);

/* Refuses numbers that the chip would silently turn into others, and finds the largest. On a chip
 * with all of float32 it reads nothing, and leaves *largest alone. */
fm_status fm_check_range(fm_device *device, const float *values, size_t count, float *largest);

#endif
