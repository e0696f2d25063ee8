/* OpenGL's functions and constants. */
#ifndef FM_COMPAT_OPENGL_H
#define FM_COMPAT_OPENGL_H

#ifdef __EMSCRIPTEN__
#include "compat/web/opengl.h"
#else
#include <epoxy/gl.h>
#endif

#endif
