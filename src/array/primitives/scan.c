/* A tile at a time: totals on the way up a tree, and prefixes on the way down. */
#include "array/primitives/primitives.h"
#include "device/texture_sum.h"

enum {
    TOTALS,
    PREFIX,
    LAST_PREFIX
};

typedef struct scan {
    const fm_array *array;
    size_t tile;
    fm_program *programs[3];
    double carried; /* the sum of the tiles before; of integers, its low 32 bits */
} scan;

fm_status fm_scan_compile(fm_device *device, fm_type type, fm_program *programs[3])
{
    for (int i = TOTALS; i <= LAST_PREFIX; i++)
        FM_TRY(fm_element_program(
            device, i == TOTALS ? "scan/totals.glsl" : "scan/prefix.glsl", type, type != FM_FLOAT32,
            (fm_define[]){ { "LAST", i == LAST_PREFIX }, { 0 } }, &programs[i]));
    return FM_OK;
}

fm_status fm_overflow_compile(fm_device *device, fm_type type, fm_program **program)
{
    return fm_element_program(device, "scan/overflow.glsl", type, false, NULL, program);
}

static fm_status carry(scan *s, const fm_texture *total, const fm_texture *before)
{
    fm_device *device = s->array->device;
    fm_type type = s->array->type;
    float real = (float)s->carried;
    uint32_t word = type ? (uint32_t)s->carried : 0;
    FM_TRY(fm_texture_write(device, before, fm_whole(before), type ? (void *)&word : &real, 1));
    double value = 0;
    if (s->tile + 1 < s->array->layout.tile_count)
        FM_TRY(fm_read_element(device, total, type ? FM_UINT32 : FM_FLOAT32, 0, 0, &value));
    s->carried = type ? word + (uint32_t)value : s->carried + value;
    return FM_OK;
}

static fm_status scan_level(scan *s, const fm_texture *source, const fm_texture *target);

static fm_status up_and_down(scan *s, const fm_texture *source, const fm_texture *target,
                             fm_texture spare[2])
{
    fm_device *device = s->array->device;
    bool is_tile = source == &s->array->grid.textures[s->tile], across = source->width > 1;
    const fm_texture *totals = &spare[0], *before = &spare[1];
    for (int i = 0; i < 2; i++)
        FM_TRY(fm_texture_new_as(device, &spare[i], FM_DIVIDE_UP(source->width, 4),
                                 across ? source->height : FM_DIVIDE_UP(source->height, 4), 1,
                                 source->storage));
    fm_pass pass = { s->programs[TOTALS],
                     { { "source", source }, { "before", before } },
                     .uniforms[FM_ELEMENT_UNIFORMS] = { "along",
                                                        { across ? 1 : 0, across ? 0 : 1 } },
                     .cost = 8 * FM_FETCH_COST };
    if (is_tile)
        fm_describe_tile(&pass, s->array, s->tile);
    else
        fm_describe_texture(&pass, source);
    FM_TRY(fm_draw_whole(device, &pass, totals));
    FM_TRY(totals->width * totals->height > 1 ? scan_level(s, totals, before)
                                              : carry(s, totals, before));
    pass.program = s->programs[is_tile ? LAST_PREFIX : PREFIX];
    return fm_draw_whole(device, &pass, target);
}

static fm_status scan_level(scan *s, const fm_texture *source, const fm_texture *target)
{
    fm_texture spare[2] = { { 0 } };
    fm_status status = up_and_down(s, source, target, spare);
    fm_texture_free(s->array->device, &spare[0]);
    fm_texture_free(s->array->device, &spare[1]);
    return status;
}

static fm_status check_overflow(const scan *s, const fm_texture *sums)
{
    const fm_array *array = s->array;
    fm_device *device = array->device;
    fm_texture marks;
    double counts[4] = { 0 };
    fm_pass pass = { .inputs = { { "source", &array->grid.textures[s->tile] }, { "sums", sums } },
                     .cost = 3 * FM_FETCH_COST };
    fm_describe_tile(&pass, array, s->tile);
    FM_TRY(fm_overflow_compile(device, array->type, &pass.program));
    FM_TRY(fm_texture_new_as(device, &marks, sums->width, sums->height, 1, FM_BYTE));
    fm_status status = fm_draw_whole(device, &pass, &marks);
    if (status == FM_OK)
        status = fm_texture_sum(device, &marks, fm_whole(&marks), counts);
    fm_texture_free(device, &marks);
    if (status == FM_OK && counts[0] > 0)
        return FM_FAIL(FM_E_RANGE,
                       "the prefix sums overflow %s; as float32 they would only be rounded",
                       fm_type_names[array->type]);
    return status;
}

fm_status fm_scan_array(const fm_array *array, fm_array *sums)
{
    scan s = { array };
    FM_TRY(fm_scan_compile(array->device, array->type, s.programs));
    for (; s.tile < array->layout.tile_count; s.tile++) {
        FM_TRY(scan_level(&s, &array->grid.textures[s.tile], &sums->grid.textures[s.tile]));
        if (array->type != FM_FLOAT32)
            FM_TRY(check_overflow(&s, &sums->grid.textures[s.tile]));
    }
    return FM_OK;
}
