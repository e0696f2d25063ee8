/* The files of glsl/, embedded at build time, and the dialects of the language. */
#ifndef FM_BASE_GLSL_H
#define FM_BASE_GLSL_H

#include <stdbool.h>

enum {
    FM_LONGEST_UNIFORM = 1024 /* numbers */
};

typedef struct fm_glsl_file {
    const char *name; /* "matmul/tile.glsl"; NULL ends the list */
    const char *text;
} fm_glsl_file;

extern const fm_glsl_file fm_glsl_files[];

const char *fm_glsl_text(const char *name);

typedef enum fm_dialect {
    FM_GLSL_110,
    FM_GLSL_120,
    FM_GLSL_130,
    FM_GLSL_330,
    FM_GLSL_ES_100,
    FM_GLSL_ES_300
} fm_dialect;

/* "120", "es300"; NULL ends the list. */
extern const char *const fm_dialect_names[];

/* What follows `#version`. */
const char *fm_dialect_version(fm_dialect dialect);

/* The newest of 1.10, 1.20 and 1.30 that a driver of this version has. */
static inline fm_dialect fm_desktop_dialect(int version)
{
    return version >= 130 ? FM_GLSL_130 : version >= 120 ? FM_GLSL_120 : FM_GLSL_110;
}

/* Whether an int has 32 bits, and is not a float in disguise. */
static inline bool fm_has_integers(fm_dialect dialect)
{
    return dialect >= FM_GLSL_130 && dialect != FM_GLSL_ES_100;
}

#endif
