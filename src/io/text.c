#include "io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/process.h"
#include "io/text_heading.h"

/* The first cell of some kind, kept for a verdict that needs the whole file. */
typedef struct sighting {
    size_t line, column; /* line 0: none yet */
    fm_excerpt cell;
} sighting;

typedef struct mark_use {
    sighting first;
    bool surely_decimal; /* in some cell it cannot be grouping thousands */
} mark_use;

typedef struct table {
    fm_text_options options;
    char delimiter;
    fm_heading heading;
    fm_host_array *array;
    size_t room;
    fm_error *error;

    mark_use points, commas;
    sighting inexact_integer;
    size_t row_of_empty_cells; /* between rows of data: how pandas writes a row of NaN */
    bool has_reals, has_integers;
    bool second_column_signed, second_column_zero_padded;
} table;

static void note(sighting *first, const fm_text_row *row, size_t column, const char *text)
{
    if (!first->line)
        *first = (sighting){ row->line, column + 1, fm_excerpt_of(text) };
}

static fm_status complain(const table *t, sighting at, const char *problem)
{
    return FM_FAIL(t->error, FM_E_ARGUMENT, "line %zu, column %zu: '%s' %s", at.line, at.column,
                   at.cell.text, problem);
}

static fm_status complain_of_empty(const table *t, size_t line, size_t column)
{
    return FM_FAIL(t->error, FM_E_ARGUMENT,
                   "line %zu, column %zu is empty; fill in a number, or nan", line, column + 1);
}

static fm_status reject(const table *t, const fm_text_row *row, size_t column, const char *text,
                        fm_cell cell)
{
    sighting at = { row->line, column + 1, fm_excerpt_of(text) };
    if (cell.kind == FM_CELL_NUMBER)
        return complain(t, at, fm_overflow_advice);
    if (cell.kind == FM_CELL_EMPTY)
        complain_of_empty(t, row->line, column);
    else if (cell.kind == FM_CELL_MISSING)
        complain(t, at, "marks a missing value; fill in a number, or nan");
    else if (cell.kind == FM_CELL_GARBLED)
        complain(t, at, "is not a plain number; leave out thousands separators, units and symbols");
    else
        complain(t, at, "is not a number");
    if (t->array->shape[0] == 0 && !t->heading.has_header && t->options.header == FM_GUESS)
        fm_error_append(t->error, ". If this row is a header, use --header yes");
    else if (column == 0 && t->options.row_names == FM_GUESS && cell.kind != FM_CELL_MISSING &&
             row->width > 1)
        fm_error_append(t->error, ". If the first column holds names, use --row-names yes");
    return FM_E_ARGUMENT;
}

static fm_status store(table *t, float value)
{
    fm_host_array *array = t->array;
    if (array->count == FM_MAX_ELEMENTS)
        return FM_FAIL(t->error, FM_E_ARGUMENT, "it has more than %d elements", FM_MAX_ELEMENTS);
    if (array->count == t->room) {
        t->room += t->room / 2 + 1024;
        float *larger = t->room > SIZE_MAX / sizeof value
                            ? NULL
                            : realloc(array->values, t->room * sizeof value);
        if (!larger)
            return FM_FAIL(t->error, FM_E_HOST_MEMORY, "out of memory");
        array->values = larger;
    }
    array->values[array->count++] = value;
    return FM_OK;
}

static fm_status take_cell(table *t, const fm_text_row *row, size_t column, const char *text)
{
    fm_cell cell = fm_parse_cell(text);
    if (column == 0 && t->heading.has_names) {
        if (!t->heading.names_are_words || cell.kind != FM_CELL_NUMBER)
            return FM_OK;
        sighting name = { t->heading.first.line, 1, t->heading.first.first_text };
        return complain(t, name,
                        "is not a number, as others below it are. If that column holds "
                        "names, use --row-names yes");
    }
    if (cell.kind != FM_CELL_NUMBER || cell.overflows)
        return reject(t, row, column, text, cell);

    if (cell.mark) {
        mark_use *use = cell.mark == '.' ? &t->points : &t->commas;
        note(&use->first, row, column, text);
        use->surely_decimal |= !cell.maybe_thousands;
    }
    if (cell.inexact)
        note(&t->inexact_integer, row, column, text);
    t->has_reals |= !cell.integer;
    t->has_integers |= cell.integer;
    t->second_column_signed |= column == 1 && *text == '-';
    t->second_column_zero_padded |= column == 1 && text[0] == '0' && text[1];
    return store(t, cell.value);
}

/* Empty cells beyond every row's end are a spreadsheet's margin. Those under a header are not. */
static fm_status check_width(const table *t, const fm_text_row *row)
{
    const fm_outline *first = &t->heading.first, *above = &t->heading.above;
    if (row->width == 0 || (row->width < first->width && row->count >= first->width) ||
        (row->width < above->width && row->count == above->width && t->delimiter != ' '))
        return complain_of_empty(t, row->line, row->width);
    if (row->width > first->width && first->count >= row->width)
        return complain_of_empty(t, first->line, first->width);
    if (row->width == first->width)
        return FM_OK;
    bool one_or_two = t->delimiter == ',' && row->width + first->width == 3;
    return FM_FAIL(t->error, FM_E_ARGUMENT,
                   "line %zu, column %zu: this row has %zu cell%s, and line %zu has %zu%s",
                   row->line, FM_MIN(row->width, first->width) + 1, row->width,
                   row->width == 1 ? "" : "s", first->line, first->width,
                   one_or_two ? ". If the commas are decimal marks, use --decimal comma" : "");
}

static fm_status take_row(void *user, const fm_text_row *row)
{
    table *t = user;
    bool is_data = t->array->shape[0] > 0;
    if (!is_data)
        FM_TRY(fm_heading_take(&t->heading, t->options, row, &is_data, t->error));
    if (!is_data)
        return FM_OK;
    if (t->array->shape[0] > 0 && !t->row_of_empty_cells)
        t->row_of_empty_cells = row->empty_cells_above;
    FM_TRY(check_width(t, row));
    const char *text = row->cells;
    for (size_t column = 0; column < row->width; column++, text += strlen(text) + 1)
        FM_TRY(take_cell(t, row, column, text));
    t->array->shape[0]++;
    t->array->shape[1] = row->width - t->heading.has_names;
    return FM_OK;
}

static fm_status judge_decimal_marks(const table *t)
{
    const mark_use *points = &t->points, *commas = &t->commas;
    fm_answer comma = t->options.decimal_comma;
    if (commas->first.line && comma == FM_NO)
        return complain(t, commas->first, "has a comma, against --decimal point");
    if (points->first.line && comma == FM_YES)
        return complain(t, points->first, "has a point, against --decimal comma");
    if (comma != FM_GUESS)
        return FM_OK;
    if (commas->first.line && points->first.line)
        return complain(t, commas->first.line > points->first.line ? commas->first : points->first,
                        "has another mark than earlier numbers; use one decimal mark, and no "
                        "thousands separators");

    /* Semicolons go with decimal commas, and all else with points. The other mark needs proof. */
    const mark_use *unusual = t->delimiter == ';' ? points : commas;
    if (unusual->first.line && !unusual->surely_decimal)
        return complain(t, unusual->first,
                        unusual == points
                            ? "is ambiguous. If that is a decimal point, use --decimal "
                              "point; if it groups thousands, save without it"
                            : "is ambiguous. If that is a decimal comma, use --decimal "
                              "comma; if it groups thousands, save without it");

    const fm_outline *above = &t->heading.above, *first = &t->heading.first;
    bool one_heading = above->count == 1 && above->line + 1 == first->line;
    if (t->delimiter == ',' && first->count == 2 && t->array->shape[1] == 2 && !t->has_reals &&
        !t->heading.has_header && !t->second_column_signed &&
        (one_heading || t->second_column_zero_padded))
        return FM_FAIL(t->error, FM_E_ARGUMENT,
                       "line %zu, column 1: these are two columns of integers, or one with decimal "
                       "commas. Say which with --decimal point or --decimal comma",
                       first->line);
    return FM_OK;
}

/* Below a header one cell short, R and pandas put row names. But that row may be a title, and with
 * blanks between the cells it likely is, unless the first column counts the rows. */
static fm_status judge_row_numbers(const table *t)
{
    const fm_heading *heading = &t->heading;
    const fm_outline *above = &heading->above;
    const float *values = t->array->values;
    if (t->options.row_names != FM_GUESS || heading->has_names || heading->skipped == 0 ||
        above->numbers > 0 || above->width + 1 != heading->first.width)
        return FM_OK;
    bool counts = t->array->shape[0] > 1 && (values[0] == 0 || values[0] == 1);
    for (size_t row = 0; row < t->array->shape[0]; row++)
        counts &= values[row * t->array->shape[1]] == values[0] + (float)row;
    if (!counts && (t->delimiter == ' ' || above->width == 1))
        return FM_OK;
    return FM_FAIL(t->error, FM_E_ARGUMENT,
                   "line %zu, column 1: this column has no heading. Say whether it holds row names "
                   "with --row-names yes or no",
                   heading->first.line);
}

/* Readings that are nearly always right, and whose alternative would pass unnoticed. */
static void warn(const table *t)
{
    const fm_outline *first = &t->heading.first;
    bool guessed_no_header = t->options.header == FM_GUESS && !t->heading.has_header;
    t->error->text[0] = '\0';
    if (guessed_no_header && first->counts_up && (first->width > 1 || t->has_reals))
        fm_error_set(t->error,
                     "line %zu counts 0, 1, 2, ... like a header from pandas, and is read as data. "
                     "--header yes skips it; --header no silences this",
                     first->line);
    else if (t->heading.skipped_numbers)
        fm_error_set(t->error, "line %zu holds numbers, and is skipped as a header or title",
                     t->heading.skipped_numbers);
    else if (t->row_of_empty_cells)
        fm_error_set(t->error, "line %zu has only empty cells, and is skipped",
                     t->row_of_empty_cells);
    else if (!t->heading.has_header && first->count > first->width)
        fm_error_set(t->error, "column %zu is empty in every row, and is left out",
                     first->width + 1);
    else if (t->delimiter == '\t' && t->options.decimal_comma == FM_GUESS && t->has_integers &&
             t->points.first.line && !t->points.surely_decimal)
        complain(t, t->points.first,
                 "is read with a decimal point, though the point might group "
                 "thousands. --decimal point silences this");
}

fm_status fm_text_read(FILE *file, fm_text_options options, fm_host_array *array, fm_error *message)
{
    table t = { .options = options, .array = array, .error = message };
    *array = (fm_host_array){ .ndim = 2 };
    FM_TRY(fm_find_delimiter(file, options.decimal_comma == FM_YES, &t.delimiter, message));
    FM_TRY(fm_read_rows(file, t.delimiter, take_row, &t, message));
    if (array->count == 0)
        return fm_heading_explain_empty(&t.heading, message);
    FM_TRY(judge_decimal_marks(&t));
    FM_TRY(judge_row_numbers(&t));
    if (t.inexact_integer.line && !t.has_reals)
        return complain(&t, t.inexact_integer, fm_inexact_advice);

    warn(&t);
    return FM_OK;
}

/* Nine digits identify any float32, and most numbers that people type need only seven. */
static void write_number(FILE *file, float value)
{
    char text[32];
    snprintf(text, sizeof text, "%.7g", (double)value);
    if ((float)strtod(text, NULL) != value)
        snprintf(text, sizeof text, "%.9g", (double)value);
    fputs(isnan(value) ? "nan" : text, file);
}

void fm_text_write(FILE *file, const fm_host_array *array, char delimiter)
{
    size_t width = array->ndim == 2 ? array->shape[1] : 1;
    for (size_t i = 0; i < array->count && !ferror(file) && !fm_process_should_stop(); i++) {
        write_number(file, array->values[i]);
        fputc((i + 1) % width ? delimiter : '\n', file);
    }
}
