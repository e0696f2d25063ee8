/* The context of Windows's display driver, by way of a window that is never shown. There is only
 * that one driver, so libepoxy need not hear when contexts change. */
#include <stdlib.h>
#include <windows.h>

#include "compat/backend.h"

static int list(fm_adapter *adapters, int room)
{
    (void)room;
    *adapters = (fm_adapter){ .backend = &fm_wgl_backend, .route = "WGL", .rank = FM_RANK_DISPLAY };
    return 1;
}

/* A window ends with its thread, and stalls other programs unless that thread answers its messages.
 * So it has a thread of its own. */
typedef struct window {
    HWND handle;
    HANDLE thread, made;
} window;

static DWORD WINAPI keep_window(void *user)
{
    window *own = user;
    const WNDCLASSA class = { .style = CS_OWNDC,
                              .lpfnWndProc = DefWindowProcA,
                              .hInstance = GetModuleHandleA(NULL),
                              .lpszClassName = "fragmill" };
    RegisterClassA(&class); /* which fails from the second time on, and no matter */
    own->handle = CreateWindowA(class.lpszClassName, "", WS_POPUP, 0, 0, 1, 1, NULL, NULL,
                                class.hInstance, NULL);
    SetEvent(own->made);
    for (MSG message; own->handle && GetMessageA(&message, NULL, 0, 0) > 0;)
        if (message.message != WM_CLOSE)
            DispatchMessageA(&message);
    DestroyWindow(own->handle);
    return 0;
}

static window *make_window(void)
{
    window *own = calloc(1, sizeof *own);
    if (!own)
        return NULL;
    own->made = CreateEventA(NULL, FALSE, FALSE, NULL);
    own->thread = own->made ? CreateThread(NULL, 0, keep_window, own, 0, NULL) : NULL;
    if (own->thread)
        WaitForSingleObject(own->made, INFINITE);
    CloseHandle(own->made);
    return own;
}

static void close_context(fm_context *context)
{
    window *own = context->surface;
    if (context->handle)
        wglDeleteContext(context->handle);
    if (own && own->thread) {
        if (own->handle)
            PostMessageA(own->handle, WM_QUIT, 0, 0);
        WaitForSingleObject(own->thread, INFINITE);
        CloseHandle(own->thread);
    }
    free(own);
}

/* Only a current context can name the function that makes a newer one. */
static HGLRC exchange_for_core(HDC display, HGLRC plain)
{
    typedef HGLRC(WINAPI * create_fn)(HDC display, HGLRC share, const int *attributes);
    wglMakeCurrent(display, plain);
    create_fn create = (create_fn)(void (*)(void))wglGetProcAddress("wglCreateContextAttribsARB");
    HGLRC core = create ? create(display, NULL, FM_CORE_ATTRIBUTES) : NULL;
    wglMakeCurrent(NULL, NULL);
    wglDeleteContext(plain);
    return core;
}

static const char *open_context(fm_context *context, const fm_adapter *adapter)
{
    (void)adapter;
    const PIXELFORMATDESCRIPTOR format = { .nSize = sizeof format,
                                           .nVersion = 1,
                                           .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                           .iPixelType = PFD_TYPE_RGBA,
                                           .cColorBits = 24 };
    window *own = context->surface = make_window();
    context->display = own && own->handle ? GetDC(own->handle) : NULL;
    if (context->display &&
        SetPixelFormat(context->display, ChoosePixelFormat(context->display, &format), &format))
        context->handle = wglCreateContext(context->display);
    if (context->handle && context->api == FM_API_CORE)
        context->handle = exchange_for_core(context->display, context->handle);
    if (context->handle)
        return NULL;
    close_context(context);
    return context->display ? "its driver gives no OpenGL context"
                            : "there is no desktop to make a window on";
}

static bool bind_context(fm_context *context)
{
    return wglMakeCurrent(context->display, context->handle);
}

static void unbind(fm_context *context)
{
    (void)context;
    wglMakeCurrent(NULL, NULL);
}

static bool suspend(fm_binding *binding)
{
    binding->context = wglGetCurrentContext();
    binding->display = wglGetCurrentDC();
    if (binding->context)
        wglMakeCurrent(NULL, NULL);
    return binding->context != NULL;
}

static void resume(const fm_binding *binding)
{
    wglMakeCurrent(binding->display, binding->context);
}

const fm_backend fm_wgl_backend = { .last_api = FM_API_CORE,
                                    .list = list,
                                    .open = open_context,
                                    .close = close_context,
                                    .bind = bind_context,
                                    .unbind = unbind,
                                    .suspend = suspend,
                                    .resume = resume };
