/* Result lines as GIMPS takes them, under fragmill's own name. */
#ifndef FM_APP_TF_RESULT_H
#define FM_APP_TF_RESULT_H

#include <jansson.h>

#include "app/gimps/mfaktc_ini.h"
#include "app/gimps/results_file.h"
#include "app/tf/checkpoint.h"

/* The finished search's prime factors, or else its composite ones. */
json_t *fm_factors_json(const fm_tf_state *state, bool prime);

typedef struct fm_tf_result {
    const fm_tf_checkpoint *search;
    const fm_tf_settings *settings;
    const char *aid, *kernel;
} fm_tf_result;

/* Adds it to results.json.txt, and to results.txt if the settings ask. Adding the same search with
 * the same timestamp again changes nothing, so this may be repeated after a crash. */
fm_status fm_record_result(const fm_tf_result *result);

#endif
