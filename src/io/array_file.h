/* Arrays in files, whose extension gives the format. Messages start with the file's name. */
#ifndef FM_IO_ARRAY_FILE_H
#define FM_IO_ARRAY_FILE_H

#include "io/text/text.h"

/* On success, `message` holds a warning or is empty. */
fm_status fm_load_array(const char *path, fm_text_options options, fm_host_array *array,
                        fm_error *message);

/* The file appears whole or not at all. "-" is CSV on stdout. */
fm_status fm_save_array(const char *path, const fm_host_array *array, fm_error *error);

/* Finds out before the work, rather than after, that its result would have nowhere to go. */
fm_status fm_check_output(const char *path, int ndim, fm_error *error);
fm_status fm_check_writable(const char *path, fm_error *error);

bool fm_is_text_file(const char *path);

#endif
