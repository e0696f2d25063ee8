/* Drawing into the bound targets with the shader in use. */
#ifndef FM_GL_DRAW_H
#define FM_GL_DRAW_H

#include "gl/shader.h"
#include "gl/texture.h"

enum {
    FM_MOST_POINTS = 1 << 18 /* in a draw */
};

void fm_gl_start_drawing(fm_gl *gl);

void fm_gl_use(const fm_shader *shader);
void fm_gl_set_viewport(fm_rect area);
void fm_gl_draw(fm_rect area);
void fm_gl_draw_in_window(fm_gl *gl, fm_rect area);
/* Adds points, numbered from 0, to a target of this size. Prepare once before. */
fm_status fm_gl_prepare_points(fm_gl *gl);
void fm_gl_add_points(fm_gl *gl, fm_rect target, int count);
/* Has the GPU start on what is queued, while the host does something else. */
void fm_gl_submit(fm_gl *gl);

/* Each row of the texture can then be the shader's uniform block. It changes the bound targets. */
fm_status fm_gl_load_constants(fm_gl *gl, const fm_shader *shader, const fm_texture *rows);
void fm_gl_use_constants(const fm_gl *gl, const fm_shader *shader, const fm_texture *rows, int row);

/* Counting the fragments that reach their targets. Asking for the count waits for them. */
void fm_gl_start_counting(fm_gl *gl);
void fm_gl_stop_counting(void);
unsigned fm_gl_count(const fm_gl *gl);

/* The bound target, as four bytes to a texel. It waits for every draw before it. */
void fm_gl_read_pixels(const fm_texture *target, uint8_t *pixels);

#endif
