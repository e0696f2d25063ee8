/* Compiling and linking a vertex and a fragment shader, and setting their uniforms. */
#ifndef FM_GL_SHADER_H
#define FM_GL_SHADER_H

#include "gl/gl.h"

enum {
    FM_SOURCE_PARTS = 4
};

/* A uniform that the linked program really uses. */
typedef struct fm_slot {
    char name[64];
    char kind; /* 'f', 'i', 'u', 'b', 'm' for a matrix, 's' for a sampler; else 0 */
    int numbers;
    int location, count;
} fm_slot;

typedef struct fm_shader {
    unsigned id;
    fm_slot *slots; /* the caller frees them, also after a failure */
    int slot_count;
    int block_bytes; /* of its uniform block, if it has one */
} fm_shader;

/* FM_E_SHADER if it does not compile, with the driver's log alone as the message. FM_E_NO_FIT if it
 * does not link, or is too large. `name` is for messages. */
fm_status fm_gl_new_shader(fm_gl *gl, fm_shader *shader, const char *name,
                           const char *const vertex[FM_SOURCE_PARTS],
                           const char *const fragment[FM_SOURCE_PARTS]);
void fm_gl_delete_shader(const fm_shader *shader);

/* For the shader in use. A sampler takes the numbers of units. False if the numbers are too few. */
bool fm_gl_set_uniform(const fm_slot *slot, const double *numbers, int count);

#endif
