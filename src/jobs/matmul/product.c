/* The passes of a product: pack both panels, multiply them onto the sums, and at last unpack. */
#include "jobs/matmul/product.h"

/* A turn of the loop is all or nothing, and without loops so is a pass. */
static int padded(const fm_product *product, int terms)
{
    const fm_plan *plan = product->plan;
    int unit = product->device->caps.loop_limit ? plan->variant->terms_per_turn : plan->pass_terms;
    return FM_ROUND_UP(terms, unit);
}

static fm_rect packed_area(const fm_packing *packing, int groups, int terms)
{
    int along_terms = (int)((float)terms * packing->pixels_per_term);
    int along_groups = (int)((float)groups * packing->pixels_per_group);
    return packing->terms_along_x ? (fm_rect){ 0, 0, along_terms, along_groups }
                                  : (fm_rect){ 0, 0, along_groups, along_terms };
}

static fm_status allocate_packed(fm_product *product, int terms)
{
    const fm_variant *variant = product->plan->variant;
    fm_rect a = packed_area(variant->a, product->band, terms);
    fm_rect b = packed_area(variant->b, product->groups, terms);
    /* Rows a power of two apart would all compete for the same few lines of a CPU's cache. */
    int stagger = variant->a_from_constants ? 0 : 4;
    FM_TRY(fm_texture_new(product->device, &product->packed_a, a.width + stagger, a.height, 4));
    return fm_texture_new(product->device, &product->packed_b, b.width + stagger, b.height, 4);
}

fm_status fm_product_begin(fm_product *product, fm_device *device, const fm_plan *plan, int rows,
                           int columns, int panel_terms)
{
    const fm_variant *variant = plan->variant;
    *product = (fm_product){
        .device = device,
        .plan = plan,
        .rows = rows,
        .columns = columns,
        .band = FM_ROUND_UP(FM_DIVIDE_UP(rows, variant->rows), variant->team),
        .groups =
            FM_ROUND_UP(FM_DIVIDE_UP(columns, variant->columns), variant->team * variant->fold),
    };
    return variant->a ? allocate_packed(product, padded(product, panel_terms)) : FM_OK;
}

/* The uniforms that lead a shader through a panel. */
typedef struct walk {
    fm_uniform start, next_line, next_term;
} walk;

static walk walk_of(fm_panel panel, const char *start, const char *next_line, const char *next_term)
{
    float along_x = panel.terms_along_x ? 1.0F : 0.0F, along_y = 1 - along_x;
    return (walk){ { start, { (float)panel.start.x + 0.5F, (float)panel.start.y + 0.5F } },
                   { next_line, { along_y, along_x } },
                   { next_term, { along_x, along_y } } };
}

/* Which of an operand's lines share a packed texel. */
typedef struct grouping {
    int groups, lines_per_group, lines_per_channel;
} grouping;

static fm_uniform step_uniform(const char *name, fm_packing_step step, grouping lines)
{
    int line = step.groups * lines.lines_per_group + step.halves * 4 * lines.lines_per_channel;
    return (fm_uniform){ name, { (float)line, (float)step.terms } };
}

static fm_status pack(const fm_product *product, fm_panel panel, int terms,
                      const fm_packing *packing, grouping lines, const fm_texture *packed)
{
    walk source = walk_of(panel, "start", "next_line", "next_term");
    fm_pass pass = {
        .program = product->plan->pack,
        .inputs = { { "matrix", panel.start.texture } },
        .uniforms = { source.start,
                      source.next_line,
                      source.next_term,
                      { "terms", { (float)terms } },
                      step_uniform("per_pair_x", packing->per_pair_x, lines),
                      step_uniform("within_pair_x", packing->within_pair_x, lines),
                      step_uniform("per_pair_y", packing->per_pair_y, lines),
                      step_uniform("within_pair_y", packing->within_pair_y, lines),
                      { "lines_per_channel", { (float)lines.lines_per_channel } } },
        .targets = packed,
        .target_count = 1,
        .area = packed_area(packing, lines.groups, padded(product, terms)),
        .cost = 5 * FM_FETCH_COST,
    };
    return fm_pass_run(product->device, &pass);
}

/* Allocated on first use, so a product of one pass never needs the second set. */
static fm_status allocate_sums(fm_product *product, fm_texture *sums)
{
    const fm_variant *variant = product->plan->variant;
    for (int i = 0; i < variant->rows && !sums[i].id; i++)
        FM_TRY(fm_texture_new(product->device, &sums[i], product->groups / variant->fold,
                              product->band * variant->fold, variant->columns));
    return FM_OK;
}

static fm_panel skip_terms(fm_panel panel, int terms)
{
    *(panel.terms_along_x ? &panel.start.x : &panel.start.y) += terms;
    return panel;
}

static fm_status multiply(fm_product *product, fm_panel a, fm_panel b, int first_term, int terms)
{
    fm_device *device = product->device;
    const fm_variant *variant = product->plan->variant;
    fm_texture *sums = product->sums[product->passes % 2];
    FM_TRY(allocate_sums(product, sums));

    fm_texture zeros[FM_MAX_TARGETS];
    for (int i = 0; i < variant->rows; i++)
        zeros[i] = device->zero;
    walk in_a = walk_of(skip_terms(a, first_term), "a_start", "a_next_row", "a_next_term");
    walk in_b = walk_of(skip_terms(b, first_term), "b_start", "b_next_column", "b_next_term");
    int first_turn = first_term / variant->terms_per_turn;
    int turns = padded(product, terms) / variant->terms_per_turn;

    fm_pass pass = {
        .program = product->plan->multiply,
        .inputs = { { "a", variant->a ? &product->packed_a : a.start.texture },
                    { "b", variant->b ? &product->packed_b : b.start.texture },
                    { "earlier",
                      product->passes ? product->sums[1 - product->passes % 2] : zeros } },
        .uniforms = { { "first_turn", { (float)first_turn } },
                      { "turns", { (float)turns } },
                      { "terms", { (float)terms } },
                      in_a.start,
                      in_a.next_line,
                      in_a.next_term,
                      in_b.start,
                      in_b.next_line,
                      in_b.next_term },
        .targets = sums,
        .target_count = variant->rows,
        .area = fm_whole(sums),
        .cost = (double)variant->cost_per_term * padded(product, terms) +
                2.0 * FM_FETCH_COST * variant->rows,
        .loop_turns = device->caps.loop_limit ? turns : 0,
        .progress = 2.0 * product->rows * product->columns * terms,
        .constants = variant->a_from_constants ? &product->packed_a : NULL,
        .band_height = variant->fold,
    };
    product->passes++;
    return fm_pass_run(device, &pass);
}

/* Adds the running sums to a level's, and leaves the result as the running sums. */
static fm_status take_in(fm_product *product, int level)
{
    fm_texture *running = product->sums[1 - product->passes % 2],
               *spare = product->sums[product->passes % 2];
    FM_TRY(allocate_sums(product, spare));
    for (int i = 0; i < product->plan->variant->rows; i++) {
        fm_pass pass = { .program = product->plan->add,
                         .inputs = { { "one", &running[i] },
                                     { "other", &product->levels[level].sums[i] } },
                         .targets = &spare[i],
                         .target_count = 1,
                         .area = fm_whole(&spare[i]),
                         .cost = 3 * FM_FETCH_COST };
        FM_TRY(fm_pass_run(product->device, &pass));
        fm_texture_swap(&running[i], &spare[i]);
    }
    return FM_OK;
}

/* Like a counter's digits: a level that is full passes its sum on, and starts again. */
static fm_status keep_chain_short(fm_product *product)
{
    enum {
        LONGEST_CHAIN = 16
    };
    if (!product->plan->add || product->passes < LONGEST_CHAIN)
        return FM_OK;
    int level = 0;
    for (;; level++) {
        if (product->levels[level].count > 0)
            FM_TRY(take_in(product, level));
        if (++product->levels[level].count < LONGEST_CHAIN || level + 1 == FM_SUM_LEVELS)
            break;
        product->levels[level].count = 0;
    }
    for (int i = 0; i < FM_MAX_TARGETS; i++)
        fm_texture_swap(&product->levels[level].sums[i],
                        &product->sums[1 - product->passes % 2][i]);
    product->passes = 0;
    return FM_OK;
}

fm_status fm_product_add(fm_product *product, fm_panel a, fm_panel b, int terms)
{
    const fm_plan *plan = product->plan;
    if (plan->variant->a) {
        grouping far_apart_rows = { product->band, 1, product->band };
        grouping adjacent_columns = { product->groups, 4, 1 };
        FM_TRY(pack(product, a, terms, plan->variant->a, far_apart_rows, &product->packed_a));
        FM_TRY(pack(product, b, terms, plan->variant->b, adjacent_columns, &product->packed_b));
    }
    for (int first = 0; first < terms; first += plan->pass_terms) {
        FM_TRY(keep_chain_short(product));
        FM_TRY(multiply(product, a, b, first, FM_MIN(plan->pass_terms, terms - first)));
    }
    return FM_OK;
}

fm_status fm_product_store(fm_product *product, fm_place c)
{
    const fm_variant *variant = product->plan->variant;
    const fm_texture *sums = product->sums[1 - product->passes % 2];
    for (int level = 0; level < FM_SUM_LEVELS; level++)
        if (product->levels[level].count > 0)
            FM_TRY(take_in(product, level));
    for (int row = 0; row < product->rows; row += product->band, sums++) {
        fm_rect area = { c.x, c.y + row, product->columns,
                         FM_MIN(product->band, product->rows - row) };
        fm_pass pass = {
            .program = product->plan->unpack,
            .inputs = { { "sums", sums } },
            .uniforms = { { "origin", { (float)area.x, (float)area.y } },
                          { "channels", { (float)variant->columns } },
                          { "fold", { (float)variant->fold } } },
            .targets = c.texture,
            .target_count = 1,
            .area = area,
            .cost = 2 * FM_FETCH_COST,
        };
        FM_TRY(fm_pass_run(product->device, &pass));
    }
    return FM_OK;
}

void fm_product_end(fm_product *product)
{
    fm_texture_free(product->device, &product->packed_a);
    fm_texture_free(product->device, &product->packed_b);
    for (int i = 0; i < FM_MAX_TARGETS; i++) {
        fm_texture_free(product->device, &product->sums[0][i]);
        fm_texture_free(product->device, &product->sums[1][i]);
        for (int level = 0; level < FM_SUM_LEVELS; level++)
            fm_texture_free(product->device, &product->levels[level].sums[i]);
    }
}
