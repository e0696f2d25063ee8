/* For a build without GLFW. Only the first function is ever reached. */
#include "compat/window.h"

const char *fm_window_find(fm_adapter *adapter)
{
    (void)adapter;
    return "this fragmill was built without GLFW. Install that (Debian: libglfw3-dev), and build "
           "again";
}

void fm_window_show(int width, int height)
{
    (void)width, (void)height;
}

void fm_window_hide(void)
{
}

void fm_window_size(int size[2])
{
    size[0] = size[1] = 0;
}

void fm_window_set_title(const char *title)
{
    (void)title;
}

void fm_window_swap(void)
{
}

void fm_window_listen(double seconds)
{
    (void)seconds;
}

bool fm_window_next_event(fm_event *event)
{
    (void)event;
    return false;
}
