/* An electrostatic plasma in a periodic box of one or two dimensions, by particle-in-cell. The
 * vacuum's permittivity is 1, and an even background cancels any net charge. */
#ifndef FRAGMILL_PIC_H
#define FRAGMILL_PIC_H

#include <fragmill/array.h>

typedef struct fm_pic fm_pic;

enum {
    FM_MAX_SPECIES = 16
};

typedef struct fm_species {
    double charge, mass, density; /* the last two must be positive */
    int64_t particles;            /* 0 ends the list */
    double thermal_speed, drift[2];
    double amplitude; /* of a ripple in its density, from -0.9 to 0.9 */
    int mode[2];      /* that ripple's waves along each side; { 0, 0 } means { 1, 0 } */
} fm_species;

typedef struct fm_pic_desc {
    size_t size;   /* sizeof (fm_pic_desc) */
    int cells[2];  /* with no prime factor past 13. In one dimension, the second is 0 */
    double box[2]; /* the lengths of its sides; likewise */
    double dt;
    fm_species species[FM_MAX_SPECIES];
} fm_pic_desc;

#define FM_PIC(...) (&(const fm_pic_desc){ .size = sizeof(fm_pic_desc), __VA_ARGS__ })

/* Fills in a description from a scene: "landau", "two-stream" or a file's path; or with NULL there,
 * from its text. `steps` gets the scene's own, or 0. */
FM_API fm_status fm_pic_load_scene(fm_pic_desc *desc, int64_t *steps, const char *scene,
                                   const char *json);

/* The particles start evenly spread, with no more noise than must be. */
FM_API fm_status fm_pic_new(fm_device *device, fm_pic **pic, const fm_pic_desc *desc);

/* Sets *pic to NULL, so a second call is harmless. It may follow fm_close. */
FM_API void fm_pic_destroy(fm_pic **pic);

/* Cancelling stops between two steps. */
FM_API fm_status fm_pic_step(fm_pic *pic, int64_t steps);
FM_API int64_t fm_pic_steps_done(const fm_pic *pic);

/* Over the whole box. */
typedef struct fm_pic_totals {
    size_t size; /* set this to sizeof (fm_pic_totals) before the call */
    double kinetic_energy, field_energy;
    double momentum[2];
    double charge; /* that reached the grid */
} fm_pic_totals;

FM_API fm_status fm_pic_get_totals(fm_pic *pic, fm_pic_totals *totals);

/* Floats at the grid's points, with row 0 at the bottom; either span may be empty. In one dimension
 * both have the shape (cells). In two, the density of charge has (cells[1], cells[0]), and the
 * electric field is two such grids: along x, and then along y. */
FM_API fm_status fm_pic_read(fm_pic *pic, fm_span field, fm_span charge);

/* The same into float32 arrays of those shapes, without passing through the host. Either may be
 * NULL. */
FM_API fm_status fm_pic_to_arrays(fm_pic *pic, fm_array *field, fm_array *charge);

#endif
