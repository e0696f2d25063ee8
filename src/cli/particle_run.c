#include "cli/particle_run.h"

#include <inttypes.h>
#include <math.h>

static const double tolerable_drift = 0.01;

fm_status particles_read_checkpoint(sim_run *sim)
{
    particle_run *particles = (particle_run *)sim;
    return fm_energy_checkpoint_read(sim->checkpoint, sim->run->command->name,
                                     particles->kind->physics(particles), particles->state_size,
                                     &sim->record, &particles->log, &sim->run->error);
}

static fm_status get_numbers(void *user, float *numbers, size_t count)
{
    const sim_run *sim = user;
    return fm_checkpoint_get(sim->checkpoint, numbers, count, &sim->run->device->error);
}

fm_status particles_load_checkpoint(sim_run *sim)
{
    particle_run *particles = (particle_run *)sim;
    *particles->steps = sim->record.steps;
    return particles->kind->move_state(particles, &(fm_state_stream){ true, get_numbers, sim });
}

static fm_status diverged(const sim_run *sim)
{
    return FM_FAIL(&sim->run->device->error, FM_E_DIVERGED, "it has diverged by step %" PRId64,
                   *sim->steps_done);
}

typedef struct saver {
    const sim_run *sim;
    fm_checkpoint_writer writer;
} saver;

static fm_status put_numbers(void *user, float *numbers, size_t count)
{
    saver *s = user;
    bool all_finite = true;
    for (size_t i = 0; i < count; i++)
        all_finite &= isfinite(numbers[i]) != 0;
    fm_checkpoint_put(&s->writer, numbers, count);
    return all_finite ? FM_OK : diverged(s->sim);
}

fm_status particles_save_checkpoint(sim_run *sim, const char *path)
{
    particle_run *particles = (particle_run *)sim;
    fm_error *error = &sim->run->device->error;
    saver s = { sim };
    FM_TRY(sim_begin_writing(sim));
    FM_TRY(fm_energy_checkpoint_begin(&s.writer, path, sim->run->command->name,
                                      particles->kind->physics(particles), &sim->record,
                                      &particles->log, error));
    return fm_checkpoint_finish(
        &s.writer,
        particles->kind->move_state(particles, &(fm_state_stream){ false, put_numbers, &s }),
        error);
}

static void warn_of_drift(particle_run *particles, const fm_energy_log *log)
{
    double drift = fm_energy_drift(log);
    if (drift <= tolerable_drift || particles->has_warned)
        return;
    particles->has_warned = true;
    cli_note(particles->sim.run,
             "warning: the total energy has drifted by %.3g%% by step %" PRId64 ". %s", 100 * drift,
             *particles->steps, particles->kind->on_drift);
}

static fm_status measure(particle_run *particles, bool is_new_row)
{
    fm_energy energy;
    FM_TRY(particles->kind->measure(particles, &energy));
    if (!isfinite(energy.kinetic + energy.potential))
        return diverged(&particles->sim);
    particles->measured_at = *particles->steps + 1;
    if (!is_new_row)
        return FM_OK;
    FM_TRY(fm_energy_log_add(&particles->log, energy, &particles->sim.run->device->error));
    warn_of_drift(particles,
                  &(fm_energy_log){ .bulk = particles->log.bulk,
                                    .count = 2,
                                    .rows = (fm_energy[]){ particles->log.rows[0], energy } });
    return FM_OK;
}

static fm_status measure_if_due(particle_run *particles)
{
    const fm_energy_log *log = &particles->log;
    return (int64_t)log->count * log->interval == *particles->steps ? measure(particles, true)
                                                                    : FM_OK;
}

static fm_status advance(particle_run *particles, int64_t steps)
{
    int64_t interval = particles->log.interval;
    FM_TRY(measure_if_due(particles));
    FM_TRY(
        particles->kind->step(particles, FM_MIN(steps, interval - *particles->steps % interval)));
    return measure_if_due(particles);
}

fm_status particles_advance(sim_run *sim, int64_t steps)
{
    FM_TRY(fm_device_enter(sim->run->device));
    return fm_device_leave(sim->run->device, advance((particle_run *)sim, steps));
}

fm_status particles_save_tables(sim_run *sim)
{
    return fm_energy_save_table(fm_run_file(&sim->folder, "energy.csv").text,
                                &((particle_run *)sim)->log, &sim->run->device->error);
}

/* A last row between two intervals is not in the checkpoint, so a longer run goes on without it. */
static fm_status finish(particle_run *particles)
{
    sim_run *sim = &particles->sim;
    fm_energy_log *log = &particles->log;
    if (particles->measured_at != *particles->steps + 1)
        FM_TRY(measure(particles, ((int64_t)log->count - 1) * log->interval < *particles->steps));
    warn_of_drift(particles, log);
    fm_energy first = log->rows[0], last = log->rows[log->count - 1];
    json_object_update_new(
        sim->run->report,
        json_pack("{sf sf sf sf sf}", "dt", log->dt, "time", (double)sim->record.steps * log->dt,
                  "initial_energy", first.kinetic + first.potential, "final_energy",
                  last.kinetic + last.potential, "energy_drift", fm_energy_drift(log)));
    FM_TRY(sim_begin_writing(sim));
    FM_TRY(particles_save_tables(sim));
    return fm_energy_save_chart(fm_run_file(&sim->folder, "energy.png").text, log,
                                particles->kind->is_plasma, &sim->run->device->error);
}

fm_status particles_loop(particle_run *particles, const char *variant)
{
    sim_run *sim = &particles->sim;
    fm_device *device = sim->run->device;
    sim->steps_done = particles->steps;
    sim->last_step = sim->total;
    particles->log.last_step = INT64_MAX;
    FM_TRY(sim_loop(sim, variant));
    particles->log.last_step = sim->record.steps;
    fm_status status = fm_device_enter(device);
    if (status == FM_OK)
        status = fm_device_leave(device, finish(particles));
    if (status != FM_OK)
        return cli_from_device(sim->run, status);
    cli_print(sim->run,
              "reached step %" PRId64
              ", at %.4g %s, with an energy drift of %.2g; the results are in %s\n",
              sim->record.steps, sim_rate(sim), sim->kind->rate_unit,
              fm_energy_drift(&particles->log), sim->folder.path);
    return FM_OK;
}
