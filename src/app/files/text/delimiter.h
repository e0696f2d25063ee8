/* Which character separates a text file's cells. */
#ifndef FM_APP_FILES_TEXT_DELIMITER_H
#define FM_APP_FILES_TEXT_DELIMITER_H

#include <stdbool.h>
#include <stddef.h>

/* From the first lines, which lie one string after another, with no comments. The first of
 * semicolon, tab and comma that gives a table; or else ' ', for any run of blanks. */
char fm_find_delimiter(const char *lines, size_t bytes, bool has_decimal_commas);

#endif
