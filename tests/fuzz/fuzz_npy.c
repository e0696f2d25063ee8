/* Whatever is read must survive being written and read again. */
#include <string.h>

#include "app/files/npy.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fm_host_array array, again = { 0 };
    FILE *file = file_holding(data, size), *copy = file_holding(data, 0);
    const fm_working_type working = { (fm_type)(size % 3), "--type " };
    fm_status status = fm_npy_read(file, working, &array);
    check_outcome(status, &array);
    if (status == FM_OK) {
        fm_npy_write(copy, &array);
        rewind(copy);
        require(fm_npy_read(copy, working, &again) == FM_OK && again.ndim == array.ndim &&
                memcmp(again.shape, array.shape, sizeof array.shape) == 0 &&
                memcmp(again.values, array.values, array.count * sizeof(float)) == 0);
    }
    fm_host_array_free(&array);
    fm_host_array_free(&again);
    fclose(file);
    fclose(copy);
    return 0;
}
