/* OpenGL's functions and constants. */
#ifndef FM_COMPAT_OPENGL_H
#define FM_COMPAT_OPENGL_H

#include <epoxy/gl.h>

#endif
