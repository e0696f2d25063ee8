/* The keys of mfaktc.ini that change results or files. The rest tune mfaktc, and are ignored. */
#ifndef FM_APP_GIMPS_MFAKTC_INI_H
#define FM_APP_GIMPS_MFAKTC_INI_H

#include "base/error.h"

typedef struct fm_tf_settings {
    char user[51], computer[51];
    int stages, stop_after_factor;
    int checkpoints, checkpoint_delay, work_file_add_delay;
    int legacy_results, timestamp_in_results, timestamp_on_same_line;
} fm_tf_settings;

/* Missing keys take mfaktc's defaults. */
fm_status fm_parse_mfaktc_ini(const char *text, fm_tf_settings *settings);

/* From the current folder, where it may be missing. */
fm_status fm_load_mfaktc_ini(fm_tf_settings *settings);

#endif
