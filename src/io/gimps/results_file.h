/* Files of results that other programs read too. */
#ifndef FM_IO_GIMPS_RESULTS_FILE_H
#define FM_IO_GIMPS_RESULTS_FILE_H

#include <jansson.h>

#include "io/shared_file.h"

typedef struct fm_timestamp {
    char text[32];
} fm_timestamp;
fm_timestamp fm_timestamp_of(int64_t unix_time);

/* The file is replaced, not appended to, so that neither a kill nor a full disk can tear a line. */
typedef void (*fm_line_writer)(const void *about, const char *earlier, FILE *out);
fm_status fm_add_lines(const char *path, fm_line_writer write, const void *about, fm_waiter waiter,
                       fm_error *error);

/* To results.json.txt, unless it is there. It takes over `line`. */
fm_status fm_add_result(json_t *line, fm_waiter waiter, fm_error *error);

#endif
