/* Selig's form runs from the tail round the nose and back. Lednicer's gives the number of points on
 * each surface, and then each from the nose to the tail. */
#include "jobs/lbm/body/aerofoil.h"

#include <math.h>
#include <string.h>

#include "jobs/lbm/body/words.h"

/* The numbers that a line starts with, as far as any remark. -1 if something else follows them. */
static int read_line(fm_words *words, double numbers[3])
{
    int count = 0;
    double number;
    size_t line = words->line;
    for (; fm_words_remain(words) && words->line == line; fm_words_next(words), count++) {
        if (!fm_word_as_number(words, &number) || !(fabs(number) < 1e15))
            return strchr("#!%", *words->word) ? count : -1;
        if (count < 3)
            numbers[count] = number;
    }
    return count;
}

static bool starts_as_a_number(const fm_words *words)
{
    return strchr("+-.0123456789", *words->word) || fm_word_is(words, "nan");
}

typedef struct reading {
    fm_polygon *section;
    size_t first_line, last_line;
    double z[FM_MOST_POLYGON_POINTS];
} reading;

/* A title may come before the points, and notes after them. A third column is z. */
static fm_status read_points(const fm_bytes *file, reading *r)
{
    fm_polygon *section = r->section;
    fm_words note = { 0 };
    for (fm_words words = fm_words_start(file, ",;"); fm_words_remain(&words);) {
        fm_words start = words;
        double point[3] = { 0 };
        int count = read_line(&words, point);
        bool is_point = count == 2 || count == 3;
        if (is_point && note.word)
            return fm_words_refuse(&note, "a coordinate");
        if (is_point && section->count == FM_MOST_POLYGON_POINTS)
            return FM_FAIL(FM_E_ARGUMENT, "line %zu: it has more than %d points", start.line,
                           FM_MOST_POLYGON_POINTS);
        if (is_point) {
            r->first_line = section->count ? r->first_line : start.line;
            r->last_line = start.line;
            r->z[section->count] = point[2];
            memcpy(section->points[section->count++], point, sizeof *section->points);
        } else if ((section->count || (count == 4 && start.line > 2)) &&
                   starts_as_a_number(&start)) {
            return FM_FAIL(
                FM_E_ARGUMENT,
                "line %zu: a point is two finite numbers, with a point for the decimal mark",
                start.line);
        } else if (section->count && count != 0 && !note.word) {
            note = start;
        }
        if (words.line == start.line)
            fm_words_next_line(&words);
    }
    return section->count >= 5
               ? FM_OK
               : FM_FAIL(FM_E_ARGUMENT,
                         "line %zu: an aerofoil needs 5 points or more, each a line with x and y",
                         FM_MAX(1, r->last_line));
}

/* A section from a CAD program may lie in the plane of x and z. */
static void stand_up(reading *r)
{
    fm_polygon *section = r->section;
    for (size_t i = 1; i < section->count; i++)
        if (section->points[i][1] != section->points[0][1])
            return;
    for (size_t i = 0; i < section->count; i++)
        section->points[i][1] = r->z[i];
}

static void find_ends(const fm_polygon *section, size_t first, size_t *nose, size_t *tail)
{
    *nose = *tail = first;
    for (size_t i = first; i < section->count; i++) {
        *nose = section->points[i][0] < section->points[*nose][0] ? i : *nose;
        *tail = section->points[i][0] > section->points[*tail][0] ? i : *tail;
    }
}

/* Even in per cent, no point has two such whole numbers and then the nose after it. */
static fm_status drop_counts(reading *r)
{
    fm_polygon *section = r->section;
    const double *counts = section->points[0];
    size_t nose, tail;
    find_ends(section, 1, &nose, &tail);
    if (fmin(counts[0], counts[1]) < 2 || fmod(counts[0], 1) != 0 || fmod(counts[1], 1) != 0 ||
        section->points[1][0] > (section->points[nose][0] + section->points[tail][0]) / 2)
        return FM_OK;
    if (counts[0] + counts[1] != (double)section->count - 1)
        return FM_FAIL(FM_E_ARGUMENT, "line %zu: it counts %.0f and %.0f points, and %zu follow",
                       r->first_line, counts[0], counts[1], section->count - 1);
    memmove(section->points, section->points + 1, --section->count * sizeof *section->points);
    memmove(r->z, r->z + 1, section->count * sizeof *r->z);
    return FM_OK;
}

/* If there is a jump from the tail back to the nose, the surface before it is turned round. */
static void join_surfaces(fm_polygon *section, double nose, double chord)
{
    double(*points)[2] = section->points;
    for (size_t jump = 1; jump < section->count && points[0][0] < nose + chord / 2; jump++) {
        if (points[jump - 1][0] - points[jump][0] < 0.9 * chord || jump + 1 == section->count)
            continue;
        for (size_t i = 0; i < jump / 2 * 2; i++) {
            double held = points[i / 2][i % 2];
            points[i / 2][i % 2] = points[jump - 1 - i / 2][i % 2];
            points[jump - 1 - i / 2][i % 2] = held;
        }
    }
}

fm_status fm_aerofoil_parse(const fm_bytes *file, fm_polygon *section)
{
    reading r = { section };
    size_t nose, tail;
    section->count = 0;
    if (memchr(file->text, 0, file->length))
        return FM_FAIL(FM_E_ARGUMENT, "line 1: it is not plain text; save it as UTF-8");
    FM_TRY(read_points(file, &r));
    FM_TRY(drop_counts(&r));
    stand_up(&r);
    find_ends(section, 0, &nose, &tail);
    const double origin[] = { section->points[nose][0], section->points[nose][1] };
    double chord = section->points[tail][0] - origin[0];
    if (!(chord > 1e-12))
        return FM_FAIL(FM_E_ARGUMENT, "line %zu: all of its points have this x", r.first_line);
    join_surfaces(section, origin[0], chord);
    if (fabs(section->points[0][0] - section->points[section->count - 1][0]) > 0.1 * chord)
        return FM_FAIL(
            FM_E_ARGUMENT,
            "line %zu: it is cut short: its outline does not come back to where it began",
            r.last_line);
    for (size_t i = 0; i < 2 * section->count; i++)
        section->points[i / 2][i % 2] = (section->points[i / 2][i % 2] - origin[i % 2]) / chord;
    return FM_OK;
}

/* The formulas are those of NACA Report 460, with the last coefficient set to close the tail. */
void fm_naca_section(int code, fm_polygon *section)
{
    enum {
        POINTS = 160
    };
    int camber_digit = code / 1000, place_digit = code / 100 % 10;
    double camber = camber_digit / 100.0, place = place_digit / 10.0,
           thickness = code % 100 / 100.0;
    section->count = POINTS;
    for (int i = 0; i < POINTS; i++) {
        double x = (1 - cos(2 * M_PI * i / POINTS)) / 2;
        double half = (i < POINTS / 2 ? 5 : -5) * thickness *
                      (0.2969 * sqrt(x) + x * (-0.126 + x * (-0.3516 + x * (0.2843 - x * 0.1036))));
        double span = x < place ? place : 1 - place, bend = camber / (span * span);
        double slope = atan(2 * bend * (place - x));
        section->points[i][0] = x - half * sin(slope);
        section->points[i][1] = camber - bend * (x - place) * (x - place) + half * cos(slope);
    }
}
