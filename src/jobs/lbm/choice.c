/* Choosing the variant for a flow. */
#include "jobs/lbm/job.h"

static fm_status check_variant(fm_device *device, int variant, const fm_domain *domain)
{
    FM_TRY(fm_lbm_check_suits(device, variant, domain));
    bool usual = !domain->collision && !domain->half_storage && domain->smagorinsky == 0 &&
                 !fm_has_side(domain, FM_LBM_SLIP);
    return usual ? fm_check_variant(device, fm_lbm_job_for(domain), variant)
                 : fm_lbm_check_variant(device, variant, domain);
}

/* A bit for each variant that cannot run it. If that is all, the last failure says why. */
static unsigned unsuited_variants(const fm_device *device, const fm_domain *domain, fm_status *why)
{
    unsigned unsuited = 0;
    *why = FM_E_UNSUPPORTED;
    for (int each = FM_LBM_VARIANT_COUNT - 1; each >= 0; each--)
        if (fm_lbm_check_suits(device, each, domain) != FM_OK)
            unsuited |= 1U << each;
    /* The first takes the least memory. */
    for (int each = FM_LBM_VARIANT_COUNT - 1; each >= 0; each--) {
        fm_status status = unsuited >> each & 1 ? FM_OK : fm_lbm_check_room(device, domain, each);
        unsuited |= (unsigned)(status != FM_OK) << each;
        *why = status != FM_OK ? status : *why;
    }
    return unsuited;
}

fm_status fm_lbm_check_fits(const fm_device *device, const fm_domain *domain)
{
    fm_status why;
    return unsuited_variants(device, domain, &why) + 1 == 1U << FM_LBM_VARIANT_COUNT ? why : FM_OK;
}

/* The tuner ranks the variants on the usual flow, and this one may rule some out. */
static fm_status choose_variant(fm_device *device, const fm_domain *domain, int *variant)
{
    double work = (double)fm_cell_count(domain) * (double)domain->expected_steps;
    fm_status verdict;
    unsigned ruled_out = unsuited_variants(device, domain, &verdict);
    for (;; ruled_out |= 1U << *variant) {
        fm_message reason = *fm_error();
        FM_TRY(fm_choose_variant(device, fm_lbm_job_for(domain), work, ruled_out, variant));
        if (ruled_out >> *variant & 1)
            return FM_FAIL(verdict, "%s", reason.text);
        verdict = check_variant(device, *variant, domain);
        if (!fm_rules_out_variant(verdict))
            return verdict;
        if (!fm_is_beyond_device(verdict))
            fm_warn("lbm goes on without variant '%s', which has failed: %s",
                    fm_lbm_variant_of(domain, *variant)->name, fm_error()->text);
    }
}

fm_status fm_lbm_choose_and_create(fm_device *device, fm_lbm **lbm, const fm_domain *domain)
{
    const fm_job *job = fm_lbm_job_for(domain);
    bool binding;
    int variant = fm_wanted_variant(device, job, &binding);
    fm_status status = variant < 0 ? FM_E_UNSUPPORTED : check_variant(device, variant, domain);
    if (fm_rules_out_variant(status) && !(binding && variant >= 0)) {
        FM_TRY(fm_want_variant(device, job, NULL, false));
        status = choose_variant(device, domain, &variant);
    }
    return status == FM_OK ? fm_lbm_create(device, lbm, domain, variant) : status;
}
