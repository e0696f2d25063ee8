/* Results, notes and progress. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "compat/process.h"

void cli_print(cli *run, const char *format, ...)
{
    if (run->json)
        return;
    cli_clear_progress(run);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
}

void cli_note(cli *run, const char *format, ...)
{
    cli_clear_progress(run);
    va_list arguments;
    va_start(arguments, format);
    fputs("fragmill: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

json_t *cli_json_text(const char *text)
{
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (!ascii)
        return string;
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at > 127)
            *at = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

enum {
    LINE_WIDTH = 76,
    BAR_WIDTH = 24
};

void cli_clear_progress(cli *run)
{
    if (run->progress.on_screen)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    run->progress.on_screen = false;
}

static void draw(cli *run, const char *task, double done, double total, double seconds)
{
    char pace[64] = "", line[LINE_WIDTH + 1], bar[BAR_WIDTH + 1] = "";
    if (strcmp(task, "matmul") == 0 && done > 0) {
        long left = (long)((total - done) / done * seconds + 0.5);
        snprintf(pace, sizeof pace, ", %.1f GFLOP/s, %ld:%02ld left", done / seconds * 1e-9,
                 left / 60, left % 60);
    }
    if (!fm_is_terminal(stderr)) {
        fprintf(stderr, "%s: %.0f%%%s\n", task, 100 * done / total, pace);
        return;
    }
    memset(bar, '#', (size_t)(BAR_WIDTH * done / total));
    snprintf(line, sizeof line, "%.10s [%-*s] %3d%%%.32s", task, BAR_WIDTH, bar,
             (int)(100 * done / total) % 1000, pace);
    fprintf(stderr, "\r%-*s", LINE_WIDTH, line);
    run->progress.on_screen = true;
}

int cli_show_progress(void *user, const char *task, double done, double total)
{
    cli *run = user;
    double now = fm_os_seconds(), interval = fm_is_terminal(stderr) ? 0.25 : 10;
    if (task != run->progress.task || done < run->progress.last_done) {
        run->progress.task = task;
        run->progress.started = run->progress.last_shown = now;
    }
    run->progress.last_done = done;
    if (!run->quiet && now - run->progress.last_shown >= interval) {
        draw(run, task, done, total, now - run->progress.started);
        run->progress.last_shown = now;
    }
    return fm_process_should_stop();
}
