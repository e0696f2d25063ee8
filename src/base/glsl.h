/* The files of glsl/, embedded at build time. */
#ifndef FM_BASE_GLSL_H
#define FM_BASE_GLSL_H

enum {
    FM_LONGEST_UNIFORM = 1024 /* numbers */
};

typedef struct fm_glsl_file {
    const char *name; /* "matmul/tile.glsl"; NULL ends the list */
    const char *text;
} fm_glsl_file;

extern const fm_glsl_file fm_glsl_files[];

const char *fm_glsl_text(const char *name);

#endif
