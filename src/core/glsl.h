/* The files of glsl/, embedded at build time. */
#ifndef FM_CORE_GLSL_H
#define FM_CORE_GLSL_H

typedef struct fm_glsl_file {
    const char *name; /* "matmul/tile.glsl"; NULL ends the list */
    const char *text;
} fm_glsl_file;

extern const fm_glsl_file fm_glsl_files[];

const char *fm_glsl_text(const char *name);

#endif
