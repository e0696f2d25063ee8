/* A run for each angle, and the polar that they make, which also says what runs a folder has. */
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

static fm_path folder_at(const lbm_run *model, double angle)
{
    fm_path path;
    snprintf(path.text, sizeof path.text, "%.4000s/angle_%.9g", model->sim.folder.path, angle);
    return path;
}

typedef struct angles {
    double degrees[2 * LBM_MOST_ANGLES];
    size_t count;
} angles;

static bool includes(const lbm_run *model, const angles *list, double angle)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(folder_at(model, list->degrees[i]).text, folder_at(model, angle).text) == 0)
            return true;
    return false;
}

/* Those in the folder's polar, if it has one. */
static fm_status find_earlier_angles(const lbm_run *model, angles *found)
{
    fm_bytes file = { 0 };
    found->count = 0;
    if (!fm_run_folder_holds(&model->sim.folder, "polar.csv"))
        return FM_OK;
    fm_status status = fm_bytes_load(&file, fm_run_file(&model->sim.folder, "polar.csv").text, 16);
    char *line = status == FM_OK ? file.text : NULL, *end;
    while (line && (line = strchr(line, '\n')) != NULL && found->count < LBM_MOST_ANGLES) {
        found->degrees[found->count] = strtod(++line, &end);
        found->count += end > line && fabs(found->degrees[found->count]) <= 360;
        line = end;
    }
    free(file.text);
    return status;
}

/* Replaces each with nothing, which spares any file that is not a run's. */
static fm_status remove_runs(const lbm_run *model, const angles *earlier, const angles *kept)
{
    fm_status status = FM_OK;
    for (size_t i = 0; i < earlier->count && status == FM_OK; i++) {
        fm_path path = folder_at(model, earlier->degrees[i]);
        fm_run_folder folder = { model->sim.run, path.text, .overwrite = true };
        if (includes(model, kept, earlier->degrees[i]))
            continue;
        if ((status = fm_run_folder_open(&folder)) == FM_OK)
            status = fm_run_folder_commit(&folder);
        fm_run_folder_close(&folder);
        fm_remove_empty_folder(fm_run_file(&folder, "frames").text);
        fm_remove_empty_folder(path.text);
    }
    return status;
}

static fm_status run_at(const lbm_run *model, double angle)
{
    cli *run = model->sim.run;
    json_t *report = run->report;
    lbm_run lbm = *model;
    fm_path path = folder_at(model, angle);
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

static int in_order(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A sweep that is resumed keeps its angles. `first_saved` is where it has them all again. */
static fm_status list_angles(const lbm_run *model, const angles *earlier, angles *all,
                             size_t *first_saved)
{
    *all = model->sim.folder.resume ? *earlier : (angles){ 0 };
    bool adds = all->count > 0;
    for (int i = 0; i < model->options->angle_count; i++)
        if (!includes(model, all, model->options->angles[i]))
            all->degrees[all->count++] = model->options->angles[i];
    if (adds)
        qsort(all->degrees, all->count, sizeof *all->degrees, in_order);
    for (size_t i = 0; i < all->count && adds; i++)
        *first_saved = includes(model, earlier, all->degrees[i]) ? i : *first_saved;
    return all->count <= LBM_MOST_ANGLES
               ? FM_OK
               : FM_FAIL(FM_E_ARGUMENT, "a polar may have at most %d angles", LBM_MOST_ANGLES);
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
    angles earlier, all;
    size_t first_saved = 0;
    FM_TRY(find_earlier_angles(model, &earlier));
    FM_TRY(list_angles(model, &earlier, &all, &first_saved));
    FM_TRY(fm_run_folder_tidy(folder, 0));
    for (size_t i = 0; i < all.count; i++) {
        fm_image image = { 0 };
        FM_TRY(run_at(model, all.degrees[i]));
        if (i == 0 && model->sim.folder.overwrite)
            FM_TRY(remove_runs(model, &earlier, &(angles){ { all.degrees[0] }, 1 }));
        if (i < first_saved)
            continue;
        FM_TRY(save_table(fm_run_file(folder, "polar.csv").text, rows));
        FM_TRY(
            fm_png_save(fm_run_file(folder, "polar.png").text, draw_polar(rows, &image), &image));
        FM_TRY(fm_run_folder_commit(folder));
    }
    cli_print(run, "the polar is in %s\n", fm_run_file(folder, "polar.csv").text);
    return sim_save_report(whole);
}

fm_status lbm_simulate_one(lbm_run *lbm)
{
    angles earlier = { 0 };
    if (lbm->sim.folder.overwrite)
        FM_TRY(find_earlier_angles(lbm, &earlier));
    FM_TRY(lbm_simulate(lbm));
    return remove_runs(lbm, &earlier, &(angles){ 0 });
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
