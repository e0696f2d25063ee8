/* The first byte picks the options. Whatever is read must survive being written and read again. */
#include <math.h>

#include "io/text/text.h"
#include "tests/fuzz/fuzz.h"

static void check_round_trip(const fm_host_array *array, FILE *copy)
{
    fm_host_array again;
    fm_error error;
    fm_text_write(copy, array, ',');
    rewind(copy);
    require(fm_text_read(copy, (fm_text_options){ 0 }, &again, &error) == FM_OK &&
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
                                (fm_answer)(data[0] / 9 % 3) };
    fm_host_array array;
    fm_error error = { "" };
    FILE *file = file_holding(data + 1, size - 1), *copy = file_holding(data, 0);
    fm_status status = fm_text_read(file, options, &array, &error);
    check_outcome(status, &array, &error);
    if (status == FM_OK)
        check_round_trip(&array, copy);
    fm_host_array_free(&array);
    fclose(file);
    fclose(copy);
    return 0;
}
