/* A tile's boundaries on the device: a table of its different rules, each cell's place in that
 * table, and a few rectangles around the cells that have a rule at all. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "jobs/lbm/lattice.h"

enum {
    PATCH = 4, /* texels; llvmpipe shades no less than 4 x 4 */
    RECENT_RULES = 4096
};

typedef struct survey {
    fm_lbm_rule *rules;
    size_t count, capacity;
    uint32_t recent[RECENT_RULES]; /* by hash: most rules are the same as an earlier one */
    uint32_t *numbers;             /* each cell's rule */
    bool *patches;                 /* whether each holds a cell with a rule */
    int patches_across, patches_up;
} survey;

static bool number_rule(survey *s, const fm_lbm_rule *rule, uint32_t *number)
{
    uint32_t *recent = &s->recent[fm_hash(FM_HASH_START, rule, sizeof *rule) % RECENT_RULES];
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a needless second entry is harmless */
    if (s->count == 0 || memcmp(&s->rules[*recent], rule, sizeof *rule) != 0) {
        fm_lbm_rule *rules = fm_grow(s->rules, s->count + 1, &s->capacity, sizeof *rule);
        if (!rules)
            return false;
        s->rules = rules;
        *recent = (uint32_t)s->count;
        s->rules[s->count++] = *rule;
    }
    *number = *recent;
    return true;
}

/* The form that costs the shader least; see glsl/lbm/boundary.glsl. */
static void encode_walls(fm_lbm_rule *rule)
{
    for (float *wall = rule->wall; wall < rule->wall + FM_LBM_WAYS; wall++)
        *wall = *wall > 0 ? 2 + (1 - 2 * *wall) / (1 + 2 * *wall) : 2 * *wall;
}

static void widen_to(fm_rect *box, int x, int y)
{
    fm_rect old = box->width ? *box : (fm_rect){ x, y, 1, 1 };
    box->x = FM_MIN(old.x, x);
    box->y = FM_MIN(old.y, y);
    box->width = FM_MAX(old.x + old.width, x + 1) - box->x;
    box->height = FM_MAX(old.y + old.height, y + 1) - box->y;
}

static bool survey_cells(survey *s, const fm_lbm_desc *desc, fm_lbm_tile *tile, int side)
{
    fm_lbm_rule rule = { { 0 } };
    int width = tile->own.width * side;
    bool fits = number_rule(s, &rule, s->numbers);
    for (int y = 0; y < tile->own.height * side; y++) {
        for (int x = 0; fits && x < width; x++) {
            if (!fm_lbm_find_rule(desc, tile->cells.x + x, tile->cells.y + y, &rule))
                continue;
            int texel_x = tile->own.x + x / side, texel_y = tile->own.y + y / side;
            encode_walls(&rule);
            fits = number_rule(s, &rule, &s->numbers[y * width + x]);
            s->patches[texel_y / PATCH * s->patches_across + texel_x / PATCH] = true;
            for (int way = 0; way < FM_LBM_WAYS; way++)
                if (rule.on_obstacle[way] != 0)
                    widen_to(&tile->near_obstacle, texel_x, texel_y);
        }
    }
    return fits;
}

static fm_rect intersect(fm_rect a, fm_rect b)
{
    int x = FM_MAX(a.x, b.x), y = FM_MAX(a.y, b.y);
    return (fm_rect){ x, y, FM_MIN(a.x + a.width, b.x + b.width) - x,
                      FM_MIN(a.y + a.height, b.y + b.height) - y };
}

/* A run of patches extends the rectangle right below it, if they match. */
static bool add_edge(fm_lbm_tile *tile, fm_rect run)
{
    run = intersect(run, tile->own);
    for (fm_rect *edge = tile->edges; edge < tile->edges + tile->edge_count; edge++) {
        if (edge->x == run.x && edge->width == run.width && edge->y + edge->height == run.y) {
            edge->height += run.height;
            return true;
        }
    }
    if (tile->edge_count == FM_LBM_MOST_EDGES)
        return false;
    tile->edges[tile->edge_count++] = run;
    return true;
}

static bool cover_patches(const survey *s, fm_lbm_tile *tile, int size)
{
    tile->edge_count = 0;
    for (int y = 0; y < s->patches_up; y++) {
        const bool *row = s->patches + (size_t)y * (size_t)s->patches_across;
        for (int x = 0, length = 0; x <= s->patches_across; x++) {
            bool marked = x < s->patches_across && row[x];
            fm_rect run = { (x - length) * size, y * size, length * size, size };
            if (!marked && length > 0 && !add_edge(tile, run))
                return false;
            length = marked ? length + 1 : 0;
        }
    }
    return true;
}

static void double_patches(survey *s)
{
    int across = FM_DIVIDE_UP(s->patches_across, 2);
    for (int i = 0; i < s->patches_across * s->patches_up; i++) {
        bool marked = s->patches[i];
        s->patches[i] = false;
        s->patches[i / s->patches_across / 2 * across + i % s->patches_across / 2] |= marked;
    }
    s->patches_across = across;
    s->patches_up = FM_DIVIDE_UP(s->patches_up, 2);
}

static void find_edges(survey *s, fm_lbm_tile *tile)
{
    for (int size = PATCH; !cover_patches(s, tile, size); size *= 2)
        double_patches(s);
    double covered = 0;
    for (int i = 0; i < tile->edge_count; i++)
        covered += tile->edges[i].width * tile->edges[i].height;
    /* Then drawing the bulk as well would cost more than it saves. */
    tile->all_edges = covered > 0.6 * tile->own.width * tile->own.height;
    if (tile->all_edges) {
        tile->edges[0] = tile->own;
        tile->edge_count = 1;
    }
}

static fm_status upload(fm_device *device, const survey *s, fm_lbm_tile *tile, int side, float *row)
{
    int columns = FM_MIN((int)ceil(sqrt((double)s->count)), fm_widest_of_four(device));
    int rows = FM_DIVIDE_UP((int)s->count, columns);
    for (int part = 0; part < FM_LBM_RULE_TEXTURES; part++) {
        FM_TRY(fm_texture_new(device, &tile->rules[part], columns, rows, 4));
        for (int y = 0; y < rows; y++) {
            fm_rect area = { 0, y, FM_MIN(columns, (int)s->count - y * columns), 1 };
            for (size_t x = 0; x < (size_t)area.width; x++)
                memcpy(row + 4 * x,
                       (const float(*)[4]) & s->rules[(size_t)(y * columns) + x] + part,
                       sizeof(float[4]));
            FM_TRY(fm_texture_write(device, &tile->rules[part], area, row, 0));
        }
    }
    FM_TRY(fm_texture_new_as(device, &tile->rule_places, tile->state[0]->width * side,
                             tile->state[0]->height * side, 4, FM_BYTE));
    fm_rect area = { tile->own.x * side, tile->own.y * side, tile->own.width * side, 1 };
    for (const uint32_t *number = s->numbers; area.y < (tile->own.y + tile->own.height) * side;
         area.y++) {
        for (int x = 0; x < area.width; x++, number++) {
            int place[2] = { (int)*number % columns, (int)*number / columns };
            for (int byte = 0; byte < 4; byte++)
                row[4 * x + byte] = (float)(place[byte % 2] >> byte / 2 * 8 & 255) / 255;
        }
        FM_TRY(fm_texture_write(device, &tile->rule_places, area, row, 0));
    }
    return FM_OK;
}

fm_status fm_lbm_load_rules(fm_lbm *lbm, const fm_lbm_desc *desc, fm_lbm_tile *tile)
{
    int side = fm_lbm_variants[lbm->variant].side;
    size_t width = (size_t)tile->own.width * (size_t)side;
    size_t height = (size_t)tile->own.height * (size_t)side;
    survey s = { .numbers = calloc(width * height, sizeof *s.numbers),
                 .patches_across = FM_DIVIDE_UP(tile->state[0]->width, PATCH),
                 .patches_up = FM_DIVIDE_UP(tile->state[0]->height, PATCH) };
    s.patches = calloc((size_t)s.patches_across * (size_t)s.patches_up, sizeof *s.patches);
    float *row = malloc((FM_MAX(width, height) + 1) * sizeof(float[4]));

    fm_status status;
    if (s.numbers && s.patches && row && survey_cells(&s, desc, tile, side)) {
        find_edges(&s, tile);
        status = upload(lbm->device, &s, tile, side, row);
    } else {
        status = FM_OUT_OF_MEMORY();
    }
    free(s.rules);
    free(s.numbers);
    free(s.patches);
    free(row);
    return status;
}
