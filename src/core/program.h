/* Shaders from glsl/, compiled once for each set of defines. */
#ifndef FM_CORE_PROGRAM_H
#define FM_CORE_PROGRAM_H

#include <fragmill/device.h>

enum {
    FM_MAX_UNIFORMS = 24
};

typedef struct fm_define {
    const char *name; /* NULL ends a list */
    int value;
} fm_define;

/* A uniform that the linked program really uses. */
typedef struct fm_slot {
    char name[48];
    unsigned type;
    int location, count;
} fm_slot;

typedef struct fm_program {
    struct fm_program *next;
    const char *file, *text;
    char header[256]; /* #version and the defines */
    unsigned id;
    fm_slot slots[FM_MAX_UNIFORMS];
    int slot_count;
    int block_bytes; /* of its uniform block, if it has one */

    /* batch.c's knowledge of it, in the units of a pass's cost. */
    double work_per_second, work_in_batch;
} fm_program;

/* The device keeps the program. FM_E_SHADER means that it does not compile or does not fit. Every
 * shader also gets FM_LOOPS and FM_UNIFORM_BLOCKS, which are 0 or 1. Defining FM_INT64 as 1
 * brings in 64-bit integers. */
fm_status fm_program_get(fm_device *device, const char *file, const fm_define *defines,
                         fm_program **program);

/* The same for a shader that is not in glsl/. Both strings must last as long as the device. */
fm_status fm_program_from_text(fm_device *device, const char *name, const char *text,
                               const fm_define *defines, fm_program **program);

void fm_programs_free(fm_device *device);

#endif
