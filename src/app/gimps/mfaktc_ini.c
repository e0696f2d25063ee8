#include "app/gimps/mfaktc_ini.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/files/shared_file.h"
#include "app/gimps/number.h"

/* The value on the first line that starts with `key=`, less blanks around it and a comment after.
 */
static const char *find_value(const char *text, const char *key, int *length)
{
    text = fm_skip_byte_order_mark(text);
    for (; *text; text += strcspn(text, "\r\n"), text += strspn(text, "\r\n")) {
        const char *at = text + strspn(text, " \t");
        if (strncasecmp(at, key, strlen(key)) != 0)
            continue;
        at += strlen(key);
        at += strspn(at, " \t");
        if (*at != '=')
            continue;
        at += 1 + strspn(at + 1, " \t");
        *length = 0;
        while (!strchr("\r\n", at[*length]) &&
               !(at[*length] == '#' && strchr(" \t", at[*length - 1])))
            ++*length;
        while (*length > 0 && strchr(" \t", at[*length - 1]))
            --*length;
        return at;
    }
    *length = 0;
    return "";
}

fm_status fm_parse_mfaktc_ini(const char *text, fm_tf_settings *settings)
{
    const struct {
        const char *key;
        int *value, usual;
        unsigned most, least_unless_0;
    } numbers[] = {
        { "Stages", &settings->stages, 1, 1 },
        { "StopAfterFactor", &settings->stop_after_factor, 1, 2 },
        { "Checkpoints", &settings->checkpoints, 1, 1 },
        { "CheckpointDelay", &settings->checkpoint_delay, 30, 900 },
        { "WorkFileAddDelay", &settings->work_file_add_delay, 600, 3600, 30 },
        { "LegacyResultsTxt", &settings->legacy_results, 0, 1 },
        { "TimeStampInResults", &settings->timestamp_in_results, 0, 1 },
        { "TimestampOnSameLine", &settings->timestamp_on_same_line, 0, 1 },
    };
    int length;
    for (size_t i = 0; i < FM_COUNT(numbers); i++) {
        const char *value = find_value(text, numbers[i].key, &length);
        uint64_t number = (uint64_t)numbers[i].usual;
        if (length && fm_parse_u64(value, &number) != value + length)
            return FM_FAIL(FM_E_ARGUMENT, "mfaktc.ini: %s takes a number from 0 to %u",
                           numbers[i].key, numbers[i].most);
        /* As in mfaktc, a delay goes to the nearest that is allowed, and a switch to its default.
         */
        int *setting = numbers[i].value;
        *setting = number > numbers[i].most
                       ? (numbers[i].most > 2 ? (int)numbers[i].most : numbers[i].usual)
                   : number ? (int)FM_MAX(number, numbers[i].least_unless_0)
                            : 0;
        if ((uint64_t)*setting != number)
            fm_warn("mfaktc.ini: %s=%.*s is out of range, so it is taken as %d", numbers[i].key,
                    length, value, *setting);
    }
    const char *user = find_value(text, "V5UserID", &length);
    snprintf(settings->user, sizeof settings->user, "%.*s", length, user);
    const char *computer = find_value(text, "ComputerID", &length);
    snprintf(settings->computer, sizeof settings->computer, "%.*s", length, computer);
    return FM_OK;
}

fm_status fm_load_mfaktc_ini(fm_tf_settings *settings)
{
    fm_bytes ini;
    fm_status status = fm_read_whole("mfaktc.ini", &ini);
    if (status == FM_OK)
        status = fm_parse_mfaktc_ini(ini.text, settings);
    free(ini.text);
    return status;
}
