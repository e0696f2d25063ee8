#include "io/nbody/bodies.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/shared_file.h"
#include "io/text/marks.h"
#include "io/text/rows.h"

static const char *const headings[FM_BODY_NUMBERS] = { "m", "x", "y", "z", "vx", "vy", "vz" };
static const char wanted[] = "a header must name the columns m, x, y, z, vx, vy and vz";

static double *number_of(fm_body *body, int role)
{
    return role == 0  ? &body->mass
           : role < 4 ? &body->position[role - 1]
                      : &body->velocity[role - 4];
}

static fm_status keep_text(fm_body_table *table, const char *text, fm_error *error)
{
    size_t bytes = strlen(text) + 1;
    if (table->text_length + bytes > table->text_room) {
        size_t room = 2 * (table->text_length + bytes);
        char *larger = room > SIZE_MAX / 4 ? NULL : realloc(table->texts, room);
        if (!larger)
            return FM_OUT_OF_MEMORY(error);
        table->texts = larger;
        table->text_room = room;
    }
    memcpy(table->texts + table->text_length, text, bytes);
    table->text_length += bytes;
    return FM_OK;
}

static fm_status make_room(fm_body_table *table, size_t room, fm_error *error)
{
    fm_body *bodies = realloc(table->bodies, room * sizeof *bodies);
    table->bodies = bodies ? bodies : table->bodies;
    size_t *lines = bodies ? realloc(table->lines, room * sizeof *lines) : NULL;
    if (!lines)
        return FM_OUT_OF_MEMORY(error);
    table->lines = lines;
    table->room = room;
    return FM_OK;
}

fm_status fm_bodies_new(size_t count, fm_body_table *table, fm_error *error)
{
    *table = (fm_body_table){ .count = count, .column_count = FM_BODY_NUMBERS, .name_column = -1 };
    for (int role = 0; role < FM_BODY_NUMBERS; role++) {
        table->roles[role] = role;
        FM_TRY(keep_text(table, headings[role], error));
    }
    table->bodies = calloc(count, sizeof *table->bodies);
    return table->bodies ? FM_OK : FM_OUT_OF_MEMORY(error);
}

void fm_bodies_free(fm_body_table *table)
{
    free(table->bodies);
    free(table->lines);
    free(table->texts);
}

typedef struct reader {
    fm_body_table *table;
    fm_error *error;
    fm_marks marks;
    size_t header_line;
    size_t row_names; /* 1 if rows start with a cell that has no heading, as R writes them */
} reader;

static int role_of(const char *heading)
{
    int role = FM_BODY_NUMBERS - 1;
    while (role >= 0 && strcasecmp(heading, headings[role]) != 0)
        role--;
    return role;
}

/* A row that is neither a header nor mostly numbers is a title. */
static fm_status look_for_header(reader *r, const fm_text_row *row)
{
    fm_body_table *table = r->table;
    size_t uses[FM_BODY_NUMBERS] = { 0 }, known = 0, numbers = 0;
    const char *cell = row->cells;
    for (size_t i = 0; i < row->width; i++, cell = fm_next_cell(cell)) {
        int role = role_of(cell);
        known += role >= 0 && uses[role]++ == 0;
        numbers += fm_parse_cell(cell).kind == FM_CELL_NUMBER;
    }
    if (numbers >= 5)
        return FM_FAIL(r->error, FM_E_ARGUMENT, "line %zu holds numbers, and above it %s",
                       row->line, wanted);
    if (known < 3)
        return FM_OK;
    for (int role = 0; role < FM_BODY_NUMBERS; role++)
        if (uses[role] != 1)
            return FM_FAIL(r->error, FM_E_ARGUMENT, "line %zu has %s column '%s'; %s", row->line,
                           uses[role] ? "more than one" : "no", headings[role], wanted);
    if (row->width > FM_MOST_BODY_COLUMNS)
        return FM_FAIL(r->error, FM_E_ARGUMENT, "line %zu has over %d columns", row->line,
                       FM_MOST_BODY_COLUMNS);
    r->header_line = row->line;
    for (cell = row->cells; table->column_count < row->width; cell = fm_next_cell(cell)) {
        if (strcasecmp(cell, "name") == 0)
            table->name_column = (int)table->column_count;
        table->roles[table->column_count++] = role_of(cell);
        FM_TRY(keep_text(table, cell, r->error));
    }
    return FM_OK;
}

static fm_status take_number(reader *r, size_t line, size_t column, const char *text, int role)
{
    fm_cell cell = fm_parse_cell(text);
    if (cell.kind != FM_CELL_NUMBER || !isfinite(cell.value) || (role == 0 && cell.value < 0)) {
        fm_sighting at = { line, column + 1, fm_excerpt_of(text) };
        return cell.kind != FM_CELL_NUMBER
                   ? fm_complain_of_kind(at, cell.kind, r->error)
                   : fm_complain(r->error, at,
                                 isfinite(cell.value) ? "is a negative mass" : "is not finite");
    }
    fm_note_mark(&r->marks, line, column, text, cell);
    *number_of(&r->table->bodies[r->table->count], role) = cell.value;
    return FM_OK;
}

static fm_status take_row(void *user, const fm_text_row *row)
{
    reader *r = user;
    fm_body_table *table = r->table;
    if (!r->header_line)
        return look_for_header(r, row);
    if (table->count == 0)
        r->row_names = row->width == table->column_count + 1 && row->first_is_quoted &&
                       strcmp(row->cells, "1") == 0;
    size_t expected = table->column_count + r->row_names;
    if (row->width > expected || row->count < expected)
        return FM_FAIL(r->error, FM_E_ARGUMENT,
                       "line %zu has %zu cell%s, and the header on line %zu has %zu", row->line,
                       row->width, row->width == 1 ? "" : "s", r->header_line, table->column_count);
    if (table->count == FM_MOST_BODIES)
        return FM_FAIL(r->error, FM_E_ARGUMENT, "it has more than %d bodies", FM_MOST_BODIES);
    if (table->count == table->room)
        FM_TRY(make_room(table, table->room + table->room / 2 + 64, r->error));

    const char *cell = r->row_names ? fm_next_cell(row->cells) : row->cells;
    for (size_t i = 0; i < table->column_count; i++, cell = fm_next_cell(cell))
        FM_TRY(table->roles[i] < 0
                   ? keep_text(table, cell, r->error)
                   : take_number(r, row->line, i + r->row_names, cell, table->roles[i]));
    table->lines[table->count++] = row->line;
    return FM_OK;
}

fm_status fm_bodies_read(FILE *file, fm_answer decimal_comma, fm_body_table *table, fm_error *error)
{
    char delimiter;
    reader r = { table, error };
    *table = (fm_body_table){ .name_column = -1 };
    FM_TRY(fm_find_delimiter(file, decimal_comma == FM_YES, &delimiter, error));
    FM_TRY(fm_read_rows(file, delimiter, take_row, &r, error));
    if (table->count == 0)
        return FM_FAIL(error, FM_E_ARGUMENT, "it has no bodies%s%s", r.header_line ? "" : "; ",
                       r.header_line ? "" : wanted);
    return fm_judge_marks(&r.marks, delimiter, decimal_comma, error);
}

void fm_name_body(const fm_body_table *table, size_t index, fm_error *message)
{
    if (!table->lines) {
        fm_error_append(message, "body %zu", index + 1);
        return;
    }
    size_t before = table->column_count + index * (table->column_count - FM_BODY_NUMBERS);
    for (int i = 0; i < table->name_column; i++)
        before += table->roles[i] < 0;
    const char *name = table->name_column < 0 ? "" : table->texts;
    for (; table->name_column >= 0 && before > 0; before--)
        name = fm_next_cell(name);
    if (*name)
        fm_error_append(message, "'%s' on line %zu", fm_excerpt_of(name).text, table->lines[index]);
    else
        fm_error_append(message, "the body on line %zu", table->lines[index]);
}

/* An apostrophe keeps a spreadsheet from taking the text for a formula. */
static void write_text(FILE *file, const char *text)
{
    bool is_formula = *text && strchr("=+-@", *text) && fm_parse_cell(text).kind != FM_CELL_NUMBER;
    bool is_plain = !is_formula && !text[strcspn(text, ",;\"# \t\r\n")];
    fputs(is_formula ? "\"'" : is_plain ? "" : "\"", file);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
    fputs(is_plain ? "" : "\"", file);
}

fm_status fm_bodies_save(const char *path, const fm_body_table *table, const fm_body *bodies,
                         fm_error *error)
{
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path, error));
    const char *text = table->texts;
    for (size_t row = 0; row <= table->count; row++) {
        fm_body body = bodies[row ? row - 1 : 0];
        for (size_t i = 0; i < table->column_count; i++) {
            if (row == 0 || table->roles[i] < 0) {
                write_text(file.stream, text);
                text = fm_next_cell(text);
            } else {
                fputs(fm_format_double(*number_of(&body, table->roles[i])).text, file.stream);
            }
            fputc(i + 1 < table->column_count ? ',' : '\n', file.stream);
        }
    }
    return fm_finish_writing(&file, path, error);
}
