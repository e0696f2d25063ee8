#include "jobs/lbm/variants.h"

#include "device/texture_sum.h"
#include "jobs/lbm/geometry.h"

const fm_lbm_variant fm_lbm_variants[FM_LBM_VARIANT_COUNT] = {
    [FM_LBM_BLOCK] = { "block", 2, 6 },
    [FM_LBM_CELL] = { "cell", 1, 3 },
    [FM_LBM_SPLIT] = { "split", 1, 3, .split = true },
};

fm_status fm_lbm_check_suits(fm_device *device, int variant, const fm_lbm_desc *desc)
{
    const fm_lbm_variant *layout = &fm_lbm_variants[variant];
    bool odd_period = (fm_lbm_is_periodic(desc, 0) && desc->width % layout->side) ||
                      (fm_lbm_is_periodic(desc, 1) && desc->height % layout->side);
    bool packed = !device->caps.float_textures;
    const char *need =
        packed && variant == FM_LBM_BLOCK                   ? "float textures"
        : desc->half_storage && !device->caps.half_textures ? "half-float textures for half storage"
        : !packed && device->caps.draw_buffers < layout->textures ? "more render targets"
        : desc->half_storage && device->caps.mantissa_bits < 24   ? "24-bit floats for half storage"
        : variant == FM_LBM_BLOCK && desc->collision != FM_LBM_REGULARISED
            ? "the regularised collision"
        : odd_period ? "an even number of cells between periodic sides"
                     : NULL;
    return need ? FM_FAIL(FM_E_UNSUPPORTED, "lbm variant '%s' needs %s", layout->name, need)
                : FM_OK;
}

fm_grid_desc fm_lbm_grid(const fm_device *device, int variant, const fm_lbm_desc *desc)
{
    enum {
        LARGEST_TILE = 4096
    };
    const fm_lbm_variant *layout = &fm_lbm_variants[variant];
    /* A tile's fields must fit a texture too, at a texel for each cell. */
    int side = FM_MIN(fm_widest_of_four(device), LARGEST_TILE) / layout->side;
    return (fm_grid_desc){ { (size_t)desc->width, (size_t)desc->height },
                           layout->textures,
                           4,
                           variant == FM_LBM_BLOCK ? 4 : 1,
                           desc->half_storage ? FM_HALF : FM_SINGLE,
                           layout->side,
                           { side, side },
                           .has_halo = true,
                           .is_periodic = { fm_lbm_is_periodic(desc, 0),
                                            fm_lbm_is_periodic(desc, 1) } };
}

fm_status fm_lbm_compile(fm_device *device, int variant, const fm_lbm_desc *desc,
                         fm_lbm_programs *programs)
{
    const fm_lbm_variant *layout = &fm_lbm_variants[variant];
    int edge_targets = layout->split ? 1 : layout->textures;
    const struct {
        fm_program **program;
        const char *file;
        int targets;
        bool edges, stream, collide, diagonals;
    } shaders[] = {
        { &programs->bulk, "lbm/step.glsl", layout->textures, false, true, !layout->split },
        { &programs->edges[0], "lbm/step.glsl", edge_targets, true, true, !layout->split },
        { &programs->edges[1], "lbm/step.glsl", edge_targets, true, true, !layout->split,
          layout->split },
        { &programs->collide, "lbm/step.glsl", layout->textures, false, !layout->split, true },

        { &programs->fields, "lbm/fields.glsl", 1 },
        { &programs->forces[0], "lbm/force.glsl", 1, true },
        { &programs->forces[1], "lbm/force.glsl", 1, true, .diagonals = true },
    };
    FM_TRY(fm_lbm_check_suits(device, variant, desc));
    for (size_t i = 0; i < FM_COUNT(shaders); i++) {
        const fm_define defines[] = {
            { "BLOCKS", variant == FM_LBM_BLOCK },
            { "HALF", desc->half_storage != 0 },
            { "TARGETS", shaders[i].targets },
            { "EDGES", shaders[i].edges },
            { "STREAM", shaders[i].stream },
            { "COLLIDE", shaders[i].collide },
            { "COLLISION", shaders[i].collide ? (int)desc->collision : 0 },
            { "SMAGORINSKY", shaders[i].collide && desc->smagorinsky > 0 },
            { "DIAGONALS", shaders[i].diagonals },
            { "FM_NUMBERS", shaders[i].targets == 1 ? 4 : 9 },
            { 0 }
        };
        FM_TRY(fm_program_get(device, shaders[i].file, defines, shaders[i].program));
    }
    fm_program *other;
    fm_grid_desc grid = fm_lbm_grid(device, variant, desc);
    FM_TRY(fm_halo_compile(device, &grid, &other));
    FM_TRY(fm_texture_sum_compile(device, &other));
    return fm_program_get(device, "lbm/change.glsl", (fm_define[]){ { "FM_NUMBERS", 4 }, { 0 } },
                          &programs->change);
}
