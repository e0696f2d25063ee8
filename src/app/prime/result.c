#include "app/prime/result.h"

#include "compat/process.h"
#include "jobs/unstable.h"

json_t *fm_divisors_json(const fm_divisors *divisors, bool primes, bool composites)
{
    json_t *list = json_array();
    for (size_t i = 0; i < divisors->count; i++)
        if (divisors->list[i].is_prime ? primes : composites)
            json_array_append_new(list, json_string(divisors->list[i].digits));
    return list;
}

static json_t *findings(const fm_test_state *state, const fm_divisors *divisors)
{
    char res64[17], res2048[513];
    json_int_t p = state->asked.p;
    if (state->asked.kind == FM_PM1) {
        bool found = divisors->count > 0;
        return json_pack("{ss sI ss sI so* si so*}", "status", found ? "F" : "NF", "exponent", p,
                         "worktype", "PM1", "B1", (json_int_t)state->asked.b1, "B2",
                         state->reached ? json_integer((json_int_t)state->reached) : NULL,
                         "fft-length", state->length, "factors",
                         found ? fm_divisors_json(divisors, true, true) : NULL);
    }
    const char *status = fm_test_says_prime(state) ? "P" : "C";
    fm_test_residue_text(state, 16, res64);
    fm_test_residue_text(state, 512, res2048);
    if (state->asked.kind == FM_LL)
        return json_pack("{ss sI ss ss si si ss so*}", "status", status, "exponent", p, "worktype",
                         "LL", "res64", res64, "fft-length", state->length, "shift-count", 0,
                         "error-code", "00000000", "errors",
                         state->errors ? json_pack("{si}", "jacobi", state->errors) : NULL);
    return json_pack("{ss sI ss ss ss si s{si} si}", "status", status, "exponent", p, "worktype",
                     "PRP-3", "res64", res64, "res2048", res2048, "residue-type", 1, "errors",
                     "gerbicz", state->errors, "fft-length", state->length);
}

fm_status fm_record_test(const fm_test_state *state, const fm_divisors *divisors,
                         const fm_tf_settings *settings, const char *aid)
{
    json_t *line = findings(state, divisors);
    json_t *ending =
        json_pack("{s{ss ss s{ss ss}} so* so* ss* ss}", "program", "name", "fragmill", "version",
                  FM_VERSION, "os", "os", FM_SYSTEM, "architecture", FM_ARCHITECTURE, "user",
                  settings->user[0] ? fm_json_text(settings->user) : NULL, "computer",
                  settings->computer[0] ? fm_json_text(settings->computer) : NULL, "aid",
                  aid[0] ? aid : NULL, "timestamp", fm_timestamp_of(state->finished).text);
    if (json_object_update_new(line, ending) == 0)
        return fm_add_result(line);
    json_decref(line);
    return FM_OUT_OF_MEMORY();
}
