#include "app/live.h"

#include <inttypes.h>
#include <math.h>

#include "compat/window.h"

static const double shortest_frame = 1.0 / 60, between_labels = 0.25;

fm_status live_start(live_window *window, cli *run, fm_subject *subject)
{
    int size[2];
    *window = (live_window){ run, subject, .brush = 8, .needs_labels = true };
    FM_TRY(fm_screen_new(subject, &window->screen));
    fm_screen_natural_size(subject->shape, size);
    fm_window_show(size[0], size[1]);
    return FM_OK;
}

void live_finish(live_window *window)
{
    if (window->screen)
        fm_window_hide();
    fm_screen_free(&window->screen);
}

static void choose_field(live_window *window, int field)
{
    window->field = field % window->subject->field_count;

    if (!window->subject->can_zoom)
        window->subject->zoom = 1;
}

static void obey_key(live_window *window, int key)
{
    fm_subject *subject = window->subject;
    if (key == ' ')
        window->run->paused ^= true;
    if (key == FM_KEY_RIGHT || key == '.' || key == 'n') {
        window->steps_asked += window->run->paused;
        window->run->paused = true;
    }
    if (key == '\t' || key == 'f')
        choose_field(window, window->field + 1);
    if (key >= '1' && key <= '9' && key - '1' < subject->field_count)
        choose_field(window, key - '1');
    if (key == '+' || key == '=' || key == '-')
        subject->pace = key == '-' ? (subject->pace + 1) / 2 : FM_MIN(2 * subject->pace, 1 << 24);
    if (key == FM_KEY_UP || key == FM_KEY_DOWN)
        subject->zoom = fmin(1e9, fmax(1e-9, subject->zoom * (key == FM_KEY_UP ? 2 : 0.5)));
}

static void follow_mouse(live_window *window, const fm_event *event)
{
    fm_rect frame = window->frame;
    fm_subject *subject = window->subject;
    if (!(subject->paint || fm_has_camera(subject, window->field)) || frame.width == 0)
        return;
    double x = (event->at[0] - frame.x) / frame.width, y = (event->at[1] - frame.y) / frame.height;
    bool goes_on = event->kind == FM_EVENT_DRAG;
    if (!goes_on)
        window->is_painting = fmin(x, y) >= 0 && fmax(x, y) <= 1;
    if (!window->is_painting)
        return;
    if (fm_has_camera(subject, window->field) && goes_on) {
        subject->orbit[0] -= 180 * (x - window->mouse[0]);
        subject->orbit[1] = fmin(90, fmax(-90, subject->orbit[1] - 120 * (y - window->mouse[1])));
    }
    if (subject->paint)
        window->strokes[window->stroke_count++] =
            (fm_stroke){ { goes_on ? window->mouse[0] : x, goes_on ? window->mouse[1] : y },
                         { x, y },
                         window->brush / frame.width,
                         event->is_second_button };
    window->mouse[0] = x;
    window->mouse[1] = y;
}

/* Later events must wait for a step that is asked for, or for strokes to be painted. */
static bool can_take_events(const live_window *window)
{
    return !window->steps_asked && window->stroke_count < FM_COUNT(window->strokes);
}

static void obey_events(live_window *window)
{
    fm_event event;
    while (can_take_events(window) && fm_window_next_event(&event)) {
        if (event.kind == FM_EVENT_KEY)
            obey_key(window, event.key);
        else if (event.kind == FM_EVENT_WHEEL && fm_has_camera(window->subject, window->field))
            window->subject->zoom =
                fmin(100, fmax(0.1, window->subject->zoom * pow(1.15, event.at[1])));
        else if (event.kind == FM_EVENT_WHEEL)
            window->brush = fmin(200, fmax(1, window->brush * pow(1.25, event.at[1])));
        else if (event.kind != FM_EVENT_DAMAGE)
            follow_mouse(window, &event);
        window->needs_labels = true;
    }
}

static void obey_until(live_window *window, double deadline)
{
    do {
        fm_window_listen(deadline - fm_os_seconds());
        obey_events(window);
    } while (can_take_events(window) && fm_os_seconds() < deadline);
}

bool live_should_stop(void)
{
    fm_window_listen(0);
    return fm_process_should_stop();
}

static fm_status paint(live_window *window)
{
    fm_status status = fm_screen_paint(window->screen, window->strokes, window->stroke_count);
    window->stroke_count = 0;
    window->refusal[0] = '\0';
    if (status != FM_E_ARGUMENT)
        return status;
    snprintf(window->refusal, sizeof window->refusal, "Not painted: %.80s", fm_error()->text);
    return FM_OK;
}

static fm_status draw_with_labels(live_window *window, int64_t step)
{
    const fm_subject *subject = window->subject;
    char caption[64], keys[128], mouse[96] = "", title[320];
    snprintf(caption, sizeof caption, "step %" PRId64 "%s", step,
             window->run->paused ? ", paused" : "");
    snprintf(keys, sizeof keys,
             "Space: pause   N: step   F: field   + -: pace %" PRId64 "   Up, Down: %s",
             subject->pace,
             subject->can_zoom || fm_has_camera(subject, window->field) ? "zoom" : "scale");
    snprintf(mouse, sizeof mouse, "Esc: save and quit%s",
             fm_has_camera(subject, window->field) ? "   Drag: orbit   Wheel: zoom" : "");
    if (subject->paint)
        snprintf(mouse, sizeof mouse,
                 "Esc: save and quit   Left: paint   Right: erase   Wheel: brush %.0f",
                 2 * window->brush);
    fm_labels labels = { caption, { keys, window->refusal[0] ? window->refusal : mouse } };
    FM_TRY(fm_screen_draw(window->screen, window->field, &labels));
    window->labelled = fm_os_seconds();
    snprintf(title, sizeof title, "fragmill %s: %s, %s%s%s", window->run->command->name,
             labels.title, caption, window->refusal[0] ? ". " : "", window->refusal);
    fm_window_set_title(title);
    return FM_OK;
}

static fm_status draw(live_window *window, int64_t step)
{
    int size[2];
    if (window->stroke_count)
        FM_TRY(paint(window));
    fm_window_size(size);
    /* A driver may learn of a new size only when buffers are swapped. */
    if (size[0] != window->size[0] || size[1] != window->size[1])
        fm_window_swap();
    window->size[0] = size[0];
    window->size[1] = size[1];
    window->frame = fm_screen_lay_out(window->screen, size);
    bool is_due = window->needs_labels || window->run->paused ||
                  fm_os_seconds() - window->labelled >= between_labels;
    FM_TRY(is_due ? draw_with_labels(window, step)
                  : fm_screen_draw(window->screen, window->field, NULL));
    window->needs_labels = false;
    fm_window_swap();
    return FM_OK;
}

/* Swapping buffers needs the context, which fm_begin keeps current. */
static fm_status draw_whole(live_window *window, int64_t step)
{
    window->frame_started = fm_os_seconds();
    FM_TRY(fm_begin(window->run->device));
    fm_status status = draw(window, step);
    fm_message cause = *fm_error();
    fm_status ended = fm_end(window->run->device);
    window->shown_step = step;
    window->frame_finished = fm_os_seconds();
    return status == FM_OK ? ended : FM_FAIL(status, "%s", cause.text);
}

/* The pace, unless so many steps would keep the keys waiting. Slow frames get as long again. */
static int64_t steps_in_a_frame(const live_window *window, int64_t made, double seconds)
{
    double allowed = fmax(0.04, window->frame_finished - window->frame_started);
    double fitting = made > 0 ? allowed * (double)made / fmax(seconds, 1e-9) : 1;
    return (int64_t)fmax(1, fmin((double)window->subject->pace, fitting));
}

fm_status live_next(live_window *window, int64_t step, int64_t *steps)
{
    *steps = FM_MAX(0, window->next_shown_step - step);
    if (*steps > 0)
        return FM_OK;

    int64_t made = window->frame_finished > 0 ? step - window->shown_step : 0;
    double seconds = fm_os_seconds() - window->frame_finished;
    bool is_idle = window->run->paused && !made;
    obey_until(window, (is_idle ? fm_os_seconds() : window->frame_started) + shortest_frame);
    if (made || window->needs_labels || !window->run->paused)
        FM_TRY(draw_whole(window, step));

    *steps = fm_process_should_stop() ? 0
             : window->run->paused    ? window->steps_asked
                                      : steps_in_a_frame(window, made, seconds);
    window->steps_asked = 0;
    window->next_shown_step = step + *steps;
    return FM_OK;
}
