/* libfragmill-mersenne through its public header. The factors are Cole's, and the Cunningham
 * tables'. */
#include <fragmill/mersenne.h>

#include "tests/support.h"

static void trial_factoring_in_one_go_and_in_spells(void **state)
{
    for (int in_spells = 0; in_spells < 2; in_spells++) {
        fm_tf *tf;
        fm_tf_info info = { sizeof info };
        assert_ok(fm_tf_new(*state, &tf, FM_TF(.exponent = 67, .low_bit = 1, .high_bit = 30)));
        for (double before = 0; !info.finished; before = info.share_done) {
            assert_ok(fm_tf_run(tf, in_spells ? 0.05 : 0));
            assert_ok(fm_tf_get_info(tf, &info));
            assert_true(info.finished || (in_spells && info.share_done >= before));
        }
        assert_string_equal(fm_tf_factor(tf, 0), "193707721");
        assert_null(fm_tf_factor(tf, 1));
        fm_tf_destroy(&tf);
        assert_null(tf);
    }
}

static fm_prime *finish(fm_device *device, const fm_prime_desc *desc, fm_prime_info *info)
{
    fm_prime *prime;
    *info = (fm_prime_info){ sizeof *info };
    assert_ok(fm_prime_new(device, &prime, desc));
    while (!info->finished) {
        assert_ok(fm_prime_step(prime, 100));
        assert_ok(fm_prime_get_info(prime, info));
    }
    return prime;
}

static void primality(void **state)
{
    fm_prime_info info;
    for (fm_prime_kind kind = FM_PRP; kind <= FM_LL; kind++) {
        for (uint32_t p = 127; p <= 131; p += 4) {
            fm_prime *prime = finish(*state, FM_PRIME(.kind = kind, .exponent = p), &info);
            assert_int_equal(info.is_prime, p == 127);
            fm_prime_destroy(&prime);
        }
    }
    fm_prime *prime = finish(*state, FM_PRIME(.kind = FM_LL, .exponent = 11), &info);
    assert_int_equal(info.res64, 1736);
    fm_prime_destroy(&prime);
}

static void p_minus_1_splits_what_it_finds(void **state)
{
    static const char *const factors[] = { "3391", "23279", "65993", "1868569" };
    fm_prime_info info;
    fm_prime *prime = finish(*state, FM_PRIME(.kind = FM_PM1, .exponent = 113, .b1 = 110), &info);
    for (size_t i = 0; i < FM_COUNT(factors); i++) {
        int is_prime = 0;
        assert_string_equal(fm_prime_factor(prime, i, &is_prime), factors[i]);
        assert_true(is_prime);
    }
    assert_null(fm_prime_factor(prime, FM_COUNT(factors), NULL));
    fm_prime_destroy(&prime);
}

static void mistakes_are_refused(void **state)
{
    fm_tf *tf;
    fm_prime *prime;
    assert_status(fm_tf_new(*state, &tf, FM_TF(.exponent = 69, .low_bit = 1, .high_bit = 9)),
                  FM_E_ARGUMENT);
    assert_status(fm_tf_new(*state, &tf, FM_TF(.exponent = 67, .low_bit = -1, .high_bit = 9)),
                  FM_E_ARGUMENT);
    assert_status(fm_prime_new(*state, &prime, FM_PRIME(.kind = FM_PM1, .exponent = 67)),
                  FM_E_ARGUMENT);
    assert_status(fm_prime_new(*state, &prime, FM_PRIME(.exponent = 67, .b1 = 9)), FM_E_ARGUMENT);
    assert_null(prime);

    fm_device *device = open_device();
    assert_ok(fm_tf_new(device, &tf, FM_TF(.exponent = 67, .low_bit = 1, .high_bit = 9)));
    assert_ok(fm_prime_new(device, &prime, FM_PRIME(.exponent = 67)));
    fm_close(&device);
    assert_status(fm_tf_run(tf, 0), FM_E_ARGUMENT);
    assert_status(fm_prime_step(prime, 1), FM_E_ARGUMENT);
    fm_tf_destroy(&tf);
    fm_prime_destroy(&prime);
}

int main(void)
{
    const struct CMUnitTest tests[] = { device_test(trial_factoring_in_one_go_and_in_spells),
                                        device_test(primality),
                                        device_test(p_minus_1_splits_what_it_finds),
                                        device_test(mistakes_are_refused) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
