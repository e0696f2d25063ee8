/* What the simulations' checkpoints and the primality tests' savefiles share: a line that names the
 * job and the version, a line of JSON, little-endian words, and a CRC-32. See docs/runs.md. */
#ifndef FM_APP_FILES_CHECKPOINT_H
#define FM_APP_FILES_CHECKPOINT_H

#include <jansson.h>

#include "base/error.h"
#include "compat/os.h"

typedef struct fm_run_record {
    int64_t steps, frames;
    char variant[16];
    int version;     /* of the format; 0 means 1. Before reading, the latest that is known */
    bool is_too_new; /* the reason why its file was refused */
} fm_run_record;

typedef struct fm_checkpoint_writer {
    const char *path;
    fm_new_file file;
    uint32_t crc;
} fm_checkpoint_writer;

/* It takes over `header`, which has the job's own keys, and under "physics" an object of words for
 * each thing that a resumed run must share with the first. */
fm_status fm_checkpoint_begin(fm_checkpoint_writer *writer, const char *path, const char *job,
                              const fm_run_record *record, json_t *header);
void fm_checkpoint_put(fm_checkpoint_writer *writer, void *words, size_t count);

/* With any `status` but FM_OK, it passes that on, and an earlier checkpoint stays. */
fm_status fm_checkpoint_finish(fm_checkpoint_writer *writer, fm_status status);

/* Checks the whole file, and that it has this `physics`, which it takes over. The words come next.
 * The caller releases *header, also after a failure. */
fm_status fm_checkpoint_open(FILE *file, const char *job, json_t *physics, fm_run_record *record,
                             json_t **header);
/* That second check alone. */
fm_status fm_checkpoint_compare(json_t *theirs, json_t *ours);
int64_t fm_checkpoint_words_left(FILE *file);
fm_status fm_checkpoint_get(FILE *file, void *words, size_t count);
fm_status fm_checkpoint_damaged(void);

#endif
