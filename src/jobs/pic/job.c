/* A known answer for pic: a quiet start, and one step that the host repeats in double precision. */
#include <math.h>

#include "jobs/pic/pic.h"

enum {
    WIDTH = 16,
    HEIGHT = 4,
    CELLS = WIDTH * HEIGHT,
    PARTICLES = 500
};

static const fm_pic_desc known = { sizeof known,
                                   { WIDTH, HEIGHT },
                                   { 6, 2 },
                                   0.5,
                                   { { -1, 1, 1, PARTICLES, 1, { 0 }, 0.5, { 1, 1 } } } };

static double nearness(const float particle[4], int x, int y)
{
    double across = fabs(remainder((double)particle[0] * WIDTH - x, WIDTH));
    double up = fabs(remainder((double)particle[1] * HEIGHT - y, HEIGHT));
    return fmax(0, 1 - across) * fmax(0, 1 - up);
}

static void find_field(float particles[PARTICLES][4], double field[CELLS][2])
{
    double charge[CELLS] = { 0 }, of_a_point[CELLS][2] = { { 0 } };
    for (int cell = 0; cell < CELLS; cell++) {
        int x = cell % WIDTH, y = cell / WIDTH;
        for (int i = 0; i < PARTICLES; i++)
            charge[cell] -= nearness(particles[i], x, y) / PARTICLES;
        for (int wave = 0; wave < CELLS; wave++) {
            int along_x = wave % WIDTH, along_y = wave / WIDTH;
            double response[2],
                phase = 2 * M_PI * ((double)along_x * x / WIDTH + (double)along_y * y / HEIGHT);
            fm_field_response(&known, along_x, along_y, response);
            of_a_point[cell][0] += response[0] * sin(phase);
            of_a_point[cell][1] += response[1] * sin(phase);
        }
    }
    for (int to = 0; to < CELLS; to++) {
        for (int from = 0; from < CELLS; from++) {
            int apart =
                (to / WIDTH - from / WIDTH + HEIGHT) % HEIGHT * WIDTH + (to - from + CELLS) % WIDTH;
            field[to][0] += charge[from] * of_a_point[apart][0];
            field[to][1] += charge[from] * of_a_point[apart][1];
        }
    }
}

static fm_status compare(fm_pic *pic)
{
    float states[2][PARTICLES][4];
    double field[CELLS][2] = { { 0 } }, error = 0;
    fm_pic_totals totals;

    FM_TRY(fm_pic_measure(pic, &totals));
    FM_TRY(fm_grid_read(pic->device, pic->particles, 0, 0, PARTICLES, states[0]));
    FM_TRY(fm_pic_advance(pic, 1));
    FM_TRY(fm_grid_read(pic->device, pic->particles, 0, 0, PARTICLES, states[1]));
    find_field(states[0], field);
    for (int i = 0; i < PARTICLES; i++) {
        for (int axis = 0; axis < 2; axis++) {
            double v = (double)states[0][i][2 + axis];
            for (int cell = 0; cell < CELLS; cell++)
                v -= known.dt / 2 * field[cell][axis] *
                     nearness(states[0][i], cell % WIDTH, cell / WIDTH);
            double x = (double)states[0][i][axis] + v * known.dt / known.box[axis];
            error += fabs(v - (double)states[1][i][2 + axis]) +
                     fabs(remainder(x - (double)states[1][i][axis], 1));
        }
    }
    /* At a temperature of 1, the energy is 1 for each particle in the box. */
    if (error / PARTICLES < 1e-5 &&
        fabs(totals.kinetic_energy / (known.box[0] * known.box[1]) - 1) < 0.03)
        return FM_OK;
    return FM_FAIL(FM_E_WRONG_ANSWER, "pic got a known step wrong");
}

static fm_status check(fm_device *device, int variant)
{
    (void)variant;
    FM_TRY(fm_pic_compile(device));
    if (device->compile_only)
        return FM_OK;
    fm_pic *pic;
    fm_status status = fm_pic_create(device, &pic, &known);
    if (status == FM_OK)
        status = compare(pic);
    fm_pic_free(&pic);
    return status;
}

const fm_job fm_pic_job = { "pic", 1, fm_only_variant, .check = check };
