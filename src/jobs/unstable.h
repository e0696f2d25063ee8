/* UNSTABLE, and not installed: the self-test and the reports, for the program and the browser. */
#ifndef FM_JOBS_UNSTABLE_H
#define FM_JOBS_UNSTABLE_H

#include <jansson.h>

#include "device/unstable.h"

/* A JSON string from any bytes, as file names, settings and drivers may give. */
json_t *fm_json_text(const char *text);

/* Adds the device's name, driver, API and profile. */
void fm_report_device(json_t *report, const fm_device *device);
/* Adds what docs/hardware.md asks for besides the verdicts. `device` may be NULL. */
void fm_report_machine(json_t *report, const fm_device *device, const char *system,
                       const char *architecture);

/* Measures what each job's benchmark is judged by. */
fm_status fm_report_ceilings(fm_bench *setting, json_t *report);

void fm_self_test_start(json_t *report, bool compile_only);
/* Checks each variant, prints the verdicts and records them. `section` is "jobs" or "parts". A job
 * that is beyond the device is no failure, but having no device is. */
fm_status fm_self_test_job(const fm_bench *setting, json_t *report, const char *section,
                           const fm_job *job);

#endif
