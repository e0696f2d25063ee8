#include "io/text/rows.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/stop.h"
#include "io/text/cell.h"

typedef struct buffer {
    char *bytes; /* always terminated */
    size_t length, room;
} buffer;

static bool append(buffer *text, const char *bytes, size_t count)
{
    if (text->length + count >= text->room) {
        size_t room = 2 * (text->length + count) + 1;
        char *larger = realloc(text->bytes, room);
        if (!larger)
            return false;
        *text = (buffer){ larger, text->length, room };
    }
    memcpy(text->bytes + text->length, bytes, count);
    text->length += count;
    text->bytes[text->length] = '\0';
    return true;
}

typedef struct line_reader {
    FILE *file;
    char chunk[1 << 16];
    size_t used, filled;
    bool after_return;
    buffer line;
    size_t number;
} line_reader;

static bool refill(line_reader *reader)
{
    if (reader->used == reader->filled) {
        reader->filled = fread(reader->chunk, 1, sizeof reader->chunk - 1, reader->file);
        reader->chunk[reader->filled] = '\0';
        reader->used = 0;
    }
    return reader->filled > 0;
}

/* A line ends in LF, CRLF or CR. *line is NULL after the last. */
static fm_status next_line(line_reader *reader, char **line, fm_error *error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    *line = NULL;
    reader->line.length = 0;
    reader->number++;
    FM_TRY(fm_check_stop(error));
    if (refill(reader) && reader->after_return && reader->chunk[reader->used] == '\n')
        reader->used++;

    for (bool ended = false; !ended && refill(reader);) {
        const char *start = reader->chunk + reader->used;
        size_t length = strcspn(start, "\r\n");
        ended = reader->used + length < reader->filled;
        if (ended && start[length] == '\0')
            return FM_FAIL(error, FM_E_ARGUMENT,
                           "line %zu holds a zero byte, so the file is binary or UTF-16; save it "
                           "as CSV in UTF-8",
                           reader->number);
        if (reader->line.length + length > FM_LONGEST_LINE)
            return FM_FAIL(error, FM_E_ARGUMENT, "line %zu is past the limit of %d MiB",
                           reader->number, FM_LONGEST_LINE >> 20);
        if (!append(&reader->line, start, length))
            return FM_OUT_OF_MEMORY(error);
        reader->after_return = start[length] == '\r';
        reader->used += length + ended;
        *line = reader->line.bytes;
    }
    if (ferror(reader->file))
        return FM_FAIL(error, FM_E_ARGUMENT, "%s", strerror(errno));
    if (*line && strncmp(*line, byte_order_mark, strlen(byte_order_mark)) == 0)
        *line += strlen(byte_order_mark);
    return FM_OK;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static void cut_comment(char *line)
{
    bool quoted = false;
    for (char *at = strpbrk(line, "\"#"); at; at = strpbrk(at + 1, "\"#")) {
        if (*at == '"') {
            quoted = !quoted;
        } else if (!quoted && (at == line || is_blank(at[-1])) && !fm_is_spreadsheet_error(at)) {
            *at = '\0';
            return;
        }
    }
}

/* What a line holds outside its quotes. A gap is blanks with a cell's text on both sides. */
typedef struct survey {
    bool commas, semicolons, tab_gaps, space_gaps, words;
} survey;

static survey survey_line(const char *line)
{
    survey found = { 0 };
    bool quoted = false, spaces = false, tabs = false;
    char last = ',';
    for (const char *at = line; *at; at++) {
        bool inside = quoted;
        quoted ^= *at == '"';
        if (inside)
            continue;
        if (is_blank(*at)) {
            *(*at == ' ' ? &spaces : &tabs) = true;
            continue;
        }
        bool gap = last != ',' && *at != ',';
        found.tab_gaps |= gap && tabs;
        found.space_gaps |= gap && spaces && !tabs;
        found.commas |= *at == ',';
        found.semicolons |= *at == ';';
        found.words |= isalpha((unsigned char)*at) && !strchr("eEinfaINFA", *at);
        spaces = tabs = false;
        last = *at;
    }
    return found;
}

static char likely_delimiter(survey line, bool decimal_comma)
{
    bool commas = line.commas && !decimal_comma;
    if (line.semicolons)
        return ';';
    if (line.tab_gaps)
        return line.space_gaps && !line.words ? ' ' : '\t';
    if (line.space_gaps)
        return commas && line.words ? ',' : ' ';
    return commas ? ',' : '\0';
}

/* The lines vote, and one of numbers outweighs any count of titles. */
static fm_status vote(line_reader *reader, bool decimal_comma, char *delimiter, fm_error *error)
{
    enum {
        VOTERS = 200,
        ENOUGH_BYTES = 1 << 20
    };
    static const char candidates[] = ",;\t ";
    int votes[sizeof candidates] = { 0 };
    size_t bytes = 0;
    for (int voters = 0; voters < VOTERS && bytes < ENOUGH_BYTES;) {
        char *line;
        FM_TRY(next_line(reader, &line, error));
        if (!line)
            break;
        cut_comment(line);
        survey found = survey_line(line);
        votes[strchr(candidates, likely_delimiter(found, decimal_comma)) - candidates] +=
            found.words ? 1 : VOTERS;
        voters += *line != '\0';
        bytes += strlen(line);
    }
    size_t winner = decimal_comma;
    for (size_t i = winner; candidates[i]; i++)
        if (votes[i] > votes[winner])
            winner = i;
    *delimiter = candidates[winner];
    return FM_OK;
}

fm_status fm_find_delimiter(FILE *file, bool decimal_comma, char *delimiter, fm_error *error)
{
    line_reader reader = { .file = file };
    fm_status status = vote(&reader, decimal_comma, delimiter, error);
    free(reader.line.bytes);
    if (status == FM_OK && fseek(file, 0, SEEK_SET) != 0)
        return FM_FAIL(error, FM_E_ARGUMENT, "text is read twice, so it cannot come from a pipe");
    return status;
}

typedef struct row_builder {
    char delimiter;
    buffer cells;
    fm_text_row row;
    bool complete, out_of_memory;
} row_builder;

static void take_cell(void *bytes, size_t length, void *user)
{
    row_builder *builder = user;
    const char *text = bytes ? bytes : "";
    if (!bytes && builder->delimiter == ' ')
        return; /* between two blanks of one gap */
    for (; length > 0 && is_blank(*text); length--)
        text++;
    while (length > 0 && is_blank(text[length - 1]))
        length--;
    builder->out_of_memory |=
        !append(&builder->cells, text, length) || !append(&builder->cells, "", 1);
    builder->row.count++;
    if (length > 0)
        builder->row.width = builder->row.count;
}

static void end_row(int terminator, void *user)
{
    (void)terminator;
    ((row_builder *)user)->complete = true;
}

static void begin_row(row_builder *builder, char *line, size_t number)
{
    cut_comment(line);
    const char *start = line + strspn(line, " ");
    const char *closing = *start == '"' ? strchr(start + 1, '"') : NULL;
    builder->row = (fm_text_row){ .line = number,
                                  .first_is_quoted = closing != NULL,
                                  .only_first_quoted = closing && !strchr(closing + 1, '"') };
    builder->cells.length = 0;
    builder->complete = false;
    for (char *tab = line; builder->delimiter == ' ' && (tab = strchr(tab, '\t')) != NULL;)
        *tab = ' ';
}

static fm_status feed(struct csv_parser *parser, row_builder *builder, const char *text,
                      fm_error *error)
{
    size_t length = strlen(text);
    if (csv_parse(parser, text, length, take_cell, end_row, builder) != length ||
        builder->out_of_memory)
        return FM_OUT_OF_MEMORY(error);
    return FM_OK;
}

static fm_status split_lines(line_reader *reader, struct csv_parser *parser, row_builder *builder,
                             fm_row_fn take, void *user, fm_error *error)
{
    enum {
        MOST_LINES_IN_QUOTES = 100
    };
    for (size_t empty_cells_line = 0;;) {
        char *line;
        FM_TRY(next_line(reader, &line, error));
        if (!builder->complete &&
            (!line || reader->number - builder->row.line > MOST_LINES_IN_QUOTES))
            return FM_FAIL(error, FM_E_ARGUMENT, "line %zu, column %zu: this quote is never closed",
                           builder->row.line, builder->row.count + 1);
        if (!line)
            return FM_OK;
        if (builder->complete)
            begin_row(builder, line, reader->number);
        FM_TRY(feed(parser, builder, line, error));
        FM_TRY(feed(parser, builder, "\n", error));

        fm_text_row *row = &builder->row;
        row->cells = builder->cells.bytes;
        /* A lone "" is no empty row: it is how pandas writes a missing value in one column. */
        if (builder->complete && (row->width > 0 || (row->count == 1 && row->only_first_quoted))) {
            row->empty_cells_above = empty_cells_line;
            empty_cells_line = 0;
            FM_TRY(take(user, row));
        } else if (builder->complete && row->count > 1) {
            empty_cells_line = row->line;
        }
    }
}

fm_status fm_read_rows(FILE *file, char delimiter, fm_row_fn take, void *user, fm_error *error)
{
    enum {
        CELL_GROWTH_BYTES = 1 << 20
    }; /* libcsv's own step would make a huge cell quadratic */
    line_reader reader = { .file = file };
    row_builder builder = { .delimiter = delimiter, .complete = true };
    struct csv_parser parser;
    csv_init(&parser, CSV_EMPTY_IS_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_blk_size(&parser, CELL_GROWTH_BYTES);
    fm_status status = split_lines(&reader, &parser, &builder, take, user, error);
    csv_free(&parser);
    free(builder.cells.bytes);
    free(reader.line.bytes);
    return status;
}
