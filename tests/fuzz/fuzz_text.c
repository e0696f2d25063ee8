/* The first byte picks the options. Whatever is read must survive being written and read again. */
#include <math.h>

#include "app/files/text/text.h"
#include "tests/fuzz/fuzz.h"

static void check_round_trip(const fm_host_array *array, FILE *copy)
{
    fm_host_array again;
    fm_text_write(copy, array, ',');
    rewind(copy);
    require(fm_text_read(copy, (fm_text_options){ .header = FM_NO }, &again) == FM_OK &&
            again.count == array->count && again.shape[1] == array->shape[1]);
    for (size_t i = 0; i < array->count; i++)
        require(fm_load_element(&again, i) == fm_load_element(array, i) ||
                isnan(fm_load_element(array, i)));
    fm_host_array_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    fm_text_options options = { (fm_answer)(data[0] % 3), (fm_answer)(data[0] / 3 % 3),
                                (fm_answer)(data[0] / 9 % 3), .skips_empty = data[0] / 27 % 3 == 1,
                                .fill = data[0] / 27 % 3 == 2 ? "0" : NULL };
    fm_host_array array;
    FILE *file = file_holding(data + 1, size - 1), *copy = file_holding(data, 0);
    fm_status status = fm_text_read(file, options, &array);
    check_outcome(status, &array);
    if (status == FM_OK)
        check_round_trip(&array, copy);
    fm_host_array_free(&array);
    fclose(file);
    fclose(copy);
    return 0;
}
