/* Bodies in a table with a header: m, x, y, z, vx, vy and vz in any order, and other columns of
 * text. */
#ifndef FM_APP_NBODY_BODIES_H
#define FM_APP_NBODY_BODIES_H

#include "app/files/text/cell.h"
#include "app/files/text/text.h"
#include "base/buffer.h"
#include "jobs/nbody/unstable.h"

enum {
    FM_BODY_NUMBERS = 7,
    FM_MOST_BODY_COLUMNS = 256
};

typedef struct fm_body_table {
    size_t count, room, line_room;
    fm_body *bodies;
    size_t *lines; /* in the file, if there was one */

    size_t column_count;
    int roles[FM_MOST_BODY_COLUMNS]; /* which of a body's numbers, or -1 for text */
    int name_column;                 /* or -1 */
    fm_bytes texts;                  /* one string after another: the header, then all text cells */

} fm_body_table;

/* The caller frees the table, also after a failure. */
fm_status fm_bodies_read(FILE *file, fm_text_options options, fm_body_table *table);
fm_status fm_bodies_new(size_t count, fm_body_table *table);
void fm_bodies_free(fm_body_table *table);

/* The table as CSV, with `bodies` in place of its own. */
fm_status fm_bodies_save(const char *path, const fm_body_table *table, const fm_body *bodies);

/* The name of the next body, or "" if there is none. *cursor starts as NULL. */
const char *fm_next_body_name(const fm_body_table *table, const char **cursor);

/* A row for each body: the time, its name or else its number, its position and its velocity. */
void fm_bodies_write_rows(FILE *file, const fm_body_table *table, const fm_body *bodies,
                          double time);

/* Appends to the error how to speak of a body: 'Earth' on line 3. */
void fm_name_body(const fm_body_table *table, size_t index);

#endif
