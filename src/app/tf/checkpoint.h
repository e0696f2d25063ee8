/* A checkpoint is one line in mfaktc's layout, so that AutoPrimeNet can read progress from it:
 *
 *     M<p> <low bit> <high bit> 4620 <ours>: <last class done> <count> <factors or 0> <ms> <CRC-32>
 *
 * Where mfaktc has its version, <ours> is fragmill1,<first k>,<last k>,<members>,<finished>. */
#ifndef FM_APP_TF_CHECKPOINT_H
#define FM_APP_TF_CHECKPOINT_H

#include "jobs/tf/unstable.h"

enum {
    FM_CHECKPOINT_BYTES = 256 + FM_MOST_FACTORS * FM_FACTOR_DIGITS
};

/* Centuries away, and still a date that gmtime can give. */
#define FM_LATEST_FINISH ((uint64_t)1 << 34)

typedef struct fm_tf_checkpoint {
    int low_bit, high_bit; /* 0 for a range of k */
    fm_tf_state state;
    uint64_t finished; /* the result's timestamp in Unix time, once there is one; else 0 */
} fm_tf_checkpoint;

size_t fm_format_checkpoint(const fm_tf_checkpoint *checkpoint, char text[FM_CHECKPOINT_BYTES]);

/* Takes up `text` if it is sound and for the same bit levels and range. Returns NULL, or why not.
 */
const char *fm_resume_checkpoint(fm_tf_checkpoint *checkpoint, const char *text);

/* The factors in decimal, joined by commas. */
size_t fm_format_factors(uint32_t p, const fm_factors *factors, char *text);

#endif
