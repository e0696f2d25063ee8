/* llvmpipe frees a render's fence as soon as it looks signalled, though the thread that signalled
 * it may still hold its mutex. If that thread is descheduled just then, the heap is damaged. A sync
 * object shares the fence, and so keeps it alive until later renders have surely finished. */
#ifndef FM_GL_FENCES_H
#define FM_GL_FENCES_H

#include <stdbool.h>

typedef struct fm_fences {
    bool needed;
    void *held[256]; /* llvmpipe has up to 64 renders under way */
    unsigned next;
} fm_fences;

/* It holds only the latest, so call it wherever a render ends: at new targets, or a flush. */
void fm_hold_fence(fm_fences *fences);

#endif
