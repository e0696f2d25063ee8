/* Linked into a copy of the program, this makes one call fail. FAULT_KIND is memory, gl or file,
 * and FAULT_AT counts that kind's places from 0, where a place is a call with its whole stack. */
#include <epoxy/gl.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/util.h"

static bool is_chosen_place(void)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static uint64_t seen[1 << 14];
    static long count;
    void *stack[32];
    uint64_t hash = fm_hash(FM_HASH_START, stack, (size_t)backtrace(stack, 32) * sizeof *stack);
    pthread_mutex_lock(&mutex);
    size_t slot = hash % FM_COUNT(seen);
    while (seen[slot] && seen[slot] != hash)
        slot = (slot + 1) % FM_COUNT(seen);
    const char *chosen = getenv("FAULT_AT");
    bool is_new = !seen[slot], is_chosen = is_new && chosen && strtol(chosen, NULL, 10) == count;
    if (is_new && !chosen)
        fprintf(stderr, "place %ld\n", count);
    seen[slot] = hash;
    count += is_new;
    pthread_mutex_unlock(&mutex);
    return is_chosen;
}

static bool fails(const char *kind, const char *call, int cause)
{
    const char *wanted = getenv("FAULT_KIND");
    if (!wanted || strcmp(wanted, kind) != 0 || !is_chosen_place())
        return false;
    fprintf(stderr, "%s fails\n", call);
    errno = cause;
    return true;
}

/* The Makefile has the linker send the program's calls of each NAME to __wrap_NAME. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and lists cannot have them */
#define WRAP(type, name, parameters)                      \
    type real_##name parameters __asm__("__real_" #name); \
    type wrap_##name parameters __asm__("__wrap_" #name); \
    type wrap_##name parameters

#define FAIL(kind, cause, failure, type, name, parameters, arguments)       \
    WRAP(type, name, parameters)                                            \
    {                                                                       \
        return fails(kind, #name, cause) ? failure : real_##name arguments; \
    }

FAIL("memory", ENOMEM, NULL, void *, malloc, (size_t size), (size))
FAIL("memory", ENOMEM, NULL, void *, calloc, (size_t count, size_t size), (count, size))
FAIL("memory", ENOMEM, NULL, void *, realloc, (void *old, size_t size), (old, size))
FAIL("memory", EAGAIN, EAGAIN, int, pthread_create,
     (pthread_t * id, const pthread_attr_t *how, void *(*body)(void *), void *user),
     (id, how, body, user))

FAIL("file", ENOSPC, -1, int, open64, (const char *path, int flags, mode_t mode),
     (path, flags, mode))
FAIL("file", EIO, NULL, FILE *, fopen64, (const char *path, const char *mode), (path, mode))
FAIL("file", ENOMEM, NULL, FILE *, fdopen, (int descriptor, const char *mode), (descriptor, mode))
FAIL("file", ENOSPC, -1, int, mkdir, (const char *path, mode_t mode), (path, mode))
FAIL("file", EIO, -1, int, fsync, (int descriptor), (descriptor))
FAIL("file", ENOSPC, -1, int, rename, (const char *from, const char *to), (from, to))
FAIL("file", ENOSPC, -1, int, link, (const char *from, const char *to), (from, to))

/* From here on, the disk is full for this file. */
static void perhaps_fill_the_disk(FILE *stream, const char *call)
{
    if (stream == stderr || stream == stdout || !fails("file", call, ENOSPC))
        return;
    int full = real_open64("/dev/full", O_WRONLY, 0);
    dup2(full, fileno(stream));
    close(full);
}

WRAP(size_t, fwrite, (const void *bytes, size_t size, size_t count, FILE *stream))
{
    perhaps_fill_the_disk(stream, "fwrite");
    return real_fwrite(bytes, size, count, stream);
}

WRAP(int, fflush, (FILE * stream))
{
    perhaps_fill_the_disk(stream, "fflush");
    return real_fflush(stream);
}

/* libepoxy's functions are pointers. One that fails does nothing, and leaves an error pending. */
static bool gl_is_out_of_memory;

#define GL_POINTER(type, name, parameters)                                        \
    extern type(*real_##name) parameters __asm__("__real_epoxy_gl" #name);        \
    static type call_##name parameters;                                           \
    type(*wrap_##name) parameters __asm__("__wrap_epoxy_gl" #name) = call_##name; \
    static type call_##name parameters

#define FAIL_GL(name, parameters, arguments) \
    GL_POINTER(void, name, parameters)       \
    {                                        \
        if (fails("gl", "gl" #name, 0))      \
            gl_is_out_of_memory = true;      \
        else                                 \
            real_##name arguments;           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

GL_POINTER(GLenum, GetError, (void))
{
    bool is_pending = gl_is_out_of_memory;
    gl_is_out_of_memory = false;
    return is_pending ? GL_OUT_OF_MEMORY : real_GetError();
}

/* Those that allocate, which is the only way for a correct call to fail. */
FAIL_GL(CompileShader, (GLuint shader), (shader))
FAIL_GL(LinkProgram, (GLuint program), (program))
FAIL_GL(Clear, (GLbitfield mask), (mask))
FAIL_GL(DrawArrays, (GLenum mode, GLint first, GLsizei count), (mode, first, count))
FAIL_GL(BufferData, (GLenum kind, GLsizeiptr size, const void *data, GLenum usage),
        (kind, size, data, usage))
FAIL_GL(FramebufferTexture2D, (GLenum kind, GLenum place, GLenum of, GLuint texture, GLint level),
        (kind, place, of, texture, level))
FAIL_GL(ReadPixels,
        (GLint x, GLint y, GLsizei w, GLsizei h, GLenum format, GLenum type, void *data),
        (x, y, w, h, format, type, data))
FAIL_GL(TexImage2D,
        (GLenum kind, GLint level, GLint stored, GLsizei w, GLsizei h, GLint border, GLenum format,
         GLenum type, const void *data),
        (kind, level, stored, w, h, border, format, type, data))
FAIL_GL(TexImage3D,
        (GLenum kind, GLint level, GLint stored, GLsizei w, GLsizei h, GLsizei d, GLint border,
         GLenum format, GLenum type, const void *data),
        (kind, level, stored, w, h, d, border, format, type, data))
FAIL_GL(TexSubImage2D,
        (GLenum kind, GLint level, GLint x, GLint y, GLsizei w, GLsizei h, GLenum format,
         GLenum type, const void *data),
        (kind, level, x, y, w, h, format, type, data))
