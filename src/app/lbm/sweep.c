/* A run for each angle, and the polar that they make. */
#include <string.h>

#include "app/files/png.h"
#include "app/files/shared_file.h"
#include "app/lbm/run.h"
#include "picture/chart.h"

/* Keys of each run's summary. */
static const char *const columns[] = { "angle",
                                       "lift_coefficient",
                                       "drag_coefficient",
                                       "moment_z_coefficient",
                                       "lift_coefficient_uncertainty",
                                       "drag_coefficient_uncertainty",
                                       "lift",
                                       "drag",
                                       "strouhal",
                                       "blockage",
                                       "steps" };
enum {
    ANGLE,
    LIFT,
    DRAG
};

static double number_in(const json_t *rows, size_t row, size_t column)
{
    const json_t *value = json_object_get(json_array_get(rows, row), columns[column]);
    return json_is_number(value) ? json_number_value(value) : nan("");
}

static fm_status save_table(const char *path, const json_t *rows)
{
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path));
    for (size_t row = 0; row <= json_array_size(rows); row++) {
        for (size_t i = 0; i < FM_COUNT(columns); i++) {
            if (row == 0)
                fputs(columns[i], file.stream);
            else
                fprintf(file.stream, "%.10g", number_in(rows, row - 1, i));
            fputc(i + 1 < FM_COUNT(columns) ? ',' : '\n', file.stream);
        }
    }
    return fm_finish_writing(&file, path);
}

static void against_angle(const void *rows, int curve, size_t index, double point[2])
{
    point[0] = number_in(rows, index, ANGLE);
    point[1] = number_in(rows, index, LIFT + (size_t)curve);
}

static void against_drag(const void *rows, int curve, size_t index, double point[2])
{
    (void)curve;
    point[0] = number_in(rows, index, DRAG);
    point[1] = number_in(rows, index, LIFT);
}

static fm_status draw_polar(const json_t *rows, fm_image *image)
{
    const fm_chart charts[] = { { { { "angle (degrees)" }, { "coefficient" } },
                                  { "lift", "drag" },
                                  .find_point = against_angle },
                                { { { "drag coefficient" }, { "lift coefficient" } },
                                  .find_point = against_drag } };
    for (size_t i = 0; i < FM_COUNT(charts); i++) {
        fm_chart chart = charts[i];
        fm_image below;
        chart.count = json_array_size(rows);
        chart.user = rows;
        chart.marks = true;
        chart.height = 340;
        FM_TRY(fm_chart_draw(chart, &below));
        FM_TRY(fm_canvas_append(image, &below));
    }
    return FM_OK;
}

/* What all of the runs share goes into the sweep's own report. */
static void collect(json_t *report, json_t *own)
{
    static const char *const shared[] = {
        "units",           "dimensions",       "width",          "height",      "depth", "reynolds",
        "reference_speed", "reference_length", "reference_area", "cells_across"
    };
    json_t *row = json_object();
    for (size_t i = 0; i < FM_COUNT(columns); i++)
        json_object_set(row, columns[i], json_object_get(own, columns[i]));
    json_array_append_new(json_object_get(report, "polar"), row);
    for (size_t i = 0; i < FM_COUNT(shared); i++)
        if (json_object_get(own, shared[i]))
            json_object_set(report, shared[i], json_object_get(own, shared[i]));
}

static fm_status run_at(const lbm_run *model, double angle)
{
    cli *run = model->sim.run;
    json_t *report = run->report;
    lbm_run lbm = *model;
    fm_path path;
    snprintf(path.text, sizeof path.text, "%.4000s/angle_%.9g", model->sim.folder.path, angle);
    lbm.sim.folder.path = path.text;
    lbm.changes.angle = angle;
    run->report = json_pack("{s[]}", "warnings");
    if (!run->report) {
        run->report = report;
        return FM_OUT_OF_MEMORY();
    }
    fm_report_device(run->report, run->device);
    fm_status status = lbm_simulate(&lbm);
    json_array_extend(json_object_get(report, "warnings"),
                      json_object_get(run->report, "warnings"));
    if (status == FM_OK)
        collect(report, run->report);
    json_decref(run->report);
    run->report = report;
    return status == FM_OK ? FM_OK
                           : FM_FAIL(status, "at %.9g degrees, %s", angle, fm_error()->text);
}

/* The polar is written after each run, so a long sweep can be watched. */
static fm_status sweep(const lbm_run *model, sim_run *whole)
{
    cli *run = whole->run;
    fm_run_folder *folder = &whole->folder;
    json_t *rows = json_array();
    json_object_set_new(run->report, "polar", rows);
    FM_TRY(cli_open(run, false));
    FM_TRY(fm_run_folder_open(folder));
    if (model->sim.folder.resume && folder->is_staged &&
        fm_run_folder_holds(folder, FM_CHECKPOINT_NAME))
        return FM_FAIL(FM_E_ARGUMENT, "%s holds a single run, and not a sweep to resume",
                       folder->path);
    FM_TRY(fm_run_folder_tidy(folder, 0));
    for (int i = 0; i < model->options->angle_count; i++) {
        fm_image image = { 0 };
        FM_TRY(run_at(model, model->options->angles[i]));
        FM_TRY(save_table(fm_run_file(folder, "polar.csv").text, rows));
        FM_TRY(
            fm_png_save(fm_run_file(folder, "polar.png").text, draw_polar(rows, &image), &image));
        FM_TRY(fm_run_folder_commit(folder));
    }
    cli_print(run, "the polar is in %s\n", fm_run_file(folder, "polar.csv").text);
    return sim_save_report(whole);
}

fm_status lbm_sweep(const lbm_run *model)
{
    sim_run whole = model->sim;
    if (whole.run->live || (whole.folder.resume && whole.folder.overwrite))
        return FM_FAIL(FM_E_ARGUMENT, "%s",
                       whole.run->live ? "--live shows one angle, not a sweep"
                                       : "give --resume or --overwrite, not both");
    /* The runs' own folders hold all that there is to resume. */
    whole.folder.overwrite |= whole.folder.resume;
    whole.folder.resume = false;
    fm_status status = sweep(model, &whole);
    fm_run_folder_close(&whole.folder);
    return status;
}
