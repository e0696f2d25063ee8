/* The program's one window, from GLFW. Its context is a device's, so it can show any texture. */
#ifndef FM_COMPAT_WINDOW_H
#define FM_COMPAT_WINDOW_H

#include "compat/context.h"

typedef enum fm_event_kind {
    FM_EVENT_KEY,
    FM_EVENT_PRESS, /* of a mouse button */
    FM_EVENT_DRAG,
    FM_EVENT_WHEEL,
    FM_EVENT_DAMAGE /* the window needs drawing again */
} fm_event_kind;

/* Other keys are the characters that they type, in lower case. */
enum {
    FM_KEY_RIGHT = -3,
    FM_KEY_UP,
    FM_KEY_DOWN
};

typedef struct fm_event {
    fm_event_kind kind;
    int key;
    bool is_second_button;
    double at[2]; /* in pixels from the bottom left corner; or how far the wheel turned */
} fm_event;

/* Returns NULL, or why there can be no window. Opening the adapter makes one, hidden. */
const char *fm_window_find(fm_adapter *adapter);

/* Smaller than asked if the screen is. Closing it, Esc or Q asks the process to stop, as Ctrl-C
 * does. */
void fm_window_show(int width, int height);
void fm_window_hide(void);
void fm_window_size(int size[2]);
void fm_window_set_title(const char *title);

/* With its context current. */
void fm_window_swap(void);

/* Waits up to so long for events, and queues them. */
void fm_window_listen(double seconds);
bool fm_window_next_event(fm_event *event);

#endif
