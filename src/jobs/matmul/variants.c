#include "jobs/matmul/variants.h"

#include <float.h>

/* x counts terms and y counts groups. */
static const fm_packing in_rows = {
    .per_pair_x = { .terms = 2 },
    .within_pair_x = { .terms = 1 },
    .per_pair_y = { .groups = 2 },
    .within_pair_y = { .groups = 1 },
    .terms_along_x = true,
    .pixels_per_term = 1,
    .pixels_per_group = 1,
};

/* The same, with a row for each half of a group. */
static const fm_packing in_two_rows = {
    .per_pair_x = { .terms = 2 },
    .within_pair_x = { .terms = 1 },
    .per_pair_y = { .groups = 1 },
    .within_pair_y = { .halves = 1 },
    .terms_along_x = true,
    .pixels_per_term = 1,
    .pixels_per_group = 2,
};

/* Four terms to a 2 x 2 block, which a GPU fetches for a quad in one cycle. */
static const fm_packing in_blocks = {
    .per_pair_x = { .terms = 4 },
    .within_pair_x = { .terms = 1 },
    .per_pair_y = { .groups = 1 },
    .within_pair_y = { .terms = 2 },
    .terms_along_x = true,
    .pixels_per_term = 0.5F,
    .pixels_per_group = 2,
};

/* A row is one strip's uniform block, in the order in which the shader reads it. */
static const fm_packing as_constants = {
    .per_pair_x = { .terms = 1 },
    .within_pair_x = { .halves = 1 },
    .per_pair_y = { .groups = 2 },
    .within_pair_y = { .groups = 1 },
    .terms_along_x = true,
    .pixels_per_term = 2,
    .pixels_per_group = 1,
};

/* Each term is a copy of the strip, two pixels high. */
static const fm_packing in_strips = {
    .per_pair_x = { .groups = 4 },
    .within_pair_x = { .groups = 2 },
    .per_pair_y = { .terms = 1 },
    .within_pair_y = { .groups = 1 },
    .pixels_per_term = 2,
    .pixels_per_group = 0.5F,
};

const fm_variant fm_variants[FM_VARIANT_COUNT] = {
    [FM_STRIP] = { .name = "strip",
                   .file = "matmul/strip.glsl",
                   .a = &as_constants,
                   .b = &in_strips,
                   .rows = 8,
                   .columns = 4,
                   .team = 1,
                   .fold = 2,
                   .terms_per_turn = 8,
                   .most_terms = 1024,
                   .cost_per_term = 32 + FM_FETCH_COST,
                   .glsl = 130,
                   .a_from_constants = true },
    [FM_QUAD] = { .name = "quad",
                  .file = "matmul/quad.glsl",
                  .a = &in_blocks,
                  .b = &in_blocks,
                  .rows = 4,
                  .columns = 4,
                  .team = 2,
                  .fold = 1,
                  .terms_per_turn = 16,
                  .most_terms = 512,
                  .cost_per_term = 16 + FM_FETCH_COST,
                  .glsl = 120 },
    [FM_TALL] = { .name = "tall",
                  .file = "matmul/tile.glsl",
                  .a = &in_two_rows,
                  .b = &in_rows,
                  .rows = 8,
                  .columns = 4,
                  .team = 1,
                  .fold = 1,
                  .terms_per_turn = 4,
                  .most_terms = 512,
                  .cost_per_term = 32 + 3 * FM_FETCH_COST,
                  .glsl = 130 },
    [FM_TILE] = { .name = "tile",
                  .file = "matmul/tile.glsl",
                  .a = &in_rows,
                  .b = &in_rows,
                  .rows = 4,
                  .columns = 4,
                  .team = 1,
                  .fold = 1,
                  .terms_per_turn = 4,
                  .most_terms = 512,
                  .unrolled_terms = 8,
                  .cost_per_term = 16 + 2 * FM_FETCH_COST,
                  .glsl = 110 },
    [FM_ROW] = { .name = "row",
                 .file = "matmul/tile.glsl",
                 .a = &in_rows,
                 .b = &in_rows,
                 .rows = 1,
                 .columns = 4,
                 .team = 1,
                 .fold = 1,
                 .terms_per_turn = 4,
                 .most_terms = 512,
                 .unrolled_terms = 8,
                 .cost_per_term = 4 + 2 * FM_FETCH_COST,
                 .glsl = 110 },
    [FM_TEAM] = { .name = "team",
                  .file = "matmul/team.glsl",
                  .rows = 1,
                  .columns = 1,
                  .team = 2,
                  .fold = 1,
                  .terms_per_turn = 4,
                  .most_terms = 512,
                  .cost_per_term = 1 + FM_FETCH_COST,
                  .glsl = 110 },
    [FM_SIMPLE] = { .name = "simple",
                    .file = "matmul/simple.glsl",
                    .rows = 1,
                    .columns = 1,
                    .team = 1,
                    .fold = 1,
                    .terms_per_turn = 1,
                    .most_terms = 1024,
                    .cost_per_term = 1 + 2 * FM_FETCH_COST,
                    .glsl = 110 },
};

static int terms_in_a_pass(const fm_caps *caps, const fm_variant *variant)
{
    if (caps->loop_limit == 0)
        return caps->float_textures ? variant->unrolled_terms : variant->terms_per_turn == 1;
    int terms = FM_MIN(variant->most_terms, caps->loop_limit * variant->terms_per_turn);
    if (variant->a_from_constants)
        terms = FM_MIN(terms, caps->uniform_block / (variant->rows * (int)sizeof(float)));
    return terms < variant->terms_per_turn ? 0 : fm_power_of_two_within(terms);
}

fm_status fm_plan_variant(fm_device *device, int variant_number, fm_plan *plan)
{
    const fm_variant *variant = &fm_variants[variant_number];
    const fm_caps *caps = &device->caps;
    *plan = (fm_plan){ .variant = variant, .pass_terms = terms_in_a_pass(caps, variant) };
    if (variant->a && !caps->float_textures)
        return FM_FAIL(FM_E_UNSUPPORTED, "matmul variant '%s' needs float textures", variant->name);
    if (variant_number == FM_TEAM && caps->float_textures)
        return FM_FAIL(FM_E_UNSUPPORTED, "matmul variant '%s' needs the profile rgba8",
                       variant->name);
    if (variant->team > 1 && !caps->derivatives)
        return FM_FAIL(FM_E_UNSUPPORTED, "matmul variant '%s' needs derivatives", variant->name);
    if (plan->pass_terms == 0 || caps->glsl < variant->glsl || caps->draw_buffers < variant->rows)
        return FM_FAIL(FM_E_UNSUPPORTED, "matmul variant '%s' needs GLSL %d, %d target(s)%s%s",
                       variant->name, variant->glsl, variant->rows,
                       variant->unrolled_terms ? "" : ", loops",
                       variant->a_from_constants ? ", uniform blocks" : "");

    const fm_define defines[] = { { "ROWS", variant->rows },
                                  { "TERMS", plan->pass_terms },
                                  { "TURNS", plan->pass_terms / variant->terms_per_turn },
                                  { 0 } };
    FM_TRY(fm_program_get(device, variant->file, defines, &plan->multiply));
    if (variant->a)
        FM_TRY(fm_program_get(device, "matmul/pack.glsl", NULL, &plan->pack));
    if (caps->mantissa_bits < FLT_MANT_DIG)
        FM_TRY(fm_program_get(device, "matmul/add.glsl", NULL, &plan->add));
    return fm_program_get(device, "matmul/unpack.glsl", NULL, &plan->unpack);
}
