/* An electrostatic plasma in a periodic box, in units where the vacuum's permittivity is 1. An even
 * background cancels any net charge. */
#ifndef FM_SIM_PIC_DESC_H
#define FM_SIM_PIC_DESC_H

#include "core/util.h"

enum {
    FM_MOST_SPECIES = 16
};

typedef struct fm_species {
    double charge, mass, density;
    int64_t particles;
    double thermal_speed, drift[2];
    double amplitude; /* of a ripple in its density */
    int mode[2];      /* that ripple's waves along each side */
} fm_species;

/* In one dimension, the second side has one cell and a size of 1. */
typedef struct fm_pic_desc {
    int cells[2];
    double size[2], dt;
    int species_count;
    fm_species species[FM_MOST_SPECIES];
} fm_pic_desc;

static inline int fm_pic_dimensions(const fm_pic_desc *desc)
{
    return desc->cells[1] > 1 ? 2 : 1;
}

static inline int64_t fm_pic_particles(const fm_pic_desc *desc)
{
    int64_t total = 0;
    for (int i = 0; i < desc->species_count; i++)
        total += desc->species[i].particles;
    return total;
}

#endif
