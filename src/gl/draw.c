#include "gl/draw.h"

#include "compat/opengl.h"

/* libepoxy falls back on EXT_framebuffer_object's functions, and keeps its choice for the whole
 * process. This one alone is no alias of the newer function, and a later context may lack it. */
static void bind_framebuffer(const fm_gl *gl, GLuint framebuffer)
{
    if (gl->has_only_ext_framebuffers)
        glBindFramebufferEXT(GL_FRAMEBUFFER, framebuffer);
    else
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

void fm_gl_start_drawing(fm_gl *gl)
{
    static const float corners[] = { -1, -1, 3, -1, -1, 3 };
    if (gl->context.api == FM_API_CORE) {
        GLuint vertex_array;
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
    }
    glGenFramebuffers(1, &gl->framebuffer);
    bind_framebuffer(gl, gl->framebuffer);
    glGenBuffers(1, &gl->constants);
    /* Before 3.1, Mesa copies from a buffer to a texture on the CPU, out of uncached memory. */
    if (!gl->software && !fm_api_is_es(gl->context.api) && epoxy_gl_version() >= 31)
        glGenBuffers(1, &gl->uploads);
    glGenBuffers(1, &gl->corners);
    glBindBuffer(GL_ARRAY_BUFFER, gl->corners);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glEnable(GL_SCISSOR_TEST);
    glDisable(GL_DITHER);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (gl->caps->derivatives) /* asks for one per pixel, not per quad */
        glHint(GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_NICEST);
    if (gl->caps->count_bits)
        glGenQueries(1, &gl->query);
}

void fm_gl_use(const fm_shader *shader)
{
    glUseProgram(shader->id);
}

void fm_gl_set_viewport(fm_rect area)
{
    glViewport(area.x, area.y, area.width, area.height);
}

void fm_gl_draw(fm_rect area)
{
    glScissor(area.x, area.y, area.width, area.height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void fm_gl_draw_in_window(fm_gl *gl, fm_rect area)
{
    fm_hold_fence(&gl->fences);
    bind_framebuffer(gl, 0);
    fm_gl_draw(area);
    fm_hold_fence(&gl->fences);
    bind_framebuffer(gl, gl->framebuffer);
}

/* GLSL 1.20 has no gl_VertexID, so the numbers come from a buffer. */
fm_status fm_gl_prepare_points(fm_gl *gl)
{
    if (gl->point_numbers)
        return FM_OK;
    float *numbers = malloc(FM_MOST_POINTS * sizeof *numbers);
    if (!numbers)
        return FM_OUT_OF_MEMORY();
    for (int i = 0; i < FM_MOST_POINTS; i++)
        numbers[i] = (float)i;
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, FM_MOST_POINTS * sizeof *numbers, numbers, GL_STATIC_DRAW);
    free(numbers);
    FM_TRY(fm_gl_check(gl));
    gl->point_numbers = buffer;
    return FM_OK;
}

static void draw_from(GLuint buffer, GLint components)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, components, GL_FLOAT, GL_FALSE, 0, NULL);
}

void fm_gl_add_points(fm_gl *gl, fm_rect target, int count)
{
    glScissor(target.x, target.y, target.width, target.height);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_BLEND);
    draw_from(gl->point_numbers, 1);
    glDrawArrays(GL_POINTS, 0, count);
    draw_from(gl->corners, 2);
    glDisable(GL_BLEND);
}

void fm_gl_submit(fm_gl *gl)
{
    fm_hold_fence(&gl->fences);
    glFlush();
}

static GLintptr row_bytes(const fm_texture *rows)
{
    return (GLintptr)rows->width * 4 * (GLintptr)sizeof(float);
}

/* Reading pixels into a buffer object is a copy within the device. */
fm_status fm_gl_load_constants(fm_gl *gl, const fm_shader *shader, const fm_texture *rows)
{
    FM_TRY(fm_gl_bind_targets(gl, rows, 1));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, gl->constants);
    /* A bound range must span the whole block, even where the rows are shorter. */
    GLsizeiptr needed = rows->height * row_bytes(rows) + shader->block_bytes;
    GLint allocated = 0;
    glGetBufferParameteriv(GL_PIXEL_PACK_BUFFER, GL_BUFFER_SIZE, &allocated);
    if (allocated < needed)
        glBufferData(GL_PIXEL_PACK_BUFFER, needed, NULL, GL_STATIC_COPY);
    fm_status status = fm_gl_check(gl);
    if (status == FM_OK)
        glReadPixels(0, 0, rows->width, rows->height, GL_RGBA, GL_FLOAT, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    return status;
}

void fm_gl_use_constants(const fm_gl *gl, const fm_shader *shader, const fm_texture *rows, int row)
{
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, gl->constants, row * row_bytes(rows),
                      shader->block_bytes);
}

void fm_gl_start_counting(fm_gl *gl)
{
    glBeginQuery(GL_SAMPLES_PASSED, gl->query);
    fm_hold_fence(&gl->fences); /* llvmpipe has begun a render, into the earlier targets */
}

void fm_gl_stop_counting(void)
{
    glEndQuery(GL_SAMPLES_PASSED);
}

unsigned fm_gl_count(const fm_gl *gl)
{
    GLuint arrived = 0;
    glGetQueryObjectuiv(gl->query, GL_QUERY_RESULT, &arrived);
    return arrived;
}

void fm_gl_read_pixels(const fm_texture *target, uint8_t *pixels)
{
    glReadPixels(0, 0, target->width, target->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
