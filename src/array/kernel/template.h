/* Text built from the sections of the templates in glsl/kernel. */
#ifndef FM_ARRAY_KERNEL_TEMPLATE_H
#define FM_ARRAY_KERNEL_TEMPLATE_H

#include "base/buffer.h"

typedef struct fm_template {
    fm_bytes bytes;
    bool is_short; /* memory has run out */
    const char *file;
    struct {
        const char *name;
        char value[320];
    } blanks[24];
} fm_template;

void fm_template_add(fm_template *out, const char *text, size_t length);
/* The text, which the caller frees; or NULL if memory ran out. */
char *fm_template_finish(fm_template *out);
void fm_template_print(fm_template *out, const char *format, ...) FM_PRINTF(2);

/* Adds the file's first paragraph, and takes the next sections from it. */
void fm_template_open(fm_template *out, const char *file);
void fm_template_fill(fm_template *out, const char *blank, const char *format, ...) FM_PRINTF(3);
void fm_template_section(fm_template *out, const char *section);

#endif
