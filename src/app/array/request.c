#include "app/array/request.h"

#include <math.h>
#include <string.h>

fm_status array_parse(cli *run, const cli_option *own, int argument_count, array_request *r)
{
    const char *type = NULL;
    cli_option options[6] = { { "type", .value = &type }, { "output", 'o', .value = &r->output } };
    for (int i = 0; own[i].name; i++)
        options[2 + i] = own[i];
    FM_TRY(cli_parse_with_text(run, options, &r->text));
    if (run->argument_count != argument_count || (argument_count == 1 && !r->output))
        return FM_FAIL(FM_E_ARGUMENT, "%.*s", (int)strcspn(run->command->help, "\n"),
                       run->command->help);
    r->working = (fm_working_type){ .option = "--type ", .was_asked_for = type != NULL };
    FM_TRY(cli_choose_type(type, &r->working.type));
    return r->output ? cli_check_output(run, r->output, 1) : FM_OK;
}

fm_status array_keep_integers_exact(const cli *run, const char *path, array_request *r,
                                    fm_host_array *host)
{
    r->has_integers = host->only_integers && !r->working.was_asked_for;
    if (!r->has_integers)
        return FM_OK;
    double largest = 0, sums[2] = { 0 }; /* of the negative elements, and of the others */
    for (size_t i = 0; i < host->count; i++) {
        double element = fm_load_element(host, i);
        largest = FM_MAX(largest, fabs(element));
        sums[element >= 0] += fabs(element);
    }
    double reach = r->adds ? fmax(sums[0], sums[1]) : largest;
    if (reach <= cli_exact_integers(run) || (!r->adds && run->info.mantissa_bits >= 24))
        return FM_OK;
    if (run->info.profile != FM_PROFILE_GL3 || largest > INT32_MAX)
        return FM_FAIL(FM_E_RANGE,
                       "%s holds only integers, and the result may pass %.0f, where floats start "
                       "to round them. %s. Give --type float32 to accept rounding",
                       path, cli_exact_integers(run),
                       largest > INT32_MAX ? "They are too large for int32"
                                           : "Exact integers need profile gl3");
    for (size_t i = 0; i < host->count; i++) {
        int32_t element = (int32_t)fm_load_element(host, i);
        memcpy((int32_t *)host->values + i, &element, sizeof element);
    }
    host->type = FM_INT32;
    return FM_OK;
}
