/* fm_dgemm against OpenBLAS, and on a device whose compiler spoils the arithmetic. */
#include <cblas.h>
#include <epoxy/gl.h>
#include <math.h>
#include <string.h>

#include "tests/support.h"

enum {
    STRIDE = 24,
    COUNT = STRIDE * STRIDE
};

static void every_layout_matches_openblas(void **state)
{
    double a[COUNT], b[COUNT], ours[COUNT], theirs[COUNT];
    uint64_t seed = 1;
    for (int trial = 0; trial < 64; trial++) {
        int layout = FM_ROW_MAJOR + trial % 2, trans_a = FM_NO_TRANS + trial / 2 % 2,
            trans_b = FM_NO_TRANS + trial / 4 % 2;
        int m = (int)(fm_random(&seed) % STRIDE), n = (int)(fm_random(&seed) % STRIDE),
            k = (int)(fm_random(&seed) % STRIDE);
        double alpha = trial % 7 ? 1.0 / 3 : 0, beta = trial % 3 * 0.1;
        for (int i = 0; i < COUNT; i++) {
            a[i] = fm_random(&seed) / 3e9;
            b[i] = fm_random(&seed) / 7e9;
            ours[i] = theirs[i] = fm_random(&seed) / 9e9;
        }
        ours[0] = beta == 0 && m && n ? nan("") : ours[0];
        assert_ok(fm_dgemm(*state, layout, trans_a, trans_b, m, n, k, alpha, a, STRIDE, b, STRIDE,
                           beta, ours, STRIDE));
        cblas_dgemm((CBLAS_ORDER)layout, (CBLAS_TRANSPOSE)trans_a, (CBLAS_TRANSPOSE)trans_b, m, n,
                    k, alpha, a, STRIDE, b, STRIDE, beta, theirs, STRIDE);
        for (int i = 0; i < COUNT; i++)
            assert_true(fabs(ours[i] - theirs[i]) <= 1e-13 * theirs[i]);
    }
}

static PFNGLSHADERSOURCEPROC real_source;

/* The 1 and the 0 become constants, so the compiler sees through them. */
static void GLAPIENTRY source_in_plain_view(GLuint shader, GLsizei count,
                                            const GLchar *const *parts, const GLint *lengths)
{
    static const char plain[] = "float fm_one=1.,fm_nought=0.;   ";
    static char text[1 << 16];
    size_t used = 0;
    for (GLsizei i = 0; i < count; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s", parts[i]);
    char *hidden = strstr(text, "uniform float fm_one, fm_nought;");
    if (hidden)
        memcpy(hidden, plain, sizeof plain - 1);
    real_source(shader, 1, &(const GLchar *){ text }, lengths);
}

static void a_compiler_that_drops_the_error_terms_is_refused(void **state)
{
    double one = 1, product;
    real_source = epoxy_glShaderSource;
    epoxy_glShaderSource = source_in_plain_view;
    assert_status(fm_dgemm(*state, FM_ROW_MAJOR, FM_NO_TRANS, FM_NO_TRANS, 1, 1, 1, 1, &one, 1,
                           &one, 1, 0, &product, 1),
                  FM_E_UNSUPPORTED);
    epoxy_glShaderSource = real_source;
    assert_non_null(strstr(fm_last_error(*state), "does not hold"));
}

int main(void)
{
    const struct CMUnitTest tests[] = { device_test(every_layout_matches_openblas),
                                        device_test(
                                            a_compiler_that_drops_the_error_terms_is_refused) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
