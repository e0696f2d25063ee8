/* What the fragmill program, unlike the library, needs from the operating system. */
#ifndef FM_COMPAT_PROCESS_H
#define FM_COMPAT_PROCESS_H

#include "compat/os.h"

/* The first Ctrl-C, or request to end, sets a flag; a second one ends the process at once. */
void fm_process_catch_stop(void);
bool fm_process_should_stop(void);

bool fm_is_terminal(FILE *stream);

/* The bytes from a stream's position to its end, or -1 if it is no regular file. */
int64_t fm_bytes_left(FILE *stream);

/* The most memory that this process has had resident, or 0 if that is unknown. */
uint64_t fm_process_peak_memory(void);

/* Runs this program again with its stdout in a file, and says whether it succeeded. */
bool fm_process_run_self(const char *const arguments[], const char *output_path);

/* Creates an empty private folder, which remove() takes away again. */
bool fm_make_scratch_folder(char path[FM_PATH_MAX]);

#endif
