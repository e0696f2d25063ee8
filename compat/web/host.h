/* Declares a function that src/web/package/host.ts provides. */
#ifndef FM_COMPAT_WEB_HOST_H
#define FM_COMPAT_WEB_HOST_H

#include <emscripten.h>

/* clang-format off */
#define FM_FROM_HOST(type, name, parameters) \
    EM_JS(type, name, parameters, { return Module.host.name(...arguments); })
/* clang-format on */

#endif
