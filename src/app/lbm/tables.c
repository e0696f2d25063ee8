/* What was sampled along the way, as tables and as charts. */
#include <inttypes.h>

#include "app/files/png.h"
#include "app/files/shared_file.h"
#include "app/lbm/run.h"
#include "picture/chart.h"

static int64_t step_of(const fm_flow *flow, const fm_trace *trace, size_t row)
{
    return (int64_t)(trace->first + row + 1) * flow->interval;
}

static void start_row(FILE *stream, const fm_flow *flow, const fm_trace *trace, size_t row)
{
    int64_t step = step_of(flow, trace, row);
    fprintf(stream, "\n%" PRId64 ",%.12g", step, (double)step * flow->scene.dt);
}

/* Drag and lift come first, as in two dimensions, where they are all. */
static void write_loads(FILE *stream, const lbm_run *lbm)
{
    static const struct {
        const char *name;
        int load;
        bool is_coefficient;
    } columns[] = { { "drag", 0 },           { "lift", 1 },           { "drag", 0, true },
                    { "lift", 1, true },     { "side_force", 2 },     { "side_force", 2, true },
                    { "moment_x", 3 },       { "moment_y", 4 },       { "moment_z", 5 },
                    { "moment_x", 3, true }, { "moment_y", 4, true }, { "moment_z", 5, true } };
    const fm_flow *flow = &lbm->flow;
    size_t count = fm_is_3d(&flow->scene.domain) ? FM_COUNT(columns) : 4;
    double factors[FM_COUNT(columns)];
    fputs("step,time", stream);
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, ",%s%s", columns[i].name, columns[i].is_coefficient ? "_coefficient" : "");
        factors[i] = columns[i].is_coefficient ? fm_to_coefficient(flow, columns[i].load)
                                               : fm_to_scene_load(&flow->scene, columns[i].load);
    }
    for (size_t row = 0; row < flow->loads.count; row++) {
        start_row(stream, flow, &flow->loads, row);
        for (size_t i = 0; i < count; i++)
            fprintf(stream, ",%.7g",
                    factors[i] * (double)fm_trace_row(&flow->loads, row)[columns[i].load]);
    }
}

static double reading_of(const fm_flow *flow, size_t row, size_t number)
{
    bool is_pressure = number % FM_PROBE_NUMBERS == 3;
    return (is_pressure ? fm_pressure_unit : fm_speed_unit)(&flow->scene) *
           (double)fm_trace_row(&flow->readings, row)[number];
}

static void write_readings(FILE *stream, const lbm_run *lbm)
{
    static const char *const names[] = { "velocity_x", "velocity_y", "velocity_z", "pressure" };
    const fm_flow *flow = &lbm->flow;
    size_t absent = fm_is_3d(&flow->scene.domain) ? FM_PROBE_NUMBERS : 2;
    fputs("step,time", stream);
    for (size_t i = 0; i < flow->readings.width; i++)
        if (i % FM_PROBE_NUMBERS != absent)
            fprintf(stream, ",%s_%d", names[i % FM_PROBE_NUMBERS], (int)i / FM_PROBE_NUMBERS + 1);
    for (size_t row = 0; row < flow->readings.count; row++) {
        start_row(stream, flow, &flow->readings, row);
        for (size_t i = 0; i < flow->readings.width; i++)
            if (i % FM_PROBE_NUMBERS != absent)
                fprintf(stream, ",%.7g", reading_of(flow, row, i));
    }
}

/* ParaView's list of files, each with its time. */
static void write_collection(FILE *stream, const lbm_run *lbm)
{
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n",
          stream);
    for (const lbm_frame *frame = lbm->frames; frame < lbm->frames + lbm->frame_count; frame++)
        fprintf(stream, "<DataSet timestep=\"%.12g\" file=\"frames/fields_%06" PRIu32 ".vti\"/>\n",
                (ldexp(frame->step[1], 32) + frame->step[0]) * lbm->flow.scene.dt, frame->number);
    fputs("</Collection>\n</VTKFile>", stream);
}

static fm_status save_text(const lbm_run *lbm, const char *name,
                           void (*write)(FILE *, const lbm_run *))
{
    fm_path path = fm_run_file(&lbm->sim.folder, name);
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path.text));
    write(file.stream, lbm);
    fputc('\n', file.stream);
    return fm_finish_writing(&file, path.text);
}

fm_status lbm_save_tables(sim_run *sim)
{
    const lbm_run *lbm = (lbm_run *)sim;
    if (lbm->flow.scene.domain.levels)
        FM_TRY(save_text(lbm, "forces.csv", write_loads));
    if (lbm->flow.probe_count)
        FM_TRY(save_text(lbm, "probes.csv", write_readings));
    return lbm->frame_count ? save_text(lbm, "fields.pvd", write_collection) : FM_OK;
}

/* Some neighbouring numbers of a trace, against time. */
typedef struct curves {
    const fm_flow *flow;
    const fm_trace *trace;
    size_t first_number, first_row;
    double reach; /* of the axis, each way from 0; or 0 to fit it */
} curves;

static void find_point(const void *user, int curve, size_t index, double point[2])
{
    const curves *c = user;
    size_t row = c->first_row + index, number = c->first_number + (size_t)curve;
    point[0] = (double)step_of(c->flow, c->trace, row) * c->flow->scene.dt;
    point[1] = c->trace == &c->flow->readings ? reading_of(c->flow, row, number)
                                              : fm_to_coefficient(c->flow, (int)number) *
                                                    (double)fm_trace_row(c->trace, row)[number];
}

static fm_status add_chart(fm_image *image, curves c, const char *label, const char *const names[3])
{
    const fm_scene *scene = &c.flow->scene;
    fm_image below;
    FM_TRY(fm_chart_draw((fm_chart){ { { scene->si        ? "time (s)"
                                         : scene->dt == 1 ? "step"
                                                          : "time" },
                                       { label, -c.reach, c.reach } },
                                     { names[0], names[1], names[2] },
                                     .count = c.trace->count - c.first_row,
                                     find_point,
                                     &c,
                                     .height = 240 },
                         &below));
    return fm_canvas_append(image, &below);
}

/* The surge while the stream speeds up would dwarf the rest. */
static fm_status chart_loads(const fm_flow *flow, fm_image *image)
{
    size_t ramp = (size_t)(flow->scene.domain.ramp_steps / flow->interval);
    curves c = { flow, &flow->loads, 0, flow->loads.count > 2 * ramp ? ramp : 0 };
    FM_TRY(add_chart(image, c, "drag coefficient", (const char *[3]){ NULL }));
    c.first_number = 1;
    double largest[2] = { 0 }; /* of the drag, and across it */
    for (size_t i = 3 * c.first_row; i < 3 * flow->loads.count; i++)
        largest[i % 3 > 0] =
            fmax(largest[i % 3 > 0], fabs((double)fm_trace_row(c.trace, i / 3)[i % 3]));
    /* A symmetric body's lift is only rounding. */
    c.reach = largest[1] < 1e-3 * largest[0] ? 1e-3 * largest[0] * fm_to_coefficient(flow, 0) : 0;
    return fm_is_3d(&flow->scene.domain)
               ? add_chart(image, c, "coefficient", (const char *[3]){ "lift", "side force" })
               : add_chart(image, c, "lift coefficient", (const char *[3]){ NULL });
}

static fm_status chart_readings(const lbm_run *lbm, fm_image *image)
{
    enum {
        MOST_SHOWN = 8
    };
    const fm_flow *flow = &lbm->flow;
    for (int i = 0; i < 2 * FM_MIN(flow->probe_count, MOST_SHOWN); i++) {
        char label[96];
        const char *const axes[3] = { "x", "y", fm_is_3d(&flow->scene.domain) ? "z" : NULL };
        snprintf(label, sizeof label, "%s%s at %.40s", i % 2 ? "pressure" : "velocity",
                 !flow->scene.si ? ""
                 : i % 2         ? " (Pa)"
                                 : " (m/s)",
                 lbm->options->probes.items[i / 2]);
        FM_TRY(add_chart(
            image,
            (curves){ flow, &flow->readings, (size_t)(i / 2 * FM_PROBE_NUMBERS + i % 2 * 3) },
            label, i % 2 ? (const char *[3]){ NULL } : axes));
    }
    return FM_OK;
}

fm_status lbm_save_charts(lbm_run *lbm)
{
    fm_image loads = { 0 }, readings = { 0 };
    if (lbm->flow.scene.domain.levels)
        FM_TRY(fm_png_save(fm_run_file(&lbm->sim.folder, "forces.png").text,
                           chart_loads(&lbm->flow, &loads), &loads));
    if (lbm->flow.probe_count)
        FM_TRY(fm_png_save(fm_run_file(&lbm->sim.folder, "probes.png").text,
                           chart_readings(lbm, &readings), &readings));
    return FM_OK;
}
