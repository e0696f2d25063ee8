#include "io/text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/process.h"
#include "io/text/heading.h"
#include "io/text/marks.h"

typedef struct table {
    fm_text_options options;
    char delimiter;
    fm_heading heading;
    fm_host_array *array;
    size_t room;
    fm_error *error;

    fm_marks marks;
    fm_sighting inexact_integer;
    size_t row_of_empty_cells; /* between rows of data: how pandas writes a row of NaN */
    bool has_reals, has_integers;
    bool second_column_signed, second_column_zero_padded;
} table;

static fm_status refuse_number(const table *t, fm_sighting at, bool is_inexact_integer)
{
    fm_error_set(t->error, "line %zu, column %zu: '%s'", at.line, at.column, at.cell.text);
    return fm_advise_on_number(t->options.working, is_inexact_integer, t->error);
}

static fm_status complain_of_empty(const table *t, size_t line, size_t column)
{
    fm_complain_of_kind((fm_sighting){ line, column + 1 }, FM_CELL_EMPTY, t->error);
    fm_error_append(t->error, ", or nan");
    return FM_E_ARGUMENT;
}

static fm_status reject(const table *t, const fm_text_row *row, size_t column, const char *text,
                        fm_cell cell)
{
    fm_sighting at = { row->line, column + 1, fm_excerpt_of(text) };
    if (cell.kind == FM_CELL_NUMBER)
        return refuse_number(t, at, false);
    fm_complain_of_kind(at, cell.kind, t->error);
    if (cell.kind == FM_CELL_EMPTY || cell.kind == FM_CELL_MISSING)
        fm_error_append(t->error, ", or nan");
    if (t->array->shape[0] == 0 && !t->heading.has_header && t->options.header == FM_GUESS)
        fm_error_append(t->error, ". If this row is a header, use --header yes");
    else if (column == 0 && t->options.row_names == FM_GUESS && cell.kind != FM_CELL_MISSING &&
             row->width > 1)
        fm_error_append(t->error, ". If the first column holds names, use --row-names yes");
    return FM_E_ARGUMENT;
}

static fm_status make_room(table *t)
{
    fm_host_array *array = t->array;
    if (array->count == FM_MAX_ELEMENTS)
        return FM_FAIL(t->error, FM_E_ARGUMENT, "it has more than %d elements", FM_MAX_ELEMENTS);
    if (array->count == t->room) {
        t->room += t->room / 2 + 1024;
        void *larger = t->room > SIZE_MAX / sizeof(double)
                           ? NULL
                           : realloc(array->values, t->room * fm_element_bytes(array));
        if (!larger)
            return FM_OUT_OF_MEMORY(t->error);
        array->values = larger;
    }
    return FM_OK;
}

static fm_status take_cell(table *t, const fm_text_row *row, size_t column, const char *text)
{
    fm_cell cell = fm_parse_cell(text);
    if (column == 0 && t->heading.has_names) {
        if (!t->heading.names_are_words || cell.kind != FM_CELL_NUMBER)
            return FM_OK;
        fm_sighting name = { t->heading.first.line, 1, t->heading.first.first_text };
        return fm_complain(t->error, name,
                           "is not a number, as others below it are. If that column holds "
                           "names, use --row-names yes");
    }
    FM_TRY(make_room(t));
    if (cell.kind != FM_CELL_NUMBER || cell.overflows ||
        !fm_store_element(t->array, t->array->count++, (long double)cell.value))
        return reject(t, row, column, text, cell);

    fm_note_mark(&t->marks, row->line, column, text, cell);
    if (cell.integer && (cell.inexact || !fm_holds_exactly(t->array, cell.value)))
        fm_note_sighting(&t->inexact_integer, row->line, column, text);
    t->has_reals |= !cell.integer;
    t->has_integers |= cell.integer;
    t->second_column_signed |= column == 1 && *text == '-';
    t->second_column_zero_padded |= column == 1 && text[0] == '0' && text[1];
    return FM_OK;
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
    for (size_t column = 0; column < row->width; column++, text = fm_next_cell(text))
        FM_TRY(take_cell(t, row, column, text));
    t->array->shape[0]++;
    t->array->shape[1] = row->width - t->heading.has_names;
    return FM_OK;
}

static fm_status judge_decimal_marks(const table *t)
{
    FM_TRY(fm_judge_marks(&t->marks, t->delimiter, t->options.decimal_comma, t->error));
    const fm_outline *above = &t->heading.above, *first = &t->heading.first;
    bool one_heading = above->count == 1 && above->line + 1 == first->line;
    if (t->options.decimal_comma == FM_GUESS && t->delimiter == ',' && first->count == 2 &&
        t->array->shape[1] == 2 && !t->has_reals && !t->heading.has_header &&
        !t->second_column_signed && (one_heading || t->second_column_zero_padded))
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
    double start = fm_load_element(t->array, 0);
    if (t->options.row_names != FM_GUESS || heading->has_names || heading->skipped == 0 ||
        above->numbers > 0 || above->width + 1 != heading->first.width)
        return FM_OK;
    bool counts = t->array->shape[0] > 1 && (start == 0 || start == 1);
    for (size_t row = 0; row < t->array->shape[0]; row++)
        counts &= fm_load_element(t->array, row * t->array->shape[1]) == start + (double)row;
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
             t->marks.points.first.line && !t->marks.points.surely_decimal)
        fm_complain(t->error, t->marks.points.first,
                    "is read with a decimal point, though the point might group "
                    "thousands. --decimal point silences this");
}

fm_status fm_text_read(FILE *file, fm_text_options options, fm_host_array *array, fm_error *message)
{
    table t = { .options = options, .array = array, .error = message };
    *array = (fm_host_array){ .ndim = 2,
                              .type = options.working.type,
                              .extended = options.working.extended };
    FM_TRY(fm_find_delimiter(file, options.decimal_comma == FM_YES, &t.delimiter, message));
    FM_TRY(fm_read_rows(file, t.delimiter, take_row, &t, message));
    if (array->count == 0)
        return fm_heading_explain_empty(&t.heading, message);
    FM_TRY(judge_decimal_marks(&t));
    FM_TRY(judge_row_numbers(&t));
    if (t.inexact_integer.line && !t.has_reals)
        return refuse_number(&t, t.inexact_integer, true);

    warn(&t);
    return FM_OK;
}

/* Nine digits identify any float32, and most numbers that people type need only seven. */
fm_number_text fm_format_real(float value)
{
    fm_number_text out = { "nan" };
    if (!isnan(value))
        snprintf(out.text, sizeof out.text, "%.7g", (double)value);
    if (!isnan(value) && (float)strtod(out.text, NULL) != value)
        snprintf(out.text, sizeof out.text, "%.9g", (double)value);
    return out;
}

fm_number_text fm_format_double(double value)
{
    fm_number_text out = { "nan" };
    if (!isnan(value))
        snprintf(out.text, sizeof out.text, "%.15g", value);
    if (!isnan(value) && strtod(out.text, NULL) != value)
        snprintf(out.text, sizeof out.text, "%.17g", value);
    return out;
}

void fm_text_write(FILE *file, const fm_host_array *array, char delimiter)
{
    size_t width = array->ndim == 2 ? array->shape[1] : 1;
    for (size_t i = 0; i < array->count && !ferror(file) && !fm_process_should_stop(); i++) {
        if (array->type)
            fprintf(file, "%.0f", fm_load_element(array, i));
        else if (array->extended)
            fputs(fm_format_double(fm_load_element(array, i)).text, file);
        else
            fputs(fm_format_real((float)fm_load_element(array, i)).text, file);
        fputc((i + 1) % width ? delimiter : '\n', file);
    }
}
