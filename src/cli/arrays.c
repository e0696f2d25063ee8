#include "cli/arrays.h"

#include <string.h>

fm_status cli_choose_answer(cli *run, const char *option, const char *value, const char *yes,
                            const char *no, fm_answer *answer)
{
    int index;
    FM_TRY(cli_choose(run, option, value, (const char *[]){ yes, no, NULL }, &index));
    *answer = index < 0 ? FM_GUESS : index == 0 ? FM_YES : FM_NO;
    return FM_OK;
}

fm_status cli_parse_with_text(cli *run, const cli_option *options, fm_text_options *text)
{
    const char *header = NULL, *row_names = NULL, *decimal = NULL;
    const cli_option shared[] = { { "header", .value = &header },
                                  { "row-names", .value = &row_names },
                                  { "decimal", .value = &decimal },
                                  { 0 } };
    FM_TRY(cli_parse_both(run, shared, options));
    FM_TRY(cli_choose_answer(run, "--header", header, "yes", "no", &text->header));
    FM_TRY(cli_choose_answer(run, "--row-names", row_names, "yes", "no", &text->row_names));
    return cli_choose_answer(run, "--decimal", decimal, "comma", "point", &text->decimal_comma);
}

fm_status cli_choose_type(cli *run, const char *value, fm_type *type)
{
    int index;
    FM_TRY(cli_choose(run, "--type", value, fm_type_names, &index));
    *type = index < 0 ? FM_FLOAT32 : (fm_type)index;
    return FM_OK;
}

fm_status cli_choose_precision(cli *run, const char *value, bool *extended)
{
    int index;
    FM_TRY(cli_choose(run, "--precision", value, (const char *[]){ "single", "extended", NULL },
                      &index));
    *extended = index == 1;
    return FM_OK;
}

fm_status cli_check_output(cli *run, const char *path, int ndim)
{
    if (run->json && strcmp(path, "-") == 0)
        return FM_FAIL(&run->error, FM_E_ARGUMENT,
                       "--json and the output - both want stdout; give the output a file");
    return fm_check_output(path, ndim, &run->error);
}

fm_status cli_load(cli *run, const char *path, fm_text_options options, fm_host_array *array)
{
    FM_TRY(fm_load_array(path, options, array, &run->error));
    if (run->error.text[0])
        cli_note(run, "warning: %s", run->error.text);
    return fm_check_stop(&run->error);
}

fm_status cli_upload(cli *run, const fm_host_array *host, fm_array **array)
{
    fm_array_desc desc = { sizeof desc, host->ndim, .type = host->type };
    memcpy(desc.shape, host->shape, sizeof desc.shape);
    if (host->values)
        desc.data = fm_span_of(host->values, host->count * sizeof(float));
    return cli_from_device(run, fm_array_new(run->device, array, &desc));
}

fm_status cli_save(cli *run, const char *path, const fm_array *array)
{
    fm_host_array host = { array->ndim, .type = array->type };
    memcpy(host.shape, array->shape, sizeof host.shape);
    cli_clear_progress(run);
    fm_status status = fm_host_array_allocate(&host, &run->error);
    if (status == FM_OK)
        status = cli_from_device(
            run, fm_array_read(array, fm_span_of(host.values, host.count * sizeof(float))));
    if (status == FM_OK)
        status = fm_save_array(path, &host, &run->error);
    fm_host_array_free(&host);
    return status;
}

fm_status cli_check_memory(cli *run, double bytes)
{
    const fm_device *device = run->device;
    if (bytes / (1 << 20) <= device->caps.memory_mb)
        return FM_OK;
    return FM_FAIL(&run->error, FM_E_DEVICE_MEMORY,
                   "this needs %.0f MiB of memory, and %s has %d for textures", bytes / (1 << 20),
                   device->name, device->caps.memory_mb);
}
