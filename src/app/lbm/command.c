#include "app/lbm/run.h"

static const char help[] =
    "usage: fragmill lbm SCENE -o DIR\n\n"
    "Simulates a flow in two or three dimensions, and writes its fields, pictures and forces to "
    "DIR.\n"
    "SCENE is a .json file, or one of:\n"
    "  cavity     a box whose lid slides to the right\n"
    "  channel    flow between walls\n"
    "  cylinder   a cylinder in a channel, as in Schaefer and Turek's benchmark\n"
    "  tunnel     a wind tunnel with an even stream, for your own --obstacle\n"
    "  sphere     that tunnel in three dimensions, with a sphere\n"
    "  porous     a slow flow through a medium that repeats, for its permeability\n\n"
    "  --re R               the Reynolds number\n"
    "  --size WxH[xD]       the grid, in cells; a depth makes it three-dimensional\n"
    "  --steps N            the total; otherwise until the flow settles or has run long enough\n"
    "  --obstacle FILE      a body as .stl, an aerofoil as .dat, or a PNG of the whole domain, "
    "with\n"
    "                       the obstacle dark on white\n"
    "  --up AXIS            the STL's axis that points up, such as y or -x; z unless given\n"
    "  --yaw A              degrees to turn the STL about that axis; the stream runs along x\n"
    "  --angle A            degrees to lift the obstacle's nose; FROM:TO:STEP writes a polar\n"
    "  --length CELLS       what Re refers to: the obstacle's height or an aerofoil's chord, "
    "unless\n"
    "                       given. An STL or aerofoil with no size is scaled to it\n"
    "  --area CELLS         what the coefficients refer to, in place of the frontal or wing area\n"
    "  --lattice-speed U    the reference speed in cells per step: lower is more exact, and "
    "slower\n"
    "  --collision NAME     regularised, bgk or trt; the first, or the last for a creeping flow\n"
    "  --smagorinsky C      model eddies smaller than a cell, for high Reynolds numbers: try 0.14\n"
    "  --walls KIND         interpolated (the default) or staircase\n"
    "  --storage KIND       single (the default) or half: faster on a GPU, and less exact\n"
    "  --probe X,Y[,Z]      trace the velocity and the pressure at a point; may be repeated\n"
    "  --slice AXIS=PLACE   the plane that the pictures show, such as y=40\n"
    "  --camera ROUND,UP    the view of the vortices, in degrees from the front; -28,22 unless "
    "given\n"
    "  --range NAME=LO:HI   a picture's colour scale, such as speed=0:0.1; may be repeated\n"
    "  --frames-of LIST     what a frame is: some of speed, vorticity, pressure, streamlines,\n"
    "                       vortices and fields, which ParaView plays\n" SIM_HELP
    "  --variant NAME       block (compact in three dimensions), cell or split, in place of the\n"
    "                       tuner's choice\n\n"
    "Example:\n  fragmill lbm cavity --re 100 --size 64x64 -o cavity\n";

static fm_status run_lbm(cli *run)
{
    lbm_options options = { 0 };
    lbm_run lbm = { { run, &lbm_kind }, &options };
    FM_TRY(lbm_parse(&lbm.sim, &options));
    lbm.changes = options.changes;
    return options.is_sweep ? lbm_sweep(&lbm) : lbm_simulate_one(&lbm);
}

const cli_command cli_lbm[] = {
    { "lbm",
      "fluid flow in two or three dimensions, by lattice Boltzmann",
      help,
      run_lbm,
      &fm_lbm_job,
      { &fm_lbm_3d_job, &fm_vortices_job, &fm_teaching_job },
      fm_bench_lbm,
      .files = { "velocity.npy", "density.npy", "pressure.npy", "fields.vti", "fields.pvd",
                 "speed.png", "vorticity.png", "pressure.png", "streamlines.png", "vortices.png",
                 "forces.csv", "forces.png", "probes.csv", "probes.png", "polar.csv", "polar.png" },
      /* In the order of fm_flow_picture. */
      .series = { "speed", "vorticity", "pressure", "streamlines", "vortices", "fields.vti" } },
    { 0 }
};
