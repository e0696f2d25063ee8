/* --live: the window's controls, and the pace of the steps between its frames. */
#ifndef FM_APP_LIVE_H
#define FM_APP_LIVE_H

#include "app/cli.h"
#include "live/unstable.h"

#define LIVE_HELP                                                                     \
    "  --live               watch in a window; with no --steps, until you close it\n" \
    "  --paused             start that window paused\n"

typedef struct live_window {
    cli *run;
    fm_subject *subject;
    fm_screen *screen;
    int size[2];
    fm_rect frame;

    int field;
    int64_t steps_asked; /* one at a time, while paused */
    double brush;        /* its radius in pixels */
    double mouse[2];
    bool is_painting; /* the button went down within the picture */
    fm_stroke strokes[64];
    size_t stroke_count;
    char refusal[96]; /* of the last strokes */

    bool needs_labels;
    int64_t shown_step, next_shown_step;
    double frame_started, frame_finished, labelled;
} live_window;

/* Shows the window of a run whose device was opened with run->live set. It takes over the subject.
 */
fm_status live_start(live_window *window, cli *run, fm_subject *subject);

/* Call it between steps. It draws any frame that is due and obeys the keys, and then gives the
 * steps to make: 0 while paused.  */
fm_status live_next(live_window *window, int64_t step, int64_t *steps);

/* Hides the window, if it was shown. */
void live_finish(live_window *window);

/* For a progress callback: it keeps the window answering during a long step. */
bool live_should_stop(void);

#endif
