/* R's .C passes every argument by address, so it needs this much between it and fm_dgemm. R keeps
 * matrices by columns, which the library takes as they are. See r_dgemm.R. */
#include <fragmill/fragmill.h>
#include <stdio.h>
#include <string.h>

void r_dgemm(const int *m, const int *n, const int *k, const double *a, const double *b, double *c,
             char **problem);

void r_dgemm(const int *m, const int *n, const int *k, const double *a, const double *b, double *c,
             char **problem)
{
    static fm_device *device;
    fm_status status = device ? FM_OK : fm_open(&device, NULL);
    if (status == FM_OK)
        status = fm_dgemm(device, FM_COL_MAJOR, FM_NO_TRANS, FM_NO_TRANS, *m, *n, *k, 1, a, *m, b,
                          *k, 0, c, *m);
    snprintf(*problem, strlen(*problem) + 1, "%s", status == FM_OK ? "" : fm_last_error(device));
}
