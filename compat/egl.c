/* Contexts from EGL's device and surfaceless platforms, which need no display server. */
#include <epoxy/egl.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compat/backend.h"
#include "compat/os.h"

/* libepoxy looks for client extensions in the current display's list, and aborts when the caller
 * has one current. So their functions are fetched directly. */
#define CLIENT_FUNCTION(type, name) ((type)eglGetProcAddress(name))

static bool has_client_extension(const char *name)
{
    return epoxy_extension_in_string(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), name);
}

/* Integrated chips sit on PCI bus 0; failing that, a hybrid laptop boots on its integrated one. */
static int rank_of_gpu(const char *node)
{
    const char *name = node ? strrchr(node, '/') : NULL;
    char path[FM_PATH_MAX], address[FM_PATH_MAX];
    if (!name)
        return FM_RANK_DISCRETE;
    snprintf(path, sizeof path, "/sys/class/drm%s/device", name);
    if (realpath(path, address) && strstr(strrchr(address, '/'), "/0000:00:"))
        return FM_RANK_INTEGRATED;

    snprintf(path, sizeof path, "/sys/class/drm%s/device/boot_vga", name);
    FILE *boot_flag = fopen(path, "r");
    bool booted = boot_flag && fgetc(boot_flag) == '1';
    if (boot_flag)
        fclose(boot_flag);
    return booted ? FM_RANK_BOOT_GPU : FM_RANK_DISCRETE;
}

static fm_adapter describe(EGLDeviceEXT device)
{
    enum {
        RENDER_NODE_FILE = 0x3377
    }; /* newer than some distributions' headers */
    PFNEGLQUERYDEVICESTRINGEXTPROC query =
        CLIENT_FUNCTION(PFNEGLQUERYDEVICESTRINGEXTPROC, "eglQueryDeviceStringEXT");
    const char *extensions = query(device, EGL_EXTENSIONS);
    fm_adapter adapter = { .backend = &fm_egl_backend, .route = "EGL device", .native = device };
    if (epoxy_extension_in_string(extensions, "EGL_EXT_device_drm_render_node"))
        adapter.node = query(device, RENDER_NODE_FILE);
    else if (epoxy_extension_in_string(extensions, "EGL_EXT_device_drm"))
        adapter.node = query(device, EGL_DRM_DEVICE_FILE_EXT);
    adapter.rank = epoxy_extension_in_string(extensions, "EGL_MESA_device_software")
                       ? FM_RANK_SOFTWARE
                       : rank_of_gpu(adapter.node);
    return adapter;
}

static int list(fm_adapter *adapters, int room)
{
    if (!epoxy_has_egl() || !has_client_extension("EGL_EXT_platform_base"))
        return 0;
    EGLDeviceEXT devices[FM_MAX_ADAPTERS];
    EGLint count = 0;
    if (has_client_extension("EGL_EXT_platform_device"))
        CLIENT_FUNCTION(PFNEGLQUERYDEVICESEXTPROC, "eglQueryDevicesEXT")(room, devices, &count);
    for (int i = 0; i < count; i++)
        adapters[i] = describe(devices[i]);
    if (count < room && has_client_extension("EGL_MESA_platform_surfaceless"))
        adapters[count++] = (fm_adapter){ .backend = &fm_egl_backend,
                                          .route = "EGL surfaceless",
                                          .rank = FM_RANK_SYSTEM_DEFAULT };
    return count;
}

/* The bound API belongs to the thread, so it is put back after each use. */
static EGLenum bind_api(EGLenum api)
{
    EGLenum earlier = eglQueryAPI();
    if (earlier != api)
        eglBindAPI(api);
    return earlier;
}

static const struct api {
    EGLint bit;
    EGLint attributes[7];
    const char *absence;
} apis[] = {
    [FM_API_GL] = { EGL_OPENGL_BIT, { EGL_NONE }, "its driver has no desktop OpenGL" },
    [FM_API_CORE] = { EGL_OPENGL_BIT,
                      { EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2,
                        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                        EGL_NONE },
                      "its driver has no core profile" },
    [FM_API_ES3] = { EGL_OPENGL_ES3_BIT,
                     { EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE },
                     "its driver has no OpenGL ES 3" },
    [FM_API_ES2] = { EGL_OPENGL_ES2_BIT,
                     { EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE },
                     "its driver has no OpenGL ES 2" },
};

/* It asks to hear of resets, if the driver allows that. */
static void create_context(fm_context *context, EGLConfig config)
{
    bool is_es = fm_api_is_es(context->api);
    const EGLint *plain = apis[context->api].attributes;
    EGLint robust[2 + sizeof apis->attributes / sizeof(EGLint)] = {
        is_es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
              : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR,
        EGL_LOSE_CONTEXT_ON_RESET
    };
    memcpy(robust + 2, plain, sizeof apis->attributes);
    EGLenum callers_api = bind_api(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    context->handle = eglCreateContext(context->display, config, EGL_NO_CONTEXT, robust);
    context->reports_resets = context->handle != EGL_NO_CONTEXT;
    if (!context->handle)
        context->handle = eglCreateContext(context->display, config, EGL_NO_CONTEXT, plain);
    bind_api(callers_api);
}

static const char *open_context(fm_context *context, const fm_adapter *adapter)
{
    const EGLint wanted[] = { EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                              apis[context->api].bit, EGL_NONE };
    static const EGLint one_pixel[] = { EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE };

    /* Without these, libepoxy would abort at the first call. */
    if (fm_api_is_es(context->api) && !fm_os_library("libGLESv2.so.2"))
        return "libGLESv2.so.2 is not installed";
    if (!fm_api_is_es(context->api) && !fm_os_library("libOpenGL.so.0") &&
        !fm_os_library("libGL.so.1"))
        return "neither libOpenGL.so.0 nor libGL.so.1 is installed";

    context->display = CLIENT_FUNCTION(PFNEGLGETPLATFORMDISPLAYEXTPROC, "eglGetPlatformDisplayEXT")(
        adapter->native ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA, adapter->native,
        NULL);
    if (!context->display || !eglInitialize(context->display, NULL, NULL)) {
        if (adapter->node && access(adapter->node, R_OK | W_OK) != 0 && errno == EACCES)
            return "no permission to open it; join the group that owns its device file";
        return "its driver does not start";
    }

    EGLConfig config;
    EGLint configs = 0;
    if (eglChooseConfig(context->display, wanted, &config, 1, &configs) && configs > 0)
        create_context(context, config);
    if (!context->handle)
        return apis[context->api].absence;
    if (!epoxy_has_egl_extension(context->display, "EGL_KHR_surfaceless_context"))
        context->surface = eglCreatePbufferSurface(context->display, config, one_pixel);
    return NULL;
}

/* No eglTerminate: the caller, or another device, may hold the same display. */
static void close_context(fm_context *context)
{
    if (context->surface)
        eglDestroySurface(context->display, context->surface);
    eglDestroyContext(context->display, context->handle);
}

static bool bind(fm_context *context)
{
    return eglMakeCurrent(context->display, context->surface, context->surface, context->handle);
}

static void unbind(fm_context *context)
{
    eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

static bool suspend(fm_binding *binding)
{
    if (!epoxy_has_egl() || !eglGetCurrentContext())
        return false;
    binding->display = eglGetCurrentDisplay();
    binding->context = eglGetCurrentContext();
    binding->draw.pointer = eglGetCurrentSurface(EGL_DRAW);
    binding->read.pointer = eglGetCurrentSurface(EGL_READ);
    eglMakeCurrent(binding->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return true;
}

static void resume(const fm_binding *binding)
{
    eglMakeCurrent(binding->display, binding->draw.pointer, binding->read.pointer,
                   binding->context);
}

const fm_backend fm_egl_backend = { .last_api = FM_API_ES2,
                                    .list = list,
                                    .open = open_context,
                                    .close = close_context,
                                    .bind = bind,
                                    .unbind = unbind,
                                    .suspend = suspend,
                                    .resume = resume };
