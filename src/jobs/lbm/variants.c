#include "jobs/lbm/variants.h"

#include "device/texture_sum.h"

const fm_lbm_variant *fm_lbm_variant_of(const fm_domain *domain, int variant)
{
    static const fm_lbm_variant variants[2][FM_LBM_VARIANT_COUNT] = {
        { { "block", 2, 6, 2, { { FM_STAGE_BULK, 0, 6 }, { FM_STAGE_EDGES, 0, 6 } } },
          { "cell", 1, 3, 2, { { FM_STAGE_BULK, 0, 3 }, { FM_STAGE_EDGES, 0, 3 } } },
          { "split",
            1,
            3,
            5,
            { { FM_STAGE_BULK, 0, 3 },
              { FM_STAGE_EDGES, 0, 1 },
              { FM_STAGE_EDGES, 1, 1 },
              { FM_STAGE_EDGES, 2, 1 },
              { FM_STAGE_COLLIDE, 0, 3 } } } },
        { { "compact", 1, 4, 2, { { FM_STAGE_BULK, 0, 4 }, { FM_STAGE_EDGES, 0, 4 } } },
          { "cell", 1, 5, 2, { { FM_STAGE_BULK, 0, 5 }, { FM_STAGE_EDGES, 0, 5 } } },
          { "split",
            1,
            5,
            4,
            { { FM_STAGE_BULK, 0, 4 },
              { FM_STAGE_EDGES, 0, 4 },
              { FM_STAGE_BULK, 4, 1 },
              { FM_STAGE_EDGES, 4, 1 } } } }
    };
    return &variants[fm_is_3d(domain)][variant];
}

fm_status fm_lbm_check_suits(const fm_device *device, int variant, const fm_domain *domain)
{
    const fm_lbm_variant *layout = fm_lbm_variant_of(domain, variant);
    const fm_caps *caps = &device->caps;
    bool odd_period = false;
    for (int axis = 0; axis < 2; axis++)
        odd_period |= fm_is_periodic(domain, axis) && domain->size[axis] % layout->side;
    const char *need =
        !caps->float_textures && (variant == FM_LBM_PACKED || fm_is_3d(domain)) ? "float textures"
        : domain->half_storage && !caps->half_textures ? "half-float textures for half storage"
        : caps->float_textures && caps->draw_buffers < layout->stages->targets
            ? "more render targets"
        : domain->half_storage && caps->mantissa_bits < 24 ? "24-bit floats for half storage"
        : fm_is_3d(domain) && caps->mantissa_bits < 24
            ? "a chip with 24-bit floats, and room for 40 fetches"
        : variant == FM_LBM_PACKED && domain->collision != FM_LBM_REGULARISED
            ? "the regularised collision"
        : odd_period ? "an even number of cells between periodic sides"
                     : NULL;
    return need ? FM_FAIL(FM_E_UNSUPPORTED, "lbm variant '%s' needs %s%s", layout->name, need,
                          fm_is_3d(domain) ? " in three dimensions" : "")
                : FM_OK;
}

/* The rest population of a plane has a texture to itself. */
static int channels_of_last(const fm_lbm_variant *layout)
{
    return layout->planes == 3 ? 1 : 4;
}

fm_grid_desc fm_lbm_grid(const fm_device *device, int variant, const fm_domain *domain)
{
    const fm_lbm_variant *layout = fm_lbm_variant_of(domain, variant);
    /* A tile's fields must fit a texture too, at a texel for each cell. */
    int largest = fm_is_3d(domain) ? 8192 : 4096;
    int side = FM_MIN(fm_widest_of_four(device), largest) / layout->side;
    return (fm_grid_desc){ { (size_t)domain->size[0], (size_t)domain->size[1] },
                           layout->planes,
                           4,
                           channels_of_last(layout),
                           domain->half_storage ? FM_HALF : FM_SINGLE,
                           layout->side,
                           { side, side },
                           .has_halo = true,
                           .is_periodic = { fm_is_periodic(domain, 0), fm_is_periodic(domain, 1),
                                            fm_is_periodic(domain, 2) },
                           .depth = fm_is_3d(domain) ? (size_t)domain->size[2] : 0,
                           .has_spare = true };
}

typedef struct shader {
    const char *file;
    bool edges;
    int numbers;
    fm_define own[7];
} shader;

static fm_status compile(fm_device *device, int variant, const fm_domain *domain, shader s,
                         fm_program **program)
{
    enum {
        COMMON = 8
    };
    fm_define defines[COMMON + FM_COUNT(s.own)] = {
        { "DIMENSIONS", domain->dimensions },
        { "BLOCKS", variant == FM_LBM_PACKED && !fm_is_3d(domain) },
        { "COMPACT", variant == FM_LBM_PACKED && fm_is_3d(domain) },
        { "PLANES", fm_lbm_variant_of(domain, variant)->planes },
        { "HALF", domain->half_storage },
        { "EDGES", s.edges },
        { "MIRRORS", s.edges && fm_has_side(domain, FM_LBM_SLIP) },
        { "FM_NUMBERS", s.numbers }
    };
    for (size_t i = 0; i < FM_COUNT(s.own); i++)
        defines[COMMON + i] = s.own[i];
    return fm_program_get(device, s.file, defines, program);
}

static shader stage_shader(const fm_lbm_variant *layout, fm_lbm_stage stage,
                           const fm_domain *domain)
{
    bool collides = stage.kind == FM_STAGE_COLLIDE || !fm_collides_apart(layout);
    bool has_last = stage.first + stage.targets == layout->planes;
    return (shader){ "lbm/step.glsl",
                     stage.kind == FM_STAGE_EDGES,
                     4 * (stage.targets - 1) + (has_last ? channels_of_last(layout) : 4),
                     { { "FIRST", stage.first },
                       { "TARGETS", stage.targets },
                       { "STREAM", stage.kind != FM_STAGE_COLLIDE },
                       { "COLLIDE", collides },
                       { "COLLISION", collides ? (int)domain->collision : 0 },
                       { "SMAGORINSKY", collides && domain->smagorinsky > 0 } } };
}

fm_status fm_lbm_compile(fm_device *device, int variant, const fm_domain *domain,
                         fm_lbm_programs *programs)
{
    const fm_lbm_variant *layout = fm_lbm_variant_of(domain, variant);
    FM_TRY(fm_lbm_check_suits(device, variant, domain));
    for (int i = 0; i < layout->stage_count; i++)
        FM_TRY(compile(device, variant, domain, stage_shader(layout, layout->stages[i], domain),
                       &programs->stages[i]));
    for (int wanted = 0; wanted < (int)FM_COUNT(programs->fields); wanted++)
        FM_TRY(compile(device, variant, domain,
                       (shader){ "lbm/fields.glsl",
                                 false,
                                 wanted == FM_WANT_FIELDS ? 4 : 1,
                                 { { "WANTED", wanted } } },
                       &programs->fields[wanted]));
    for (int apart = fm_collides_apart(layout), i = 0; i <= apart; i++)
        FM_TRY(compile(device, variant, domain,
                       (shader){ "lbm/force.glsl", true, 4, { { "GROUPS", apart + i } } },
                       &programs->forces[i]));

    const fm_define four_numbers[] = { { "FM_NUMBERS", 4 }, { 0 } };
    fm_grid_desc grid = fm_lbm_grid(device, variant, domain);
    FM_TRY(fm_halo_compile(device, &grid));
    FM_TRY(fm_texture_sum_compile(device, &(fm_program *){ NULL }));
    FM_TRY(fm_program_get(device, "lbm/outlet.glsl", four_numbers, &programs->outlet));
    return fm_program_get(device, "lbm/change.glsl", four_numbers, &programs->change);
}
