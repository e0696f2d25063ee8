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
    FM_GLSL_150,
    FM_GLSL_330,
    FM_GLSL_ES_100,
    FM_GLSL_ES_300
} fm_dialect;

/* "120", "es300"; NULL ends the list. */
extern const char *const fm_dialect_names[];

/* What follows `#version`. */
const char *fm_dialect_version(fm_dialect dialect);

/* Whether it says `in`, `out` and `texture`, and has ints of 32 bits. */
static inline bool fm_is_modern(fm_dialect dialect)
{
    return dialect >= FM_GLSL_130 && dialect != FM_GLSL_ES_100;
}

static inline bool fm_is_es(fm_dialect dialect)
{
    return dialect >= FM_GLSL_ES_100;
}

#endif
