#include "core/present.h"

#include <epoxy/gl.h>

fm_status fm_present(fm_device *device, fm_pass pass, const int size[2])
{
    pass.targets = &(fm_texture){ .width = size[0], .height = size[1] };
    pass.target_count = 0;
    FM_TRY(fm_pass_bind(device, &pass));
    fm_hold_fence(&device->fences);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    fm_draw(pass.area);
    fm_hold_fence(&device->fences);
    glBindFramebuffer(GL_FRAMEBUFFER, device->framebuffer);
    return fm_device_check(device);
}
