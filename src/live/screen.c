#include "live/screen.h"

#include <math.h>
#include <stdlib.h>

#include "core/present.h"

fm_status fm_screen_compile(fm_device *device, bool is_curve, fm_program **field,
                            fm_program **legend)
{
    FM_TRY(fm_program_get(device, "live/colour.glsl", (fm_define[]){ { "CURVE", is_curve }, { 0 } },
                          field));
    return fm_program_get(device, "live/legend.glsl", NULL, legend);
}

void fm_screen_natural_size(double shape, int size[2])
{
    const double widest = 880, tallest = 640;
    size[0] = (int)widest + 2 * FM_MARGIN;
    size[1] = (int)ceil(fmin(tallest, widest * shape)) + FM_MARGIN + FM_FOOTER_HEIGHT;
}

void fm_screen_lay_out(fm_screen *screen, const int size[2], double shape)
{
    int across = size[0] - 2 * FM_MARGIN, up = size[1] - FM_MARGIN - FM_FOOTER_HEIGHT;
    int width = (int)fmax(1, fmin(across, round(up / shape)));
    int height = (int)fmax(1, fmin(up, round(across * shape)));
    screen->size[0] = FM_MAX(1, size[0]);
    screen->size[1] = FM_MAX(1, size[1]);
    screen->frame =
        (fm_rect){ (size[0] - width) / 2, FM_FOOTER_HEIGHT + (up - height) / 2, width, height };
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
        return FM_OUT_OF_MEMORY(&device->error);
    for (int i = 0; i < width * height; i++) {
        const uint8_t *rgb = fm_canvas_pixel(image, i % width, height - 1 - i / width);
        for (int channel = 0; channel < 4; channel++)
            texels[i][channel] = channel < 3 ? (float)rgb[channel] / 255 : 1;
    }
    fm_status status = fm_texture_write(device, texture, fm_whole(texture), texels, (size_t)width);
    free(texels);
    return status;
}

fm_status fm_screen_label(fm_screen *screen, fm_scale scale, const char *caption,
                          const char *const help[2])
{
    fm_device *device = screen->device;
    uint8_t colours[FM_COLOURS][3];
    screen->scale = scale;
    fm_scale_colours(scale, colours);
    int kept = FM_MIN(FM_COLOURS, device->caps.max_texture);
    for (int i = 0; i < 3 * kept; i++)
        colours[i / 3][i % 3] = colours[i / 3 * (FM_COLOURS - 1) / (kept - 1)][i % 3];
    FM_TRY(upload(device, &(fm_image){ kept, 1, 3, *colours }, &screen->colours));

    fm_image footer;
    FM_TRY(fm_canvas_new(&footer, FM_MIN(screen->size[0], device->caps.max_texture),
                         FM_FOOTER_HEIGHT, &device->error));
    fm_scale_draw_legend(scale, &footer, 0, caption);
    for (int line = 0; line < 2; line++)
        fm_canvas_text(&footer, FM_MARGIN, FM_LEGEND_HEIGHT + 24 * line, 0, help[line]);
    fm_status status = upload(device, &footer, &screen->footer);
    free(footer.pixels);
    return status;
}

fm_status fm_screen_draw(const fm_screen *screen, const fm_view *view)
{
    fm_device *device = screen->device;
    fm_rect frame = screen->frame;
    double span = screen->scale.high - screen->scale.low;
    float across = 1 / (float)frame.width,
          up = (view->starts_at_top ? -1.0F : 1.0F) / (float)frame.height;
    float first_row = (float)(frame.y + (view->starts_at_top ? frame.height : 0));
    fm_pass legend = { .inputs = { { "legend", &screen->footer } },
                       .area = { 0, 0, screen->size[0], screen->size[1] } };
    fm_pass field = {
        .inputs = { { "values", view->values },
                    { "colours", &screen->colours },
                    { "solid", view->solid ? view->solid : &device->zero } },
        .uniforms = { { "frame", { across, up, (float)-frame.x * across, -first_row * up } },
                      { "scale",
                        { (float)(1 / sqrt(span)), (float)(-screen->scale.low / span) } } },
        .area = frame,
    };
    FM_TRY(fm_screen_compile(device, view->is_curve, &field.program, &legend.program));
    FM_TRY(fm_present(device, legend, screen->size));
    return fm_present(device, field, screen->size);
}
