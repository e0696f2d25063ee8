#include "lang/fault.h"

#include <inttypes.h>
#include <math.h>

#define SAY(status, ...) fm_source_fail(source, fault->offset, status, __VA_ARGS__)

static fm_status report_read(const fm_source *source, const fm_launch *launch,
                             const fm_fault *fault, const double *values, const char *who)
{
    const fm_form *form = &launch->inputs[fault->input];
    bool is_negative = false;
    fm_message call = { "" };
    fm_message_add(&call, "%s%s(", fault->subject, fault->kind == FM_READS_OUTSIDE ? "" : "_near");
    for (int axis = fault->value_count - 1; axis >= 0; axis--) {
        fm_message_add(&call, "%.0f%s", values[axis] + 0, axis ? ", " : ")");
        is_negative |= values[axis] < 0 && fault->kind == FM_READS_OUTSIDE;
    }
    return SAY(FM_E_INDEX,
               "%s reads %s, outside the input '%s' of shape %s. Keep the index inside%s, or give "
               "'%s' an edge rule: clamp, wrap, reflect or zero",
               who, call.text, fault->subject, fm_format_shape(form->ndim, form->shape).text,
               is_negative ? " (% keeps a minus sign, and fm_mod does not)" : "", fault->subject);
}

static fm_status report_assertion(const fm_source *source, const fm_fault *fault,
                                  const double *values, const char *who)
{
    fm_message shown = { "" };
    for (int i = 0; i < fault->value_count; i++)
        fm_message_add(&shown, "%s%.10g", i ? ", " : ", with ", values[i] + 0);
    return SAY(FM_E_ASSERTION, "the assertion fails in %s%s", who, shown.text);
}

static fm_message range_of_ints(const fm_target *target)
{
    fm_message range = { "" };
    if (target->has_integers)
        fm_message_add(&range, "an int holds at most %d", INT32_MAX);
    else
        fm_message_add(&range, "under profile %s whole numbers are exact only up to %d",
                       target->profile, target->exact_range);
    return range;
}

fm_status fm_report_fault(const fm_source *source, const fm_target *target, const fm_launch *launch,
                          const fm_fault *fault, const double *values, const char *who)
{
    const char *subject = fault->subject;
    double value = isnan(values[0]) ? fabs(values[0]) : values[0] + 0; /* no -nan, and no -0 */
    switch (fault->kind) {
    case FM_READS_OUTSIDE:
    case FM_NEIGHBOUR_OUTSIDE:
        return report_read(source, launch, fault, values, who);
    case FM_TILE_NOT_BOUND:
        return SAY(FM_E_UNSUPPORTED,
                   "'%s' takes %zu textures, which is more than a pass can read, and %s reads "
                   "beyond those near it. Split the array",
                   subject, launch->inputs[fault->input].layout.tile_count, who);
    case FM_INDEX_OUTSIDE:
        return SAY(FM_E_INDEX, "%s uses %s[%.0f], but its indices run from 0 to %.0f", who, subject,
                   value, values[1] - 1);
    case FM_OVERFLOWS:
        return SAY(FM_E_RANGE, "%s computes %.0f %s %.0f, and %s. Compute it in floats%s", who,
                   value, subject, values[1] + 0, range_of_ints(target).text,
                   target->has_integers ? ", or let it wrap under #version 130" : "");
    case FM_INEXACT_CONSTANT:
        return SAY(FM_E_RANGE, "%s uses the int %.0f, and %s", who, value,
                   range_of_ints(target).text);
    case FM_DIVIDES_BY_ZERO:
        return SAY(FM_E_RANGE, "%s divides the int %.0f by 0", who, value);
    case FM_SHIFTS_TOO_FAR:
        return SAY(FM_E_RANGE, "%s shifts by %.0f bits, and a shift runs from 0 to 31", who, value);
    case FM_NO_SUCH_WHOLE:
        return SAY(FM_E_RANGE, "%s takes %s(%.9g), and %s", who, subject, value,
                   isnan(value)      ? "no whole number stands for NaN"
                   : *subject == 'u' ? "a uint runs from 0 to 4294967295"
                                     : range_of_ints(target).text);
    case FM_OUTPUT_ROUNDS:
        return SAY(FM_E_RANGE,
                   "%s gives '%s' the int %.0f, which float32 would round. Under #version 130, "
                   "--type %s=%s keeps it; float() accepts the rounding",
                   who, subject, value, subject,
                   fault->value_kinds[0] == FM_UNSIGNED ? "uint32" : "int32");
    case FM_OUTSIDE_DOMAIN:
        return SAY(FM_E_RANGE,
                   "%s gives %s the number %.9g, and this chip has no NaN to answer with", who,
                   subject, value);
    case FM_ASSERTION_FAILS:
        return report_assertion(source, fault, values, who);
    case FM_LOOP_TOO_LONG:
    case FM_LOOPS_TOO_LONG:
        return SAY(FM_E_LOOP,
                   "in %s, %s past the limit of %.0f iterations under profile %s. An outermost "
                   "loop, or a fold, may be of any length: merge the loops into one",
                   who, fault->kind == FM_LOOP_TOO_LONG ? "this loop runs" : "nested loops run",
                   value, target->profile);
    case FM_LOOP_NEVER_ENDS:
        break;
    }
    return SAY(FM_E_LOOP,
               "in %s, this loop has not ended after %" PRId64
               " iterations. If it is meant to go on, raise --max-iterations",
               who, launch->max_iterations);
}
