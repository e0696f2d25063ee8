/* The same bytes as an STL and as an aerofoil, all the way to the cells that they fill. */
#include "jobs/lbm/scene/scene.h"
#include "tests/fuzz/fuzz.h"

/* Whatever stops a population one way must stop the opposite one too, or mass would be lost. */
static void require_cuts_in_pairs(const fm_domain *domain)
{
    fm_box inner = { { 1, 1, fm_is_3d(domain) }, { 11, 9, domain->size[2] - fm_is_3d(domain) } };
    FM_EACH_CELL (at, inner) {
        for (int way = 0; way < fm_way_count(domain) && !fm_is_solid(domain, at); way++) {
            const int *e = fm_lbm_ways[way], from[] = { at[0] - e[0], at[1] - e[1], at[2] - e[2] };
            require(fm_is_solid(domain, from) ||
                    (fm_cut_at(domain, at, way) > 0) ==
                        (fm_cut_at(domain, from, fm_opposite_way(way)) > 0));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int is_stl = 0; is_stl < 2; is_stl++) {
        FILE *file = file_holding(data, size);
        char path[32];
        snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
        fm_domain domain = { 2 + is_stl, { 12, 10, is_stl ? 8 : 1 } };
        fm_drawing drawing = { "", &(fm_scene_changes){ .length = size % 2 ? 7 : 0 }, 1, 20 };
        require(fm_outline_start(&drawing.outline, &domain) == FM_OK);
        fm_status status = (is_stl ? fm_draw_stl : fm_draw_aerofoil)(&drawing, path);
        fm_obstacle found = fm_outline_finish(&drawing.outline);
        require(status == FM_OK ? found.frontal >= 0 && isfinite(found.centre[0])
                                : status == FM_E_ARGUMENT);
        require_cuts_in_pairs(&domain);
        fm_domain_free(&domain);
        fclose(file);
    }
    return 0;
}
