/* Fields as pixels, which the page's side puts into a canvas. */
#include <stdlib.h>
#include <string.h>

#include "web/calls/calls.h"

fm_status web_draw(web_call *call, fm_screen *screen, int field)
{
    double range[2] = { 0 };
    FM_TRY(fm_json_pair(&call->in, "range", range));
    if (fm_json_has(&call->in, "range") && !(range[0] < range[1]))
        return FM_FAIL(FM_E_ARGUMENT, "\"range\" must be [low, high], with the lower first");
    fm_rendering picture;
    FM_TRY(fm_screen_render(screen, field, range, &picture));
    fm_image image = picture.image;
    call->buffer = image.pixels;
    call->out =
        json_pack("{si si so ss sf sf so}", "width", image.width, "height", image.height, "pixels",
                  json_bytes(image.pixels, 4 * (size_t)image.width * (size_t)image.height), "title",
                  picture.scale.title, "low", picture.scale.low, "high", picture.scale.high,
                  "colours", json_bytes(picture.colours, sizeof picture.colours));
    return FM_OK;
}

/* The screen is kept for the next tensor of the same form, which spares each frame a compilation.
 */
static struct {
    fm_screen *screen;
    fm_array *array;
    fm_array_desc form;
} viewer;

fm_status web_draw_tensor(web_call *call)
{
    static const char *const name = "value";
    fm_tensor *tensor;
    const fm_array *array;
    FM_TRY(web_operand(call, web_get(call, "self"), &tensor));
    FM_TRY(fm_tensor_lend(tensor, &array));
    viewer.array = (fm_array *)array;
    fm_array_desc form = { .ndim = fm_array_ndim(array) };
    memcpy(form.shape, fm_array_shape(array), (size_t)form.ndim * sizeof *form.shape);
    if (!viewer.screen || form.ndim != viewer.form.ndim ||
        memcmp(form.shape, viewer.form.shape, sizeof form.shape) != 0) {
        fm_subject *subject;
        fm_screen_free(&viewer.screen);
        FM_TRY(fm_watch_arrays(&name, &viewer.array, 1, &subject));
        FM_TRY(fm_screen_new(subject, &viewer.screen));
        viewer.form = form;
    }
    fm_screen_forget_range(viewer.screen);
    return web_draw(call, viewer.screen, 0);
}
