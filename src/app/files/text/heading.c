#include "app/files/text/heading.h"

#include <string.h>

static fm_outline outline_of(const fm_text_row *row)
{
    fm_outline outline = { .line = row->line,
                           .count = row->count,
                           .width = row->width,
                           .first_text = fm_excerpt_of(row->cells),
                           .first_kind = fm_parse_cell(row->cells).kind,
                           .counts_up = true };
    const char *text = row->cells;
    for (size_t column = 0; column < row->width; column++, text = fm_next_cell(text)) {
        fm_cell cell = fm_parse_cell(text);
        if (column > 0 || cell.kind != FM_CELL_EMPTY)
            outline.counts_up &= cell.integer && cell.value == (double)outline.numbers;
        outline.indexes +=
            outline.indexes == column && (strncmp(text, "Unnamed: 0", 10) == 0 || !*text);
        outline.numbers += cell.kind != FM_CELL_EMPTY && cell.kind != FM_CELL_WORDS;
    }
    return outline;
}

static fm_status doubtful(const fm_outline *row)
{
    return FM_FAIL(
        FM_E_ARGUMENT,
        "line %zu, column 1: '%s' is not a number, but its row has some. If that row is a "
        "header, use --header yes; if the rows have names, --row-names yes",
        row->line, row->first_text.text);
}

/* R leaves out the header's cell above the row names, or leaves it empty as pandas does. */
static void read_columns(fm_heading *heading, fm_text_options options, const fm_text_row *row)
{
    const fm_outline *above = &heading->above, *first = &heading->first;
    bool words = first->first_kind == FM_CELL_WORDS;
    bool fits = above->width >= first->width && above->width <= first->count;
    bool full_header = fits && (above->numbers == 0 || heading->header_taken);
    bool short_header = heading->skipped > 0 && above->numbers == 0 &&
                        above->width + 1 == first->width &&
                        (options.row_names == FM_YES || row->only_first_quoted ||
                         strcmp(above->first_text.text, "V1") == 0 || (words && above->width > 1));
    bool numbered_by_r = row->only_first_quoted && first->width > 1 && strcmp(row->cells, "1") == 0;

    heading->has_header = heading->skipped > 0 && (full_header || short_header);
    size_t marked = short_header || numbered_by_r ? 1 : heading->has_header ? above->indexes : 0;
    heading->names_are_words =
        options.row_names == FM_UNSAID && !marked && heading->has_header && words;
    heading->names = options.row_names == FM_NO
                         ? 0
                         : FM_MAX(marked, options.row_names == FM_YES || heading->names_are_words);
}

fm_status fm_heading_take(fm_heading *heading, fm_text_options options, const fm_text_row *row,
                          bool *is_data)
{
    enum {
        MOST_SKIPPED = 100
    };
    const fm_outline *above = &heading->above, *first = &heading->first;
    heading->first = outline_of(row);
    read_columns(heading, options, row);

    bool numeric = first->numbers > 0;
    bool unheaded = !heading->has_header && !heading->header_taken;
    /* Below a row of words, a row of nothing but numbers is data even with --header yes. */
    bool could_be_header =
        heading->skipped == 0 || first->numbers < first->width || first->counts_up;
    bool from_pandas = first->first_kind == FM_CELL_EMPTY && first->counts_up && first->numbers > 0;
    bool is_header =
        numeric && unheaded && (from_pandas || (options.header == FM_YES && could_be_header));
    /* "Results 2024" may be a title. It is not, if the next row is just as wide. */
    bool maybe_title =
        first->first_kind == FM_CELL_WORDS && !heading->names && !heading->has_header;
    if (numeric && !heading->header_taken && options.header != FM_YES &&
        (above->numbers > 1 || (above->numbers == 1 && above->width == first->width)))
        return doubtful(above);

    *is_data = options.header == FM_NO || (numeric && !is_header && !maybe_title);
    if (*is_data)
        return FM_OK;
    if (++heading->skipped > MOST_SKIPPED)
        return FM_FAIL(FM_E_ARGUMENT, "its first %d rows hold no row of numbers", MOST_SKIPPED);
    heading->header_taken |= is_header;

    heading->above = heading->first;
    return FM_OK;
}

fm_status fm_heading_explain_empty(const fm_heading *heading)
{
    const fm_outline *above = &heading->above;
    if (heading->skipped == 0)
        return FM_FAIL(FM_E_ARGUMENT, "it is empty: there are no numbers in it");
    if (above->numbers > 0 && !heading->header_taken)
        return doubtful(above);
    return FM_FAIL(FM_E_ARGUMENT, "there are no numbers below line %zu, which starts '%s'",
                   above->line, above->first_text.text);
}
