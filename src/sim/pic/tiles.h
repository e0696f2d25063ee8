/* The particles, in as many textures as they need. */
#ifndef FM_SIM_PIC_TILES_H
#define FM_SIM_PIC_TILES_H

#include "core/pass.h"
#include "sim/particles.h"
#include "sim/pic/desc.h"

/* Consecutive particles of one species, row by row. Its width is a power of two. */
typedef struct fm_particle_tile {
    fm_texture texture;
    int species, count;
} fm_particle_tile;

typedef struct fm_particle_tiles {
    fm_device *device;
    fm_particle_tile *tiles;
    size_t count;
} fm_particle_tiles;

/* Makes them on the device, with a quiet start. Call `free` even if that fails. */
fm_status fm_tiles_start(fm_particle_tiles *tiles, fm_device *device, const fm_pic_desc *desc);
void fm_tiles_free(fm_particle_tiles *tiles);

fm_status fm_tiles_move(const fm_particle_tiles *tiles, const fm_state_stream *stream);

#endif
