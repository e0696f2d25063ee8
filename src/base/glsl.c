#include "base/glsl.h"

#include <string.h>

const char *fm_glsl_text(const char *name)
{
    const fm_glsl_file *file = fm_glsl_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->name ? file->text : "#error no such shader file\n";
}

const char *const fm_dialect_names[] = {
    "110", "120", "130", "150", "330", "es100", "es300", NULL
};

const char *fm_dialect_version(fm_dialect dialect)
{
    return dialect == FM_GLSL_ES_100   ? "100"
           : dialect == FM_GLSL_ES_300 ? "300 es"
                                       : fm_dialect_names[dialect];
}
