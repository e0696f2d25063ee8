/* Files of results that other programs read too. */
#ifndef FM_APP_GIMPS_RESULTS_FILE_H
#define FM_APP_GIMPS_RESULTS_FILE_H

#include <jansson.h>

#include "app/files/shared_file.h"

typedef struct fm_timestamp {
    char text[32];
} fm_timestamp;
fm_timestamp fm_timestamp_of(int64_t unix_time);

/* Appends in place, since AutoPrimeNet watches the file itself. A failed write is taken back. */
typedef void (*fm_line_writer)(const void *about, const char *earlier, FILE *out);
fm_status fm_add_lines(const char *path, fm_line_writer write, const void *about);

/* To results.json.txt, unless it is there. It takes over `line`. */
fm_status fm_add_result(json_t *line);

/* What results.json.txt says of 2^p - 1. A factor counts only if it divides. */
typedef struct fm_findings {
    bool has_factor;
    uint64_t b1; /* the highest of any P-1 */
} fm_findings;
fm_status fm_look_up_results(uint32_t p, fm_findings *findings);

#endif
