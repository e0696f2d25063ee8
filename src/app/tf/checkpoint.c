#include "app/tf/checkpoint.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "app/gimps/number.h"

size_t fm_format_factors(uint32_t p, const fm_factors *factors, char *text)
{
    size_t used = 0;
    text[0] = '\0';
    for (size_t i = 0; i < factors->count; i++) {
        if (i > 0)
            text[used++] = ',';
        fm_tf_candidate_text(p, factors->k[i], text + used);
        used += strlen(text + used);
    }
    return used;
}

static size_t format_identity(const fm_tf_checkpoint *checkpoint, char *text)
{
    fm_tf_range range = checkpoint->state.range;
    return (size_t)sprintf(text, "M%" PRIu32 " %d %d %d fragmill1,%" PRIu64 ",%" PRIu64 ",",
                           range.p, checkpoint->low_bit, checkpoint->high_bit, FM_CLASSES,
                           range.first, range.last);
}

static size_t format_crc(const char *text, size_t length, char *crc)
{
    return (size_t)sprintf(crc, " %08lX", crc32(0, (const Bytef *)text, (uInt)length));
}

size_t fm_format_checkpoint(const fm_tf_checkpoint *checkpoint, char text[FM_CHECKPOINT_BYTES])
{
    const fm_tf_state *state = &checkpoint->state;
    size_t used = format_identity(checkpoint, text);
    /* The layout has no -1, so within class 0 the members alone tell the position. */
    bool in_first_class = state->position.class == 0;
    used += (size_t)sprintf(text + used, "%s%" PRIu64 ",%" PRIu64 ": %d %zu %s",
                            in_first_class ? "-" : "", state->position.members,
                            checkpoint->finished, in_first_class ? 0 : state->position.class - 1,
                            state->factors.count, state->factors.count ? "" : "0");
    used += fm_format_factors(state->range.p, &state->factors, text + used);
    used += (size_t)sprintf(text + used, " %.0f", state->seconds * 1000);
    return used + format_crc(text, used, text + used);
}

static const char *parse_number(const char *at, uint64_t *value, const char *follower)
{
    at = at ? fm_parse_u64(at, value) : NULL;
    return at && strncmp(at, follower, strlen(follower)) == 0 ? at + strlen(follower) : NULL;
}

static const char *parse_factors(const char *at, uint64_t count, fm_tf_state *state)
{
    if (count == 0)
        return strncmp(at, "0 ", 2) == 0 ? at + 2 : NULL;
    for (; count > 0; count--) {
        char digits[FM_FACTOR_DIGITS];
        size_t length = strspn(at, "0123456789");
        if (length >= sizeof digits || at[length] != (count > 1 ? ',' : ' '))
            return NULL;
        snprintf(digits, sizeof digits, "%.*s", (int)length, at);
        uint64_t k = fm_tf_k_of(state->range.p, digits);
        if (k < state->range.first || k > state->range.last ||
            !fm_tf_is_factor(state->range.p, k) || !fm_factors_add(&state->factors, k))
            return NULL;
        at += length + 1;
    }
    return at;
}

const char *fm_resume_checkpoint(fm_tf_checkpoint *checkpoint, const char *text)
{
    char identity[128], crc[16];
    size_t identity_length = format_identity(checkpoint, identity);
    if (strncmp(text, identity, identity_length) != 0)
        return "it is for another search, or from another program";
    const char *last_blank = strrchr(text, ' ');
    if (strncmp(last_blank, crc, format_crc(text, (size_t)(last_blank - text), crc)) != 0)
        return "its checksum is wrong";

    fm_tf_checkpoint read = *checkpoint;
    fm_tf_position *position = &read.state.position;
    uint64_t last_class = 0, count = 0, milliseconds = 0, first;
    bool in_first_class = text[identity_length] == '-';
    const char *at = parse_number(text + identity_length + in_first_class, &position->members, ",");
    at = parse_number(at, &read.finished, ": ");
    at = parse_number(at, &last_class, " ");
    at = parse_number(at, &count, " ");
    if (at && !(at = parse_factors(at, count, &read.state)))
        return "it holds a false factor";
    if (!parse_number(at, &milliseconds, " ") || last_class >= FM_CLASSES ||
        read.finished > FM_LATEST_FINISH)
        return "it is damaged";
    position->class = in_first_class ? 0 : (int)last_class + 1;
    if (position->members >
        fm_tf_class_members(read.state.range, position->class % FM_CLASSES, &first))
        return "it is damaged";
    read.state.seconds = (double)milliseconds / 1000;
    *checkpoint = read;
    return NULL;
}
