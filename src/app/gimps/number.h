/* Numbers as GIMPS's files and commands have them. */
#ifndef FM_APP_GIMPS_NUMBER_H
#define FM_APP_GIMPS_NUMBER_H

#include <stdint.h>

/* A whole decimal number with no sign, within 64 bits. Returns what follows it, or NULL. */
const char *fm_parse_u64(const char *text, uint64_t *value);

#endif
