/* A whole GPGPU program: it squares 16 numbers in a fragment shader.
 * cc listings/first.c -lEGL -lGL -o first && ./first */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <stdlib.h>

/* The exercises set these two otherwise. */
#ifndef FORMAT
#define FORMAT GL_RGBA32F
#endif
#ifndef SHADER
#define SHADER                                                     \
    "uniform sampler2D numbers;\n"                                 \
    "void main() {\n"                                              \
    "    float x = texture2D(numbers, gl_FragCoord.xy / 4.0).r;\n" \
    "    gl_FragColor = vec4(x * x);\n"                            \
    "}\n"
#endif

/* OpenGL keeps quiet about failures, and leaves zeros. So ask. */
static void insist(int holds, const char *otherwise)
{
    if (holds)
        return;
    fprintf(stderr, "%s\n", otherwise);
    exit(1);
}

/* A context is our connection to the driver. This kind needs no window, and no GPU. */
static void open_context(void)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    insist(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "no OpenGL driver");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    insist(context && eglMakeCurrent(display, NULL, NULL, context), "no OpenGL context");
}

/* A texture is a 2-D array on the device. The new one stays bound, which is what shaders read. */
static GLuint make_texture(const float *numbers)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST); /* no blurring */
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, FORMAT, 4, 4, 0, GL_RED, GL_FLOAT, numbers);
    insist(glGetError() == GL_NO_ERROR, "a texture of this format cannot take floats");
    return texture;
}

/* A framebuffer sends what we draw into a texture, in place of a window. */
static void draw_into(GLuint texture)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    insist(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE,
           "this device cannot draw into such a texture");
    glViewport(0, 0, 4, 4);
}

/* The driver compiles the shader now, for whatever chip it has. */
static void use_shader(const char *source)
{
    char log[1024];
    GLint compiled;
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER), program = glCreateProgram();
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    insist(compiled, log);
    glAttachShader(program, shader);
    glLinkProgram(program);
    glUseProgram(program);
}

int main(void)
{
    float numbers[16], results[16];
    for (int i = 0; i < 16; i++)
        numbers[i] = (float)i;

    open_context();
    draw_into(make_texture(NULL));
    make_texture(numbers);
    use_shader(SHADER);

    /* A quad over the whole viewport runs the shader once for each of its 16 pixels. */
    glRectf(-1, -1, 1, 1);

    /* This waits for the draw, and copies the results back. */
    glReadPixels(0, 0, 4, 4, GL_RED, GL_FLOAT, results);
    insist(glGetError() == GL_NO_ERROR, "an OpenGL call failed");
    for (int i = 0; i < 16; i++)
        printf("%g%c", (double)results[i], i % 4 == 3 ? '\n' : ' ');
    return 0;
}
