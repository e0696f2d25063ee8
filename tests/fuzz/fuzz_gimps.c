/* The same bytes as a worktodo.txt, an mfaktc.ini, a checkpoint and a savefile. */
#include <string.h>
#include <zlib.h>

#include "app/gimps/mfaktc_ini.h"
#include "app/prime/savefile.h"
#include "app/tf/checkpoint.h"
#include "app/work/worktodo.h"
#include "tests/fuzz/fuzz.h"

static void read_as_savefile(FILE *file)
{
    fm_test_state state;
    fm_test_state_init(&state, (fm_test_request){ FM_PM1, 67, 100, 3000 });
    if (fm_savefile_read(file, &state) == FM_OK)
        require(mpz_sizeinbase(state.x, 2) <= 67 && (!state.reached || state.reached >= 100));
    fm_test_state_clear(&state);
    fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 16, 1);
    require(text != NULL);
    memcpy(text, data, size);
    if (size >= 4)
        read_as_savefile(checkpoint_holding(data, size));

    for (size_t start = 0; start < size;) {
        fm_assignment line = fm_parse_assignment(text, size, start);
        require(line.end > start && line.end <= size);
        require(line.kind != FM_LINE_FACTOR ||
                (line.start < line.low_bit_start && line.low_bit_end < line.end));
        require(line.kind != FM_LINE_TEST || (line.p >= 3 && line.test.b1 <= line.test.b2));
        fm_factors known;
        if (line.kind == FM_LINE_FACTOR)
            fm_list_known_factors(text, &line, &known);
        start = line.end;
    }
    fm_tf_settings settings;
    fm_parse_mfaktc_ini(text, &settings);

    /* With the checksum put right, or the fuzzer would never get past it. */
    char *last_blank = strrchr(text, ' ');
    if (last_blank)
        snprintf(last_blank, 16, " %08lX", crc32(0, (Bytef *)text, (uInt)(last_blank - text)));
    fm_tf_checkpoint checkpoint = { .low_bit = 1, .high_bit = 40 };
    fm_tf_bit_range(100043, 1, 40, &checkpoint.state.range);
    if (!fm_resume_checkpoint(&checkpoint, text))
        for (size_t i = 0; i < checkpoint.state.factors.count; i++)
            require(fm_tf_is_factor(100043, checkpoint.state.factors.k[i]));
    free(text);
    return 0;
}
