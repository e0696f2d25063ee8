#include "app/gimps/number.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

const char *fm_parse_u64(const char *text, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && errno == 0 ? end : NULL;
}
