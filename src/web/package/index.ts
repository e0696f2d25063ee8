// fragmill in a browser. docs/browser.md is the manual.
export type { DeviceInfo, OpenOptions, Profile } from "./connect.js";
export { Device, open } from "./device.js";
export type { Canvas, ColourScale, DrawOptions } from "./drawing.js";
export { FragmillError } from "./errors.js";
export type { DType, HostArray, Numbers, Shape } from "./host-data.js";
export { type Arguments, type Edge, Kernel, type KernelOptions, type RunOptions, type Uniform } from "./kernel.js";
export type { Progress } from "./messages.js";
export {
    type Camera,
    NBody,
    type NBodyOptions,
    Plasma,
    type PlasmaOptions,
    Simulation,
    type StepOptions,
} from "./simulations.js";
export { type Elements, type Operand, PendingTensor, type Range, type SortOptions, Tensor } from "./tensor.js";
export { type Forces, type Stroke, WindTunnel, type WindTunnelOptions } from "./wind-tunnel.js";
