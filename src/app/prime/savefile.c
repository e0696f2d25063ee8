#include "app/prime/savefile.h"

#include <stdlib.h>

#include "app/files/checkpoint.h"

static json_t *physics_of(fm_test_request asked)
{
    return json_pack("{so so}", "exponent", json_sprintf("%.0f", (double)asked.p), "B1",
                     json_sprintf("%.0f", (double)asked.b1));
}

static size_t words_in_a_residue(fm_test_request asked)
{
    return asked.p / 32 + 1;
}

static int residue_count(fm_test_request asked)
{
    return asked.kind == FM_PM1 ? 2 : 1;
}

static fm_status put_residues(fm_checkpoint_writer *writer, const fm_test_state *state)
{
    size_t count = words_in_a_residue(state->asked);
    for (int i = 0; i < residue_count(state->asked); i++) {
        uint32_t *words = calloc(count, sizeof *words);
        if (!words)
            return FM_OUT_OF_MEMORY();
        mpz_export(words, NULL, -1, sizeof *words, 0, 0, i ? state->product : state->x);
        fm_checkpoint_put(writer, words, count);
        free(words);
    }
    return FM_OK;
}

fm_status fm_savefile_write(const char *path, const fm_test_state *state)
{
    fm_checkpoint_writer writer;
    FM_TRY(fm_checkpoint_begin(
        &writer, path, fm_test_names[state->asked.kind], &(fm_run_record){ state->iteration },
        json_pack("{sI sb si si sI so}", "reached", (json_int_t)state->reached, "has_gcd",
                  state->has_gcd, "errors", state->errors, "length", state->length, "finished",
                  (json_int_t)state->finished, "physics", physics_of(state->asked))));
    return fm_checkpoint_finish(&writer, put_residues(&writer, state));
}

static fm_status get_residue(FILE *file, fm_test_request asked, mpz_t residue)
{
    size_t count = words_in_a_residue(asked);
    uint32_t *words = calloc(count, sizeof *words);
    fm_status status = words ? fm_checkpoint_get(file, words, count) : FM_OUT_OF_MEMORY();
    if (status == FM_OK)
        mpz_import(residue, count, -1, sizeof *words, 0, 0, words);
    free(words);
    return status == FM_OK && mpz_sizeinbase(residue, 2) > asked.p ? fm_checkpoint_damaged()
                                                                   : status;
}

static fm_status read_state(FILE *file, json_t *header, fm_test_state *state)
{
    const int64_t year_10000 = 253402300800;
    fm_test_request asked = state->asked;
    json_int_t reached, finished;
    int has_gcd;
    if (json_unpack(header, "{sI sb si si sI}", "reached", &reached, "has_gcd", &has_gcd, "errors",
                    &state->errors, "length", &state->length, "finished", &finished) != 0 ||
        (reached != 0 &&
         (asked.kind != FM_PM1 || reached < (int64_t)asked.b1 || reached > FM_LARGEST_B2)) ||
        (asked.kind != FM_PM1 && state->iteration > fm_test_squarings(asked)) ||
        state->errors < 0 || finished < 0 || finished >= year_10000 ||
        (finished &&
         !(asked.kind == FM_PM1 ? has_gcd : state->iteration == fm_test_squarings(asked))) ||
        fm_checkpoint_words_left(file) != residue_count(asked) * (int64_t)words_in_a_residue(asked))
        return fm_checkpoint_damaged();
    state->reached = (uint64_t)reached;
    state->has_gcd = has_gcd;
    state->finished = finished;
    FM_TRY(get_residue(file, asked, state->x));
    return asked.kind == FM_PM1 ? get_residue(file, asked, state->product) : FM_OK;
}

fm_status fm_savefile_read(FILE *file, fm_test_state *state)
{
    json_t *header;
    fm_run_record record = { 0 };
    fm_status status = fm_checkpoint_open(file, fm_test_names[state->asked.kind],
                                          physics_of(state->asked), &record, &header);
    state->iteration = record.steps;
    if (status == FM_OK)
        status = read_state(file, header, state);
    json_decref(header);
    return record.is_too_new ? FM_E_UNSUPPORTED : status;
}
