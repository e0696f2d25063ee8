#include "compat/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <ctype.h>
#include <math.h>

#include "compat/backend.h"
#include "compat/process.h"

enum {
    MOST_EVENTS = 256
};

/* GLFW's own state belongs to the process too. */
static GLFWwindow *window;
static fm_event events[MOST_EVENTS];
static int first_event, event_count;
static char problem[320];

static const char *explain(const char *what)
{
    const char *cause;
    glfwGetError(&cause);
    snprintf(problem, sizeof problem, "%s (%s)", what, cause ? cause : "no reason given");
    glfwTerminate();
    return problem;
}

static void queue(fm_event event)
{
    /* One long step can let a drag fill the queue. Its last piece then cuts a corner. */
    if (event_count == MOST_EVENTS)
        event_count--;
    events[(first_event + event_count++) % MOST_EVENTS] = event;
}

bool fm_window_next_event(fm_event *event)
{
    if (event_count == 0)
        return false;
    *event = events[first_event];
    first_event = (first_event + 1) % MOST_EVENTS;
    event_count--;
    return true;
}

static void on_close(GLFWwindow *source)
{
    (void)source;
    fm_process_set_stop(true);
}

static void on_character(GLFWwindow *source, unsigned character)
{
    int key = character < 128 ? tolower((int)character) : 0;
    if (key == 'q')
        on_close(source);
    queue((fm_event){ FM_EVENT_KEY, key });
}

static void on_key(GLFWwindow *source, int key, int scan_code, int action, int modifiers)
{
    static const int keys[][2] = { { GLFW_KEY_RIGHT, FM_KEY_RIGHT },
                                   { GLFW_KEY_UP, FM_KEY_UP },
                                   { GLFW_KEY_DOWN, FM_KEY_DOWN },

                                   { GLFW_KEY_TAB, '\t' } };
    (void)scan_code, (void)modifiers;
    if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS)
        on_close(source);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (key == keys[i][0] && action != GLFW_RELEASE)
            queue((fm_event){ FM_EVENT_KEY, keys[i][1] });
}

static int held_button = -1;
static double cursor[2];

/* The cursor's units are not pixels on a dense screen. */
static void queue_mouse(fm_event_kind kind)
{
    int width, height, pixels[2];
    glfwGetWindowSize(window, &width, &height);
    fm_window_size(pixels);
    if (held_button >= 0 && width > 0 && height > 0)
        queue(
            (fm_event){ kind,
                        0,
                        held_button != GLFW_MOUSE_BUTTON_LEFT,
                        { cursor[0] / width * pixels[0], (1 - cursor[1] / height) * pixels[1] } });
}

static void on_button(GLFWwindow *source, int button, int action, int modifiers)
{
    (void)source, (void)modifiers;
    held_button = action == GLFW_PRESS ? button : -1;
    queue_mouse(FM_EVENT_PRESS);
}

static void on_move(GLFWwindow *source, double x, double y)
{
    (void)source;
    cursor[0] = x;
    cursor[1] = y;
    queue_mouse(FM_EVENT_DRAG);
}

static void on_wheel(GLFWwindow *source, double across, double up)
{
    (void)source;
    queue((fm_event){ FM_EVENT_WHEEL, .at = { across, up } });
}

static void on_damage(GLFWwindow *source)
{
    (void)source;
    queue((fm_event){ FM_EVENT_DAMAGE });
}

static void on_resize(GLFWwindow *source, int width, int height)
{
    (void)width, (void)height;
    on_damage(source);
}

static void ask_for_api(fm_api api)
{
    static const int majors[] = {
        [FM_API_GL] = 1, [FM_API_CORE] = 3, [FM_API_ES3] = 3, [FM_API_ES2] = 2
    };
    glfwWindowHint(GLFW_CLIENT_API, fm_api_is_es(api) ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API,
                   fm_api_is_es(api) ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, majors[api]);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, api == FM_API_CORE ? 2 : 0);
    glfwWindowHint(GLFW_OPENGL_PROFILE,
                   api == FM_API_CORE ? GLFW_OPENGL_CORE_PROFILE : GLFW_OPENGL_ANY_PROFILE);
}

static const char *open_context(fm_context *context, const fm_adapter *adapter)
{
    (void)adapter;
    /* After an earlier try with another API, GLFW has been shut down. */
    if (!glfwInit())
        return explain("there is no display to open a window on");
    ask_for_api(context->api);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    window = glfwCreateWindow(640, 480, "fragmill", NULL, NULL);
    if (!window)
        return explain("the display gives no window with OpenGL");
    glfwSetCharCallback(window, on_character);
    glfwSetKeyCallback(window, on_key);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorPosCallback(window, on_move);
    glfwSetScrollCallback(window, on_wheel);
    glfwSetWindowRefreshCallback(window, on_damage);
    glfwSetFramebufferSizeCallback(window, on_resize);
    glfwSetWindowCloseCallback(window, on_close);

    /* Waiting for the screen's refresh would take time from the steps. */
    glfwMakeContextCurrent(window);
    glfwSwapInterval(0);
    glfwMakeContextCurrent(NULL);
    return NULL;
}

static void close_context(fm_context *context)
{
    (void)context;
    glfwTerminate();
}

static bool bind_context(fm_context *context)
{
    (void)context;
    glfwMakeContextCurrent(window);
    return glfwGetCurrentContext() == window;
}

static void unbind(fm_context *context)
{
    (void)context;
    glfwMakeContextCurrent(NULL);
}

const char *fm_window_find(fm_adapter *adapter)
{
    static const fm_backend backend = { .last_api = FM_API_ES2,
                                        .open = open_context,
                                        .close = close_context,
                                        .bind = bind_context,
                                        .unbind = unbind };
    *adapter = (fm_adapter){ .backend = &backend, .route = "its window", .rank = FM_RANK_DISPLAY };
    return glfwInit() ? NULL : explain("there is no display to open a window on");
}

void fm_window_show(int width, int height)
{
    int room[2] = { 0 };
    if (glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(glfwGetPrimaryMonitor(), NULL, NULL, &room[0], &room[1]);
    glfwSetWindowSize(window, room[0] > 0 ? (int)fmin(width, room[0]) : width,
                      room[1] > 0 ? (int)fmin(height, 0.93 * room[1]) : height);
    glfwShowWindow(window);
    glfwGetCursorPos(window, &cursor[0], &cursor[1]);
}

void fm_window_hide(void)
{
    glfwHideWindow(window);
}

void fm_window_size(int size[2])
{
    glfwGetFramebufferSize(window, &size[0], &size[1]);
}

void fm_window_set_title(const char *title)
{
    glfwSetWindowTitle(window, title);
}

void fm_window_swap(void)
{
    glfwSwapBuffers(window);
}

void fm_window_listen(double seconds)
{
    if (seconds > 0 && event_count == 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
}
