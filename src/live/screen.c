/* The picture in a live window. */

#include <math.h>
#include <stdlib.h>

#include "device/pass.h"
#include "live/range.h"

enum {
    FOOTER_HEIGHT = FM_LEGEND_HEIGHT + 52
};

struct fm_screen {
    fm_device *device;
    fm_subject *subject;
    int size[2];
    fm_rect frame;
    int field;
    fm_scale_range range;
    fm_scale scale;
    fm_texture colours, footer;
};

static void free_subject(fm_subject *subject)
{
    if (subject->release)
        subject->release(subject);
    free(subject);
}

fm_status fm_screen_new(fm_subject *subject, fm_screen **screen)
{
    *screen = malloc(sizeof **screen);
    if (!*screen) {
        free_subject(subject);
        return FM_OUT_OF_MEMORY();
    }
    **screen = (fm_screen){ subject->device, subject };
    subject->zoom = 1;
    return FM_OK;
}

void fm_screen_free(fm_screen **screen)
{
    if (*screen)
        free_subject((*screen)->subject);
    free(*screen);
    *screen = NULL;
}

fm_status fm_screen_compile(fm_device *device, bool is_curve, fm_program **field,
                            fm_program **legend)
{
    FM_TRY(fm_program_get(device, "live/colour.glsl", (fm_define[]){ { "CURVE", is_curve }, { 0 } },
                          field));
    return legend ? fm_program_get(device, "live/legend.glsl", NULL, legend) : FM_OK;
}

void fm_screen_natural_size(double shape, int size[2])
{
    const double widest = 880, tallest = 640;
    size[0] = (int)widest + 2 * FM_MARGIN;
    size[1] = (int)ceil(fmin(tallest, widest * shape)) + FM_MARGIN + FOOTER_HEIGHT;
}

fm_rect fm_screen_lay_out(fm_screen *screen, const int size[2])
{
    double shape = screen->subject->shape;
    int across = size[0] - 2 * FM_MARGIN, up = size[1] - FM_MARGIN - FOOTER_HEIGHT;
    int width = (int)fmax(1, fmin(across, round(up / shape)));
    int height = (int)fmax(1, fmin(up, round(across * shape)));
    screen->size[0] = FM_MAX(1, size[0]);
    screen->size[1] = FM_MAX(1, size[1]);
    screen->frame =
        (fm_rect){ (size[0] - width) / 2, FOOTER_HEIGHT + (up - height) / 2, width, height };
    return screen->frame;
}

/* As much of the image as a texture can hold, from its top left. */
static fm_status upload(fm_device *device, const fm_image *image, fm_texture *texture)
{
    int width = FM_MIN(image->width, device->caps.max_texture);
    int height = FM_MIN(image->height, device->caps.max_texture);
    fm_texture_free(device, texture);
    FM_TRY(fm_texture_new_as(device, texture, width, height, 4, FM_BYTE));
    float(*texels)[4] = calloc((size_t)width * (size_t)height, sizeof *texels);
    if (!texels)
        return FM_OUT_OF_MEMORY();
    for (int i = 0; i < width * height; i++) {
        const uint8_t *rgb = fm_canvas_pixel(image, i % width, height - 1 - i / width);
        for (int channel = 0; channel < 4; channel++)
            texels[i][channel] = channel < 3 ? (float)rgb[channel] / 255 : 1;
    }
    fm_status status = fm_texture_write(device, texture, fm_whole(texture), texels, (size_t)width);
    free(texels);
    return status;
}

static fm_status choose_colours(fm_screen *screen, const fm_view *view)
{
    const fm_subject *subject = screen->subject;
    fm_scale scale = view->scale;
    if (scale.low == scale.high)
        FM_TRY(fm_scale_range_follow(&screen->range, screen->device, view->values, &scale));
    if (!subject->can_zoom && !fm_has_camera(subject, screen->field)) {
        double fixed = scale.low == -scale.high ? 0 : scale.low;
        scale.low = fixed + (scale.low - fixed) / subject->zoom;
        scale.high = fixed + (scale.high - fixed) / subject->zoom;
    }
    uint8_t colours[FM_COLOURS][3];
    screen->scale = scale;
    fm_scale_colours(scale, colours);
    int kept = FM_MIN(FM_COLOURS, screen->device->caps.max_texture);
    for (int i = 0; i < 3 * kept; i++)
        colours[i / 3][i % 3] = colours[i / 3 * (FM_COLOURS - 1) / (kept - 1)][i % 3];
    return upload(screen->device, &(fm_image){ kept, 1, 3, *colours }, &screen->colours);
}

static fm_status label(fm_screen *screen, const fm_view *view, fm_labels *labels)
{
    fm_device *device = screen->device;
    FM_TRY(choose_colours(screen, view));
    labels->title = screen->scale.title;
    fm_image footer;
    FM_TRY(
        fm_canvas_new(&footer, FM_MIN(screen->size[0], device->caps.max_texture), FOOTER_HEIGHT));
    fm_scale_draw_legend(screen->scale, &footer, 0, labels->caption);
    for (int line = 0; line < 2; line++)
        fm_canvas_text(&footer, FM_MARGIN, FM_LEGEND_HEIGHT + 24 * line, 0, labels->help[line]);
    fm_status status = upload(device, &footer, &screen->footer);
    free(footer.pixels);
    return status;
}

static fm_pass field_pass(const fm_screen *screen, const fm_view *view, fm_rect frame,
                          bool is_flipped)
{
    double span = screen->scale.high - screen->scale.low;
    float across = 1 / (float)frame.width, up = (is_flipped ? -1.0F : 1.0F) / (float)frame.height;
    float first_row = (float)(frame.y + (is_flipped ? frame.height : 0));
    return (fm_pass){
        .inputs = { { "values", view->values },
                    { "colours", &screen->colours },
                    { "overlay", view->overlay ? view->overlay : &screen->device->zero } },
        .uniforms = { { "per_pixel", { across, up } },
                      { "corner", { (float)-frame.x * across, -first_row * up } },
                      { "root_of_scale", { (float)(1 / sqrt(span)) } },
                      { "share_of_zero", { (float)(-screen->scale.low / span) } } },
        .area = frame,
        .cost = 4 * FM_FETCH_COST,
    };
}

static fm_status look(fm_screen *screen, int field, fm_view *view)
{
    if (field != screen->field)
        fm_screen_forget_range(screen);
    screen->field = field;
    return screen->subject->look(screen->subject, field, view);
}

void fm_screen_forget_range(fm_screen *screen)
{
    screen->range = (fm_scale_range){ 0 };
}

static fm_status look_and_draw(fm_screen *screen, int number, fm_labels *labels)
{
    fm_view view;
    FM_TRY(look(screen, number, &view));
    if (labels)
        FM_TRY(label(screen, &view, labels));
    fm_pass legend = { .inputs = { { "legend", &screen->footer } },
                       .area = { 0, 0, screen->size[0], screen->size[1] } };
    fm_pass field = field_pass(screen, &view, screen->frame, view.starts_at_top);
    FM_TRY(fm_screen_compile(screen->device, view.is_curve, &field.program, &legend.program));
    FM_TRY(fm_present(screen->device, legend, screen->size));
    return fm_present(screen->device, field, screen->size);
}

static fm_status render(fm_screen *screen, int field, const double range[2], fm_texture *target,
                        fm_rendering *picture)
{
    enum {
        CURVE_WIDTH = 640
    };
    fm_device *device = screen->device;
    fm_view view;
    FM_TRY(look(screen, field, &view));
    if (range[0] != range[1])
        view.scale = (fm_scale){ view.scale.title, range[0], range[1] };
    FM_TRY(choose_colours(screen, &view));
    picture->scale = screen->scale;
    fm_scale_colours(screen->scale, picture->colours);

    int width = view.is_curve ? FM_MIN(CURVE_WIDTH, device->caps.max_texture) : view.values->width;
    int height = view.is_curve ? width / 2 : view.values->height;
    FM_TRY(fm_texture_new_as(device, target, width, height, 4, FM_BYTE));
    fm_pass pass = field_pass(screen, &view, fm_whole(target), !view.starts_at_top);
    pass.targets = target;
    pass.target_count = 1;
    FM_TRY(fm_screen_compile(device, view.is_curve, &pass.program, NULL));
    FM_TRY(fm_pass_run(device, &pass));
    picture->image = (fm_image){ width, height, 4, calloc((size_t)width * (size_t)height, 4) };
    return picture->image.pixels ? fm_texture_read_pixels(device, target, picture->image.pixels)
                                 : FM_OUT_OF_MEMORY();
}

fm_status fm_screen_render(fm_screen *screen, int field, const double range[2],
                           fm_rendering *picture)
{
    fm_texture target = { 0 };
    picture->image.pixels = NULL;
    FM_TRY(fm_device_enter_quietly(screen->device));
    fm_status status = render(screen, field, range, &target, picture);
    fm_texture_free(screen->device, &target);
    status = fm_device_leave(screen->device, status);
    if (status != FM_OK)
        free(picture->image.pixels);
    return status;
}

fm_status fm_screen_draw(fm_screen *screen, int field, fm_labels *labels)
{
    FM_TRY(fm_device_enter_quietly(screen->device));
    return fm_device_leave(screen->device, look_and_draw(screen, field, labels));
}

fm_status fm_screen_paint(fm_screen *screen, const fm_stroke *strokes, size_t count)
{
    FM_TRY(fm_device_enter_quietly(screen->device));
    return fm_device_leave(screen->device, screen->subject->paint(screen->subject, strokes, count));
}
