/* Fluid flow by the lattice Boltzmann method, in two dimensions (D2Q9) or three (D3Q19), and in
 * lattice units: a cell is 1 wide, a step takes time 1, and the fluid's density is 1. Row 0 is at
 * the bottom, and slice 0 at the back. */
#ifndef FRAGMILL_LBM_H
#define FRAGMILL_LBM_H

#include <fragmill/array.h>
#include <stdint.h>

typedef struct fm_lbm fm_lbm;

typedef enum fm_lbm_collision {
    FM_LBM_REGULARISED, /* the most stable, and the fastest */
    FM_LBM_BGK,
    FM_LBM_TRT
} fm_lbm_collision;

typedef enum fm_lbm_side_type {
    FM_LBM_WALL, /* it slides if it has a velocity */
    FM_LBM_INLET,
    FM_LBM_OUTLET,
    FM_LBM_PERIODIC, /* the opposite side must be so too */
    FM_LBM_SLIP      /* a wall without friction, or a plane of symmetry */
} fm_lbm_side_type;

enum {
    FM_LBM_LEFT,
    FM_LBM_RIGHT,
    FM_LBM_BOTTOM,
    FM_LBM_TOP,
    FM_LBM_BACK,
    FM_LBM_FRONT
};

/* A side lies half a cell beyond the outermost cells' centres. */
typedef struct fm_lbm_side {
    fm_lbm_side_type type;
    int parabolic;      /* nonzero: an inlet's profile is a parabola, and `velocity` is its mean */
    double velocity[2]; /* of a wall or an inlet */
    double pressure;    /* of an outlet, above that of still fluid */
} fm_lbm_side;

typedef struct fm_lbm_desc {
    size_t size; /* sizeof (fm_lbm_desc) */
    int width, height;
    double viscosity;
    fm_lbm_side sides[4]; /* left, right, bottom, top */
    double force[2];      /* on the fluid in each cell */

    /* Optional: a float for each cell, negative inside the obstacle. Its wall lies where they
     * interpolate to 0, so -1 and 1 give a staircase and a signed distance gives a smooth shape. */
    fm_span obstacle;

    fm_lbm_collision collision;
    int half_storage;       /* nonzero: keep the populations as 16-bit floats */
    double smagorinsky;     /* the turbulence model's constant, such as 0.14; 0 for none */
    int64_t ramp_steps;     /* the sides' velocities and pressures rise smoothly over so many */
    int64_t expected_steps; /* a hint: before a long run, the variants are timed */
} fm_lbm_desc;

#define FM_LBM(...) (&(const fm_lbm_desc){ .size = sizeof(fm_lbm_desc), __VA_ARGS__ })

/* The fluid starts at rest. */
FM_API fm_status fm_lbm_new(fm_device *device, fm_lbm **lbm, const fm_lbm_desc *desc);

/* The same three things for a volume. All the calls after them take either kind of flow. */
typedef struct fm_lbm_3d_side {
    fm_lbm_side_type type;
    int parabolic;
    double velocity[3];
    double pressure;
} fm_lbm_3d_side;

typedef struct fm_lbm_3d_desc {
    size_t size; /* sizeof (fm_lbm_3d_desc) */
    int width, height, depth;
    double viscosity;
    fm_lbm_3d_side sides[6]; /* left, right, bottom, top, back, front */
    double force[3];
    fm_span obstacle;

    /* Optional: more of the obstacle, as nine floats for each triangle of its surface. They are the
     * corners' x, y and z, in cells from the grid's corner. */
    fm_span triangles;

    fm_lbm_collision collision;
    int half_storage;
    double smagorinsky;
    int64_t ramp_steps, expected_steps;
} fm_lbm_3d_desc;

#define FM_LBM_3D(...) (&(const fm_lbm_3d_desc){ .size = sizeof(fm_lbm_3d_desc), __VA_ARGS__ })

FM_API fm_status fm_lbm_3d_new(fm_device *device, fm_lbm **lbm, const fm_lbm_3d_desc *desc);

/* Sets *lbm to NULL, so a second call is harmless. It may follow fm_close. */
FM_API void fm_lbm_destroy(fm_lbm **lbm);

/* Cancelling stops between two steps. FM_E_DIVERGED, from this or any call that reads the flow, is
 * final until fm_lbm_write. */
FM_API fm_status fm_lbm_step(fm_lbm *lbm, int64_t steps);
FM_API int64_t fm_lbm_steps_done(const fm_lbm *lbm);

/* `velocity` is floats of shape (height, width, 2) and `density` of shape (height, width), or in
 * three dimensions (depth, height, width, 3) and (depth, height, width). Either span may be empty.
 * The pressure is (density - 1) / 3. Inside the obstacle they are 0 and 1. */
FM_API fm_status fm_lbm_read(fm_lbm *lbm, fm_span velocity, fm_span density);

/* The same into float32 arrays of those shapes, without passing through the host. Either may be
 * NULL. An array has three axes at most, so a volume's velocity is (depth x height, width, 3). */
FM_API fm_status fm_lbm_to_arrays(fm_lbm *lbm, fm_array *velocity, fm_array *density);

/* Sets the fluid to the equilibrium for these fields. An empty span means 0 or 1 everywhere. */
FM_API fm_status fm_lbm_write(fm_lbm *lbm, fm_span velocity, fm_span density);

/* The fluid's force on the obstacle, along x and y. */
FM_API fm_status fm_lbm_force(fm_lbm *lbm, double force[2]);

/* All of that force, and its moment about a point that is given in cells from the grid's corner. */
FM_API fm_status fm_lbm_force_and_moment(fm_lbm *lbm, const double about[3], double force[3],
                                         double moment[3]);

/* How much the velocity has changed since the last such call, as a share of itself; 1 at first. */
FM_API fm_status fm_lbm_change(fm_lbm *lbm, double *change);

/* ---- A flow from a scene, as `fragmill lbm` runs it, in the scene's own units ---- */

typedef struct fm_flow fm_flow;

typedef struct fm_flow_desc {
    size_t size;       /* sizeof (fm_flow_desc) */
    const char *scene; /* "tunnel", which is the default, another built-in one, or a file's path */
    const char *json;  /* or else the scene's text */

    /* Optional, in place of the scene's obstacles: floats from 0 for fluid to 1 for solid, over the
     * whole domain. */
    fm_span obstacle;
    int obstacle_width, obstacle_height;

    /* As the command's options. With 0, the scene decides. */
    int width, height;
    double reynolds, length, lattice_speed, smagorinsky;
    int depth;
    double angle, yaw, area;

    int obstacle_depth; /* of an obstacle in three dimensions, which then sets the grid */
    /* Or else a body, which is scaled and centred as the command does: an STL or aerofoil file, or
     * nine floats for each triangle. */
    const char *body;
    fm_span body_bytes; /* optional: that file's contents, so that only its name's ending counts */
    fm_span triangles;
    const char *up; /* its axis that points up, such as "-y"; "z" by default */
} fm_flow_desc;

#define FM_FLOW(...) (&(const fm_flow_desc){ .size = sizeof(fm_flow_desc), __VA_ARGS__ })

FM_API fm_status fm_flow_new(fm_device *device, fm_flow **flow, const fm_flow_desc *desc);
FM_API void fm_flow_destroy(fm_flow **flow);

/* Makes up to so many steps. It stops early to sample the force, or to see whether it has settled.
 */
FM_API fm_status fm_flow_step(fm_flow *flow, int64_t most);

typedef struct fm_flow_info {
    size_t size; /* set this to sizeof (fm_flow_info) before the call */
    int width, height;
    int64_t steps, last_step; /* the second is where the command would end */
    int settled;              /* nonzero if it would end now */
    double reynolds;
    double dx, dt;  /* a cell and a step */
    size_t samples; /* of the force. Number i is from step (i + 1) * sample_interval */
    int64_t sample_interval;
    int depth;           /* 0 in two dimensions */
    double length, area; /* to which the coefficients refer */
    double blockage;     /* the share of the cross-section that the obstacle hides */
} fm_flow_info;

FM_API fm_status fm_flow_get_info(const fm_flow *flow, fm_flow_info *info);

typedef enum fm_flow_field {
    FM_FLOW_VELOCITY, /* floats, shaped as for fm_lbm_read; the rest as its density */
    FM_FLOW_DENSITY,
    FM_FLOW_PRESSURE,
    FM_FLOW_SPEED,
    FM_FLOW_VORTICITY, /* a vector in three dimensions */
    FM_FLOW_SOLID
} fm_flow_field;

/* FM_E_RANGE means that the flow has become too fast to be trusted. */
FM_API fm_status fm_flow_get_field(fm_flow *flow, fm_flow_field field, fm_span values);

/* Means over the periods found, or else the latest values. */
typedef struct fm_flow_forces {
    size_t size; /* set this to sizeof (fm_flow_forces) before the call */
    double drag, lift, drag_coefficient, lift_coefficient;
    double strouhal; /* 0 if the force is steady, and NaN if it is too early to say */
    int periods;
    double side_force, side_force_coefficient; /* along z */
    double moment[3], moment_coefficient[3];   /* about its centre, or a wing's quarter chord */
    /* Standard errors of the two coefficients; NaN if it is too early to say. */
    double drag_uncertainty, lift_uncertainty;
} fm_flow_forces;

/* `history` is empty, or gets the two coefficients of each sample, as doubles. */
FM_API fm_status fm_flow_get_forces(fm_flow *flow, fm_flow_forces *forces, fm_span history);

/* Of a flow that a force or a difference in pressure drives through its obstacle. */
typedef struct fm_flow_medium {
    size_t size; /* set this to sizeof (fm_flow_medium) before the call */
    double porosity, flow_rate, permeability;
} fm_flow_medium;

FM_API fm_status fm_flow_get_medium(fm_flow *flow, fm_flow_medium *medium);

/* For fm_lbm_to_arrays and the other calls that read it. It belongs to the flow. */
FM_API fm_lbm *fm_flow_lattice(const fm_flow *flow);

#endif
