#include "base/glsl.h"

#include <string.h>

const char *fm_glsl_text(const char *name)
{
    const fm_glsl_file *file = fm_glsl_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->name ? file->text : "#error no such shader file\n";
}
