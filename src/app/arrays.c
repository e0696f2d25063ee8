#include "app/arrays.h"

#include <math.h>
#include <string.h>

#include "app/files/text/cell.h"

/* *index is -1 if the option is not given. */
static fm_status choose_for_input(const char *option, const char *list, int input,
                                  const char *const *choices, int *index)
{
    char value[32];
    bool is_list = list && strchr(list, ',') && list[1];
    for (int skipped = 0; is_list && list && skipped < input; skipped++)
        list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL;
    if (list)
        snprintf(value, sizeof value, "%.*s", (int)(is_list ? strcspn(list, ",") : strlen(list)),
                 list);
    return cli_choose(option, list ? value : NULL, choices, index);
}

static fm_status choose_answer(const char *option, const char *list, int input, const char *yes,
                               const char *no, fm_answer *answer)
{
    int index;
    FM_TRY(choose_for_input(option, list, input, (const char *[]){ yes, no, NULL }, &index));
    *answer = index < 0 ? FM_UNSAID : index == 0 ? FM_YES : FM_NO;
    return FM_OK;
}

fm_status cli_text_options(const cli_text *text, int input, fm_text_options *options)
{
    static const char *const names[] = { "comma", "semicolon", "tab", "blanks", NULL };
    static const char marks[] = ",;\t ";
    const char *typed = text->delimiter;
    const char *mark = typed && typed[0] && !typed[1] ? strchr(marks, *typed) : NULL;
    if (typed && strcmp(typed, "\\t") == 0)
        mark = strchr(marks, '\t');
    int delimiter;
    *options =
        (fm_text_options){ .skips_empty = text->missing && strcmp(text->missing, "skip") == 0 };
    FM_TRY(choose_for_input("--delimiter", mark ? names[mark - marks] : typed, input, names,
                            &delimiter));
    options->delimiter = (char)(delimiter < 0 ? 0 : marks[delimiter]);
    options->fill = options->skips_empty ? NULL : text->missing;
    if (options->fill && fm_parse_cell(options->fill).kind != FM_CELL_NUMBER)
        return FM_FAIL(FM_E_ARGUMENT,
                       "--missing takes skip, or a number such as nan or 0, not '%s'",
                       options->fill);
    FM_TRY(choose_answer("--header", text->header, input, "yes", "no", &options->header));
    FM_TRY(choose_answer("--row-names", text->row_names, input, "yes", "no", &options->row_names));
    return choose_answer("--decimal", text->decimal, input, "comma", "point",
                         &options->decimal_comma);
}

fm_status cli_parse_with_text(cli *run, const cli_option *options, cli_text *text)
{
    const cli_option shared[] = {
        { "delimiter", .value = &text->delimiter }, { "decimal", .value = &text->decimal },
        { "header", .value = &text->header },       { "row-names", .value = &text->row_names },
        { "missing", .value = &text->missing },     { 0 }
    };
    *text = (cli_text){ 0 };
    FM_TRY(cli_parse_both(run, shared, options));
    return cli_text_options(text, 0, &(fm_text_options){ 0 });
}

fm_status cli_choose_type(const char *value, fm_type *type)
{
    int index;
    FM_TRY(cli_choose("--type", value, fm_type_names, &index));
    *type = index < 0 ? FM_FLOAT32 : (fm_type)index;
    return FM_OK;
}

fm_status cli_choose_precision(const char *value, fm_precision *precision)
{
    int index;
    FM_TRY(
        cli_choose("--precision", value, (const char *[]){ "single", "extended", NULL }, &index));
    *precision = (fm_precision)(index + 1);
    return FM_OK;
}

fm_status cli_check_output(cli *run, const char *path, int ndim)
{
    if (run->json && strcmp(path, "-") == 0)
        return FM_FAIL(FM_E_ARGUMENT,
                       "--json and the output - both want stdout; give the output a file");
    FM_TRY(cli_will_write(run, path));
    return fm_check_output(path, ndim);
}

fm_status cli_load(cli *run, const char *path, const cli_text *text, int input,
                   fm_working_type working, fm_host_array *array)
{
    fm_text_options options;
    FM_TRY(cli_text_options(text, input, &options));
    FM_TRY(cli_will_read(run, path));
    options.working = working;
    FM_TRY(fm_load_array(path, options, array));
    return fm_check_stop();
}

fm_status cli_upload(cli *run, const fm_host_array *host, fm_array **array)
{
    fm_array_desc desc = { sizeof desc, host->ndim, .type = host->type };
    memcpy(desc.shape, host->shape, sizeof desc.shape);
    if (host->values)
        desc.data = fm_span_of(host->values, host->count * sizeof(float));
    return fm_array_new(run->device, array, &desc);
}

fm_status cli_download(const fm_array *array, fm_host_array *host)
{
    *host = (fm_host_array){ fm_array_ndim(array), .type = fm_array_type(array) };
    memcpy(host->shape, fm_array_shape(array), (size_t)host->ndim * sizeof *host->shape);
    FM_TRY(fm_host_array_allocate(host));
    return fm_array_read(array, fm_span_of(host->values, host->count * sizeof(float)));
}

fm_status cli_save(cli *run, const char *path, const fm_array *array, bool only_integers)
{
    fm_host_array host;
    cli_clear_progress(run);
    fm_status status = cli_download(array, &host);
    host.only_integers = only_integers;
    if (status == FM_OK)
        status = fm_save_array(path, &host);
    fm_host_array_free(&host);
    return status;
}

double cli_exact_integers(const cli *run)
{
    return ldexp(1, run->info.mantissa_bits);
}
