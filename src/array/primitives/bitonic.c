/* The passes of a bitonic sort. A texel's number has the bits of its column, then its row, then its
 * tile. */
#include <math.h>
#include <stdlib.h>

#include "array/primitives/primitives.h"

enum {
    PACK = 4, /* after the four merges */
    UNPACK
};

typedef struct sort {
    fm_device *device;
    fm_program *programs[6];
    size_t tile_count;
    int column_bits, row_bits;
    fm_texture *keys, *merged; /* a texture for each tile */
    float last;
} sort;

fm_status fm_bitonic_compile(fm_device *device, fm_type type, fm_program *programs[6])
{
    bool words = fm_has_keys(device, type);
    /* All keys merge alike. */
    for (int i = 0; i < PACK; i++)
        FM_TRY(fm_element_program(
            device, "sort/bitonic.glsl", words ? FM_UINT32 : type, words,
            (fm_define[]){ { "MIRROR", i / 2 }, { "ENDS", i % 2 }, { "FM_NUMBERS", 4 }, { 0 } },
            &programs[i]));
    FM_TRY(fm_element_program(device, "sort/pack.glsl", type, words,
                              (fm_define[]){ { "FM_NUMBERS", 4 }, { 0 } }, &programs[PACK]));
    return fm_element_program(device, "sort/unpack.glsl", type, type != FM_FLOAT32, NULL,
                              &programs[UNPACK]);
}

/* Sets a round's two uniforms, and gives the bits in which its partner's tile differs. */
static size_t describe_round(const sort *s, size_t tile, int bit, bool mirror, fm_uniform *step,
                             fm_uniform *test)
{
    int starts[] = { 0, s->column_bits, s->column_bits + s->row_bits };
    int part = bit >= starts[2] ? 2 : bit >= starts[1], within = bit - starts[part];
    if (within < 0) /* no round: each texel meets itself */
        return 0;
    for (int axis = 0; axis < 2 && mirror; axis++)
        step->value[axis] = axis < part ? ldexpf(1, starts[axis + 1] - starts[axis]) : 1;
    if (part < 2) {
        step->value[part] = ldexpf(1, within + mirror);
        test->value[part] = ldexpf(0.5F, -within);
        return 0;
    }
    test->value[2] = tile >> within & 1 ? 0.75F : 0.25F;
    return ((size_t)1 << (within + mirror)) - mirror;
}

static fm_status merge_tile(const sort *s, size_t tile, int bit, bool mirror, double progress)
{
    fm_texture sources[4];
    fm_pass pass = { s->programs[2 * mirror + (bit < 2)],
                     { { "tiles", sources } },
                     { [FM_ELEMENT_UNIFORMS] = { "first_step" },
                       { "first_bit" },
                       { "second_step" },
                       { "second_bit" },
                       { "heights" },
                       { "per_row" },
                       { "per_column", { 1 / (float)s->keys->width } },
                       { "LAST", { s->last } } },
                     .cost = 8 * FM_FETCH_COST,
                     .progress = progress };
    fm_uniform *u = pass.uniforms + FM_ELEMENT_UNIFORMS;
    fm_describe_texture(&pass, &s->keys[tile]);
    size_t first = describe_round(s, tile, bit, mirror, &u[0], &u[1]);
    size_t second = describe_round(s, tile, bit - 1, false, &u[2], &u[3]);
    for (size_t i = 0; i < 4; i++) {
        size_t other = tile ^ (i % 2 ? first : 0) ^ (i / 2 ? second : 0);
        sources[i] = s->keys[other < s->tile_count ? other : tile];
        u[4].value[i] = other < s->tile_count ? (float)sources[i].height : 0;
        u[5].value[i] = 1 / (float)sources[i].height;
    }
    return fm_draw_whole(s->device, &pass, &s->merged[tile]);
}

static fm_status merge_all(sort *s, size_t rows)
{
    int bits = s->column_bits + fm_bits_for(rows), passes = (bits + 1) * (bits + 1) / 4;
    fm_progress_start(s->device, "sort", (double)s->tile_count * passes);
    for (int top = 0; top < bits; top++) {
        for (int bit = top; bit >= 0; bit -= 2) {
            for (size_t tile = 0; tile < s->tile_count; tile++)
                FM_TRY(merge_tile(s, tile, bit, bit == top, 1));
            fm_texture *spent = s->keys;
            s->keys = s->merged;
            s->merged = spent;
        }
    }
    return FM_OK;
}

static fm_status run(sort *s, const fm_array *array, fm_array *sorted)
{
    fm_device *device = s->device;
    FM_TRY(fm_bitonic_compile(device, array->type, s->programs));
    for (size_t i = 0; i < 2 * s->tile_count; i++)
        FM_TRY(fm_texture_new_as(device, &s->keys[i], FM_DIVIDE_UP(array->layout.width, 4),
                                 array->grid.textures[i % s->tile_count].height, 4,
                                 fm_has_keys(device, array->type) ? FM_WORD : FM_SINGLE));
    fm_pass pass = { s->programs[PACK], .uniforms[FM_ELEMENT_UNIFORMS] = { "LAST", { s->last } },
                     .cost = 6 * FM_FETCH_COST };
    for (size_t tile = 0; tile < s->tile_count; tile++) {
        pass.inputs[0] = (fm_input){ "source", &array->grid.textures[tile] };
        fm_describe_tile(&pass, array, tile);
        FM_TRY(fm_draw_whole(device, &pass, &s->keys[tile]));
    }
    FM_TRY(merge_all(s, array->layout.height));
    pass.program = s->programs[UNPACK];
    for (size_t tile = 0; tile < s->tile_count; tile++) {
        pass.inputs[0].textures = &s->keys[tile];
        FM_TRY(fm_draw_whole(device, &pass, &sorted->grid.textures[tile]));
    }
    return FM_OK;
}

fm_status fm_bitonic_sort(const fm_array *array, fm_array *sorted)
{
    fm_device *device = array->device;
    size_t tiles = array->layout.tile_count;
    fm_texture *textures = calloc(2 * tiles, sizeof *textures);
    if (!textures)
        return FM_OUT_OF_MEMORY();
    double largest = ldexp(2 - ldexp(2, -device->caps.mantissa_bits), device->caps.max_exponent);
    sort s = { device,
               .tile_count = tiles,
               .column_bits = fm_bits_for(FM_DIVIDE_UP((size_t)array->layout.width, 4)),
               .row_bits = fm_bits_for((size_t)array->layout.side),
               .keys = textures,
               .merged = textures + tiles,
               .last = device->caps.infinities ? NAN : (float)largest };
    fm_status status = run(&s, array, sorted);
    for (size_t i = 0; i < 2 * tiles; i++)
        fm_texture_free(device, &textures[i]);
    free(textures);
    return status;
}
