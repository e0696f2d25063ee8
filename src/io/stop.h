/* Long reads, writes and waits end early when the user asks. */
#ifndef FM_IO_STOP_H
#define FM_IO_STOP_H

#include "compat/process.h"
#include "core/error.h"

static inline fm_status fm_check_stop(fm_error *error)
{
    return fm_process_should_stop() ? FM_FAIL(error, FM_E_CANCELLED, "stopped") : FM_OK;
}

#endif
