/* Arrays in files, whose extension gives the format. Messages start with the file's name. */
#ifndef FM_APP_FILES_ARRAY_FILE_H
#define FM_APP_FILES_ARRAY_FILE_H

#include "app/files/text/text.h"

/* "-" is text from stdin. */
fm_status fm_load_array(const char *path, fm_text_options options, fm_host_array *array);

/* The file appears whole or not at all. "-" is CSV on stdout. */
fm_status fm_save_array(const char *path, const fm_host_array *array);

/* Finds out before the work, rather than after, that its result would have nowhere to go. */
fm_status fm_check_output(const char *path, int ndim);
fm_status fm_check_writable(const char *path);

bool fm_is_text_file(const char *path);

#endif
