/* Random tensors, from the kernel language's generator. */
#include <inttypes.h>
#include <math.h>

#include "array/tensor/call.h"
#include "array/tensor/launch.h"

static fm_term *draw(fm_workshop *shop, fm_generator *generator, const fm_shape *shape,
                     fm_launch_desc launch)
{
    if (!generator)
        FM_REFUSE(shop, FM_E_ARGUMENT, "there is no generator");
    fm_term *drawn = fm_filled(shop, launch.outputs->type, shape, 0);
    launch.storage = fm_storable(*shape);
    launch.generator = *generator;
    if (fm_count_of(shape) > 0)
        fm_launch_kernel(shop, &launch, &drawn);
    generator->calls++;
    return fm_reshaped(drawn, *shape);
}

static fm_status draw_reals(fm_tensor **result, fm_device *device, fm_generator *generator,
                            int ndim, const size_t *shape, const char *text)
{
    FM_START_CALL(shop, device);
    const fm_shape given = fm_shape_to_make(shop, FM_FLOAT32, ndim, shape);
    return fm_give_term(
        result, draw(shop, generator, &given, (fm_launch_desc){ text, .outputs = { { "z" } } }));
}

fm_status fm_tensor_uniform(fm_tensor **result, fm_device *device, fm_generator *generator,
                            int ndim, const size_t *shape)
{
    return draw_reals(result, device, generator, ndim, shape, "void kernel() { z = fm_random(); }");
}

fm_status fm_tensor_normal(fm_tensor **result, fm_device *device, fm_generator *generator, int ndim,
                           const size_t *shape)
{
    return draw_reals(result, device, generator, ndim, shape, "void kernel() { z = fm_normal(); }");
}

fm_status fm_tensor_integers(fm_tensor **result, fm_device *device, fm_generator *generator,
                             int ndim, const size_t *shape, fm_type type, int64_t low, int64_t high)
{
    FM_START_CALL(shop, device);
    const fm_shape given = fm_shape_to_make(shop, type, ndim, shape);
    if (type != FM_INT32 && type != FM_UINT32)
        FM_REFUSE(shop, FM_E_TYPE, "random integers cannot be of %s", fm_name_of_type(type));
    if (low >= high)
        FM_REFUSE(shop, FM_E_ARGUMENT, "there are no integers from %" PRId64 " up to %" PRId64, low,
                  high);
    /* Each of these must fit its type. */
    fm_term *least = fm_filled(shop, type, &given, (double)low);
    double largest = fm_like(least, (double)(high - 1))->number - least->number;
    fm_filled(shop, FM_UINT32, &given, largest);

    double choices = largest > 0 ? ldexp(2, ilogb(largest)) : 1;
    fm_term *drawn =
        draw(shop, generator, &given,
             (fm_launch_desc){ fm_glsl_text("tensor/integers.glsl"),
                               .outputs = { { "drawn", FM_UINT32 } },
                               { { "largest", &largest, 1 }, { "choices", &choices, 1 } } });
    return fm_give_term(result, fm_of_both(FM_ADD, fm_converted(drawn, type), least));
}
