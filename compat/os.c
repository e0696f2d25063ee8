/* What is the same on every system. */
#include "compat/os.h"

#include <errno.h>

void fm_new_file_abandon(fm_new_file *file)
{
    int cause = errno;
    fclose(file->stream);
    remove(file->temporary);
    errno = cause;
}
