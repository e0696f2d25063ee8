#include "io/text/marks.h"

void fm_note_sighting(fm_sighting *first, size_t line, size_t column, const char *text)
{
    if (!first->line)
        *first = (fm_sighting){ line, column + 1, fm_excerpt_of(text) };
}

void fm_note_mark(fm_marks *marks, size_t line, size_t column, const char *text, fm_cell cell)
{
    if (!cell.mark)
        return;
    fm_mark_use *use = cell.mark == '.' ? &marks->points : &marks->commas;
    fm_note_sighting(&use->first, line, column, text);
    use->surely_decimal |= !cell.maybe_thousands;
}

fm_status fm_complain(fm_error *error, fm_sighting at, const char *problem)
{
    return FM_FAIL(error, FM_E_ARGUMENT, "line %zu, column %zu: '%s' %s", at.line, at.column,
                   at.cell.text, problem);
}

fm_status fm_complain_of_kind(fm_sighting at, fm_cell_kind kind, fm_error *error)
{
    if (kind == FM_CELL_EMPTY)
        return FM_FAIL(error, FM_E_ARGUMENT, "line %zu, column %zu is empty; fill in a number",
                       at.line, at.column);
    return fm_complain(
        error, at,
        kind == FM_CELL_MISSING ? "marks a missing value; fill in a number"
        : kind == FM_CELL_GARBLED
            ? "is not a plain number; leave out thousands separators, units and symbols"
            : "is not a number");
}

fm_status fm_judge_marks(const fm_marks *marks, char delimiter, fm_answer comma, fm_error *error)
{
    const fm_mark_use *points = &marks->points, *commas = &marks->commas;
    if (commas->first.line && comma == FM_NO)
        return fm_complain(error, commas->first, "has a comma, against --decimal point");
    if (points->first.line && comma == FM_YES)
        return fm_complain(error, points->first, "has a point, against --decimal comma");
    if (comma != FM_GUESS)
        return FM_OK;
    if (commas->first.line && points->first.line)
        return fm_complain(error,
                           commas->first.line > points->first.line ? commas->first : points->first,
                           "has another mark than earlier numbers; use one decimal mark, and no "
                           "thousands separators");

    /* Semicolons go with decimal commas, and all else with points. The other mark needs proof. */
    const fm_mark_use *unusual = delimiter == ';' ? points : commas;
    if (unusual->first.line && !unusual->surely_decimal)
        return fm_complain(error, unusual->first,
                           unusual == points
                               ? "is ambiguous. If that is a decimal point, use --decimal "
                                 "point; if it groups thousands, save without it"
                               : "is ambiguous. If that is a decimal comma, use --decimal "
                                 "comma; if it groups thousands, save without it");
    return FM_OK;
}
