#include "io/gimps/mfaktc_ini.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "io/gimps/worktodo.h"

/* The value on the first line that starts with `key=`, less blanks around it and a comment after.
 */
static const char *find_value(const char *text, const char *key, int *length)
{
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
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

fm_status fm_parse_mfaktc_ini(const char *text, fm_tf_settings *settings, fm_error *error)
{
    const struct {
        const char *key;
        int *value, usual;
        unsigned most;
    } numbers[] = {
        { "Stages", &settings->stages, 1, 1 },
        { "StopAfterFactor", &settings->stop_after_factor, 1, 2 },
        { "Checkpoints", &settings->checkpoints, 1, 1 },
        { "CheckpointDelay", &settings->checkpoint_delay, 30, 900 },
        { "WorkFileAddDelay", &settings->work_file_add_delay, 600, 3600 },
        { "LegacyResultsTxt", &settings->legacy_results, 0, 1 },
        { "TimeStampInResults", &settings->timestamp_in_results, 0, 1 },
        { "TimestampOnSameLine", &settings->timestamp_on_same_line, 0, 1 },
    };
    int length;
    for (size_t i = 0; i < FM_COUNT(numbers); i++) {
        const char *value = find_value(text, numbers[i].key, &length);
        uint64_t number = (uint64_t)numbers[i].usual;
        const char *rest = length ? fm_parse_u64(value, &number) : "";
        if ((length && rest != value + length) || number > numbers[i].most)
            return FM_FAIL(error, FM_E_ARGUMENT, "mfaktc.ini: %s takes a number from 0 to %u",
                           numbers[i].key, numbers[i].most);
        *numbers[i].value = (int)number;
    }
    const char *user = find_value(text, "V5UserID", &length);
    snprintf(settings->user, sizeof settings->user, "%.*s", length, user);
    const char *computer = find_value(text, "ComputerID", &length);
    snprintf(settings->computer, sizeof settings->computer, "%.*s", length, computer);
    return FM_OK;
}
