/* Steps of a warm plasma in two dimensions, with the diagnostics that the command takes at each. */
#include <jansson.h>
#include <math.h>

#include "compat/os.h"
#include "jobs/pic/pic.h"
#include "jobs/pic/unstable.h"

enum {
    STEPS = 6
};
static const double k = 0.5, amplitude = 0.3;

typedef struct figures {
    double fresh, mixed, deposit; /* particles a second */
    double bytes;
} figures;

static fm_status check(const char *what, double got, double expected, double tolerance)
{
    return fabs(got / expected - 1) < tolerance
               ? FM_OK
               : FM_FAIL(FM_E_WRONG_ANSWER, "the timed plasma's %s is %g, not %g", what, got,
                         expected);
}

static fm_status time_steps(fm_pic *pic, double *rate)
{
    fm_pic_totals before, after;
    FM_TRY(fm_pic_measure(pic, &before));
    for (int step = 0; step < STEPS; step++) {
        double start = fm_os_seconds();
        FM_TRY(fm_pic_advance(pic, 1));
        FM_TRY(fm_pic_measure(pic, &after));
        *rate = fmax(*rate, (double)fm_pic_particles(&pic->desc) / (fm_os_seconds() - start));
    }
    return check("energy", after.kinetic_energy + after.field_energy,
                 before.kinetic_energy + before.field_energy, 0.01);
}

static fm_status time_deposit(fm_pic *pic, double *rate)
{
    double start = fm_os_seconds();
    FM_TRY(fm_deposit_run(pic->device, &pic->charge, &pic->desc, pic->particles,
                          (float[]){ 1, 0, 0 }));
    FM_TRY(fm_batch_finish(pic->device));
    *rate = fmax(*rate, (double)fm_pic_particles(&pic->desc) / (fm_os_seconds() - start));
    return FM_OK;
}

static fm_status time_plasma(fm_pic *pic, figures *f)
{
    fm_pic_totals totals;
    double volume = pic->desc.box[0] * pic->desc.box[1];
    FM_TRY(fm_pic_measure(pic, &totals));
    FM_TRY(check("field energy", totals.field_energy, pow(amplitude / k, 2) / 4 * volume, 0.15));
    FM_TRY(time_steps(pic, &f->fresh));

    /* Particles start in order of x, which flatters the caches. A long flight with no charge mixes
     * them. */
    fm_pic_desc usual = pic->desc;
    pic->desc.dt = 100;
    pic->desc.species[0].charge = 0;
    FM_TRY(fm_pic_advance(pic, 1));
    pic->desc = usual;
    FM_TRY(time_steps(pic, &f->mixed));
    for (int i = 0; i < 2; i++)
        FM_TRY(time_deposit(pic, &f->deposit));
    return FM_OK;
}

static fm_status measure(fm_device *device, const fm_pic_desc *desc, figures *f)
{
    FM_TRY(fm_check_variant(device, &fm_pic_job, 0));
    fm_texture_store_trim(device);
    uint64_t others = device->textures.used_bytes;
    fm_pic *pic;
    fm_status status = fm_pic_create(device, &pic, desc);
    if (status == FM_OK)
        status = time_plasma(pic, f);
    f->bytes = (double)(device->textures.used_bytes + device->textures.spare_bytes - others);
    fm_pic_free(&pic);
    return status;
}

fm_status fm_bench_pic(const fm_bench *setting, json_t *results)
{
    fm_device *device = setting->device;
    int side = setting->size      ? (int)fm_fft_next_length((size_t)FM_MAX(16, setting->size / 4))
               : device->software ? 64
                                  : 256;
    while (!setting->size && 48.0 * 256 * side * side > ldexp(device->caps.memory_mb, 20))
        side /= 2;
    int64_t particles = 256 * (int64_t)side * side;
    fm_pic_desc desc = { sizeof desc,
                         { side, side },
                         { 2 * M_PI / k, 2 * M_PI / k },
                         0.1,
                         { { -1, 1, 1, particles, 1, { 0 }, amplitude, { 1 } } } };
    figures f = { 0 };
    fm_status status = fm_device_enter(device);
    if (status == FM_OK)
        status = fm_device_leave(device, measure(device, &desc, &f));
    if (fm_is_beyond_device(status)) {
        fm_bench_print(setting, "\npic: %s\n", fm_error()->text);
        return FM_OK;
    }
    FM_TRY(status);
    fm_bench_print(
        setting,
        "\npic, %.0f particles on %dx%d cells, in M particle-steps/s\n  %8.1f once they are mixed\n"
        "  %8.1f in their starting order\n  %8.1f for the deposit alone\n  device memory: %.1f "
        "bytes a particle\n",
        (double)particles, side, side, f.mixed * 1e-6, f.fresh * 1e-6, f.deposit * 1e-6,
        f.bytes / (double)particles);
    json_object_update_new(results,
                           json_pack("{sI si sf sf sf sf}", "particles", (json_int_t)particles,
                                     "side", side, "particle_steps_per_second", f.mixed,
                                     "in_starting_order", f.fresh, "deposit_alone", f.deposit,
                                     "bytes_per_particle", f.bytes / (double)particles));
    return FM_OK;
}
