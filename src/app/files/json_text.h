#ifndef FM_APP_FILES_JSON_TEXT_H
#define FM_APP_FILES_JSON_TEXT_H

#include <jansson.h>

/* A JSON string from any bytes, as file names, settings and drivers may give. */
json_t *fm_json_text(const char *text);

#endif
