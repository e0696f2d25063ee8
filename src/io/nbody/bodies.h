/* Bodies in a table with a header: m, x, y, z, vx, vy and vz in any order, and other columns of
 * text. */
#ifndef FM_IO_NBODY_BODIES_H
#define FM_IO_NBODY_BODIES_H

#include <jansson.h>

#include "io/text/cell.h"
#include "io/text/text.h"
#include "sim/nbody/units.h"

enum {
    FM_BODY_NUMBERS = 7,
    FM_MOST_BODY_COLUMNS = 256
};

typedef struct fm_body_table {
    size_t count, room;
    fm_body *bodies;
    size_t *lines; /* in the file, if there was one */

    size_t column_count;
    int roles[FM_MOST_BODY_COLUMNS]; /* which of a body's numbers, or -1 for text */
    int name_column;                 /* or -1 */
    char *texts;                     /* one string after another: the header, then all text cells */
    size_t text_length, text_room;
} fm_body_table;

/* The caller frees the table, also after a failure. */
fm_status fm_bodies_read(FILE *file, fm_answer decimal_comma, fm_body_table *table,
                         fm_error *error);
fm_status fm_bodies_new(size_t count, fm_body_table *table, fm_error *error);
void fm_bodies_free(fm_body_table *table);

/* The table as CSV, with `bodies` in place of its own. */
fm_status fm_bodies_save(const char *path, const fm_body_table *table, const fm_body *bodies,
                         fm_error *error);

/* Appends how to speak of a body: 'Earth' (line 3). */
void fm_name_body(const fm_body_table *table, size_t index, fm_error *message);

/* physics.c: what a resumed run must share with the first. `model` is NULL for a file. */
json_t *fm_nbody_physics(const fm_nbody_desc *desc, const char *model);

#endif
