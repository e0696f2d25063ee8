/* A tile's boundaries on the device: a table of its different rules, and each cell's place in it.
 */
#include <string.h>

#include "base/buffer.h"
#include "jobs/lbm/lattice.h"

enum {
    RECENT_RULES = 4096
};

typedef struct survey {
    size_t textures;
    float *rules; /* each has a texel for every texture */
    size_t count, capacity;
    uint32_t recent[RECENT_RULES]; /* by hash: most rules are the same as an earlier one */
    uint32_t latest;
    int width, height; /* of `numbers` */
    uint32_t *numbers; /* each cell's rule */
    bool *marks;       /* whether each texel has one */
} survey;

static bool is_rule(const survey *s, uint32_t number, const float *texels)
{
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a needless second entry is harmless */
    return number < s->count &&
           memcmp(&s->rules[4 * s->textures * number], texels, sizeof(float[4]) * s->textures) == 0;
}

/* Leaves its number in `latest`. */
static fm_status number_rule(survey *s, const float *texels)
{
    size_t bytes = sizeof(float[4]) * s->textures;
    if (is_rule(s, s->latest, texels))
        return FM_OK;
    uint32_t *recent = &s->recent[fm_hash(FM_HASH_START, texels, bytes) % RECENT_RULES];
    if (!is_rule(s, *recent, texels)) {
        float *rules = fm_grow(s->rules, s->count + 1, &s->capacity, bytes);
        if (!rules)
            return FM_OUT_OF_MEMORY();
        s->rules = rules;
        memcpy(&rules[4 * s->textures * s->count], texels, bytes);
        *recent = (uint32_t)s->count++;
    }
    s->latest = *recent;
    return FM_OK;
}

/* The form that costs the shader least; see glsl/lbm/boundary.glsl. True if the obstacle has a
 * part in it. */
static bool encode(const fm_domain *domain, const fm_rule *rule, float *texels)
{
    bool has_obstacle = false;
    for (int way = 0; way < fm_way_count(domain); way++) {
        float q = rule->wall[way];
        int wall = way < 16 ? way / 4 * 8 + way % 4 : 2 * way;
        texels[wall] = q > 0 ? 2 + (1 - 2 * q) / (1 + 2 * q) : 4 * q;
        texels[wall + (way < 16 ? 4 : 1)] = rule->push[way];
        has_obstacle |= q > 0;
    }
    return has_obstacle;
}

static void widen_to(fm_box *box, const int at[3])
{
    bool was_empty = fm_is_empty_box(*box);
    for (int axis = 0; axis < 3; axis++) {
        box->first[axis] = was_empty ? at[axis] : FM_MIN(box->first[axis], at[axis]);
        box->end[axis] = FM_MAX(box->end[axis], at[axis] + 1);
    }
}

static fm_status survey_cells(survey *s, const fm_lbm *lbm, const fm_boundary *boundary,
                              fm_lbm_tile *tile)
{
    float texels[4 * FM_LBM_RULE_TEXTURES] = { 0 };
    int side = lbm->layout->side, place[2];
    fm_box cells = tile->cells;
    for (int axis = 0; axis < 2; axis++)
        cells.end[axis] = FM_ROUND_UP(cells.end[axis], side);
    tile->near_obstacle = (fm_box){ { 0 } };
    FM_TRY(number_rule(s, texels));
    FM_EACH_CELL (at, cells) {
        fm_rule rule;
        if (!fm_find_rule(boundary, at, &rule))
            continue;
        if (encode(boundary->domain, &rule, texels))
            widen_to(&tile->near_obstacle, at);
        FM_TRY(number_rule(s, texels));
        fm_lbm_locate(lbm, tile, at, place);
        s->numbers[place[1] * s->width + place[0]] = s->latest;
        s->marks[place[1] / side * (s->width / side) + place[0] / side] = true;
    }
    return FM_OK;
}

static fm_status upload(fm_device *device, const survey *s, fm_lbm_tile *tile, float *row)
{
    int columns = FM_MIN((int)ceil(sqrt((double)s->count)), fm_widest_of_four(device));
    int rows = FM_DIVIDE_UP((int)s->count, columns);
    for (size_t part = 0; part < s->textures; part++) {
        FM_TRY(fm_texture_new(device, &tile->rules[part], columns, rows, 4));
        for (int y = 0; y < rows; y++) {
            fm_rect area = { 0, y, FM_MIN(columns, (int)s->count - y * columns), 1 };
            for (size_t x = 0; x < (size_t)area.width; x++)
                memcpy(row + 4 * x,
                       &s->rules[4 * (s->textures * ((size_t)(y * columns) + x) + part)],
                       sizeof(float[4]));
            FM_TRY(fm_texture_write(device, &tile->rules[part], area, row, 0));
        }
    }
    FM_TRY(fm_texture_new_as(device, &tile->rule_places, s->width, s->height, 4, FM_BYTE));
    const uint32_t *number = s->numbers;
    for (fm_rect area = { 0, 0, s->width, 1 }; area.y < s->height; area.y++) {
        for (int x = 0; x < area.width; x++, number++) {
            int place[2] = { (int)*number % columns, (int)*number / columns };
            for (int byte = 0; byte < 4; byte++)
                row[4 * x + byte] = (float)(place[byte % 2] >> byte / 2 * 8 & 255) / 255;
        }
        FM_TRY(fm_texture_write(device, &tile->rule_places, area, row, 0));
    }
    return FM_OK;
}

fm_status fm_lbm_load_rules(fm_lbm *lbm, const fm_boundary *boundary, fm_lbm_tile *tile)
{
    survey s = { .textures = fm_is_3d(&lbm->domain) ? FM_LBM_RULE_TEXTURES : 4,
                 .width = tile->place.planes->width * lbm->layout->side,
                 .height = tile->place.planes->height * lbm->layout->side };
    size_t cells = (size_t)s.width * (size_t)s.height;
    s.numbers = calloc(cells, sizeof *s.numbers);
    s.marks = calloc(cells, sizeof *s.marks);
    float *row = malloc(((size_t)FM_MAX(s.width, s.height) + 1) * sizeof(float[4]));
    fm_status status =
        s.numbers && s.marks && row ? survey_cells(&s, lbm, boundary, tile) : FM_OUT_OF_MEMORY();
    if (status == FM_OK)
        status = fm_lbm_find_edges(lbm, tile, s.marks);
    if (status == FM_OK)
        status = upload(lbm->device, &s, tile, row);
    free(s.rules);
    free(s.numbers);
    free(s.marks);
    free(row);
    return status;
}
