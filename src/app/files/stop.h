/* Long reads, writes and waits end early when the user asks. */
#ifndef FM_APP_FILES_STOP_H
#define FM_APP_FILES_STOP_H

#include "base/error.h"
#include "compat/process.h"

static inline fm_status fm_check_stop(void)
{
    return fm_process_should_stop() ? FM_FAIL(FM_E_CANCELLED, "stopped") : FM_OK;
}

#endif
