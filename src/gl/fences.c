#include "gl/fences.h"

#include "base/util.h"
#include "compat/opengl.h"

void fm_hold_fence(fm_fences *fences)
{
    if (!fences->needed)
        return;
    void **oldest = &fences->held[fences->next++ % FM_COUNT(fences->held)];
    if (*oldest)
        glDeleteSync(*oldest);
    *oldest = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}
