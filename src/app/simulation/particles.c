#include "app/simulation/particles.h"

#include <inttypes.h>
#include <math.h>

static const double tolerable_drift = 0.01;

static int64_t steps_of(const particle_run *particles)
{
    return particles->sim.kind->position(&particles->sim).steps;
}

static fm_status judge_drift(particle_run *particles, const fm_energy_log *log)
{
    double drift = fm_energy_drift(log);
    if (drift <= tolerable_drift || particles->has_warned)
        return FM_OK;
    fm_error_set("the total energy has drifted by %.3g%% by step %" PRId64 ". %s", 100 * drift,
                 steps_of(particles), particles->kind->on_drift);
    if (particles->drift_is_fatal) {
        fm_error_append(". With --fixed-step, it would go on regardless");
        return FM_E_RANGE;
    }
    particles->has_warned = true;
    fm_warn("%s", fm_error()->text);
    return FM_OK;
}

static fm_status measure(particle_run *particles, bool is_new_row)
{
    fm_energy energy;
    FM_TRY(particles->kind->measure(particles, &energy));
    if (!isfinite(energy.kinetic + energy.potential))
        return FM_FAIL(FM_E_DIVERGED, "it has diverged by step %" PRId64, steps_of(particles));
    particles->measured_at = steps_of(particles) + 1;
    if (!is_new_row)
        return FM_OK;
    FM_TRY(fm_energy_log_add(&particles->log, energy));
    return judge_drift(particles,
                       &(fm_energy_log){ .bulk = particles->log.bulk,
                                         .count = 2,
                                         .rows = (fm_energy[]){ particles->log.rows[0], energy } });
}

static fm_status measure_if_due(particle_run *particles)
{
    const fm_energy_log *log = &particles->log;
    return (int64_t)log->count * log->interval == steps_of(particles) ? measure(particles, true)
                                                                      : FM_OK;
}

fm_status particles_advance(sim_run *sim, int64_t steps)
{
    particle_run *particles = (particle_run *)sim;
    int64_t interval = particles->log.interval;
    FM_TRY(measure_if_due(particles));
    FM_TRY(
        particles->kind->step(particles, FM_MIN(steps, interval - steps_of(particles) % interval)));
    return measure_if_due(particles);
}

fm_status particles_save_tables(sim_run *sim)
{
    return fm_energy_save_table(fm_run_file(&sim->folder, "energy.csv").text,
                                &((particle_run *)sim)->log);
}

/* A last row between two intervals is not in the checkpoint, so a longer run goes on without it. */
static fm_status finish(particle_run *particles)
{
    sim_run *sim = &particles->sim;
    fm_energy_log *log = &particles->log;
    if (particles->measured_at != steps_of(particles) + 1)
        FM_TRY(measure(particles, ((int64_t)log->count - 1) * log->interval < steps_of(particles)));
    FM_TRY(judge_drift(particles, log));
    fm_energy first = log->rows[0], last = log->rows[log->count - 1];
    json_object_update_new(
        sim->run->report,
        json_pack("{sf sf sf sf sf}", "dt", log->dt, "time", (double)sim->record.steps * log->dt,
                  "initial_energy", first.kinetic + first.potential, "final_energy",
                  last.kinetic + last.potential, "energy_drift", fm_energy_drift(log)));

    FM_TRY(particles_save_tables(sim));
    return fm_energy_save_chart(fm_run_file(&sim->folder, "energy.png").text, log,
                                particles->kind->is_plasma);
}

fm_status particles_loop(particle_run *particles)
{
    sim_run *sim = &particles->sim;

    sim->last_step = sim->total;
    particles->log.last_step = INT64_MAX;
    FM_TRY(sim_loop(sim));
    particles->log.last_step = sim->record.steps;
    FM_TRY(finish(particles));
    cli_print(sim->run,
              "reached step %" PRId64
              ", at %.4g %s, with an energy drift of %.2g; the results are in %s\n",
              sim->record.steps, sim_rate(sim), sim->kind->rate_unit,
              fm_energy_drift(&particles->log), sim->folder.path);
    return FM_OK;
}
