// The flow. docs/fluids.md has its physics.
import { optionsOf, refuseExtraArguments } from "./arguments.js";
import { type Channel, own, snapshot } from "./channel.js";
import { badArgument } from "./errors.js";
import { type HostArray, hostArray, type Numbers, type Shape } from "./host-data.js";
import type { Handle } from "./resource.js";
import { Simulation, type StepOptions, withScene } from "./simulations.js";

function copyOfBytes(data: unknown): Uint8Array {
    if (data instanceof ArrayBuffer) return own(new Uint8Array(data.slice(0)));
    if (ArrayBuffer.isView(data)) return own(new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice());
    throw badArgument("a body's data is its file's bytes, as an ArrayBuffer or a typed array");
}

export interface WindTunnelOptions {
    /** A built-in scene, or an object with the keys of docs/scenes.md. By default, "tunnel". */
    scene?: "tunnel" | "cavity" | "channel" | "cylinder" | "sphere" | "porous" | object;
    /** In place of the scene's, over the whole domain: from 0 for fluid to 1 for solid, with row 0 at the bottom. */
    obstacle?: Numbers | HostArray;
    /** Or else an STL or aerofoil file, which is scaled and centred. The name's ending says which. */
    body?: { name: string; data: ArrayBuffer | ArrayBufferView };
    /** The STL's axis that points up, and the degrees to turn it about that. */
    up?: "x" | "y" | "z" | "-x" | "-y" | "-z";
    yaw?: number;
    /** Degrees to lift the obstacle's nose. */
    angle?: number;
    /** The grid's rows and columns, after any slices. */
    shape?: Shape;
    reynolds?: number;
    /** In cells. */
    length?: number;
    area?: number;
    latticeSpeed?: number;
    smagorinsky?: number;
}

/** In shares of the picture's width and height, from its bottom left. */
export interface Stroke {
    from: readonly [number, number];
    to: readonly [number, number];
    /** As a share of the width. */
    radius: number;
    erases?: boolean;
}

/** Means over the periods found, or else the latest values. */
export interface Forces {
    drag: number;
    lift: number;
    dragCoefficient: number;
    liftCoefficient: number;
    sideForce: number;
    sideForceCoefficient: number;
    /** About the obstacle's centre, or a wing's quarter chord. */
    moment: [number, number, number];
    momentCoefficient: [number, number, number];
    /** The coefficients' standard errors; NaN if it is too early to say. */
    dragUncertainty: number;
    liftUncertainty: number;
    /** 0 if the force is steady, and NaN if it is too early to say. */
    strouhal: number;
    periods: number;
    /** The two coefficients of each sample. Sample i is from step (i + 1) * sampleInterval. */
    history: Float64Array;
    sampleInterval: number;
}

/** A flow in two or three dimensions. The latter draws its vortices, or a slice. */
export class WindTunnel extends Simulation<"vortices" | "speed" | "vorticity" | "pressure"> {
    /** Rows and columns, after any slices. */
    readonly shape: Shape;
    /** A cell's size. */
    readonly dx: number;
    /** To which the coefficients refer. */
    readonly length: number;
    readonly area: number;
    /** The share of the cross-section that the obstacle hides. */
    readonly blockage: number;
    #reynolds: number;
    readonly #lastStep: number;

    /** @internal */
    constructor(
        channel: Channel,
        made: Handle & { shape: Shape } & Record<
                "dx" | "reynolds" | "lastStep" | "length" | "area" | "blockage",
                number
            >,
    ) {
        super(channel, made, "flow");
        this.shape = made.shape;
        ({ dx: this.dx, length: this.length, area: this.area, blockage: this.blockage } = made);
        this.#reynolds = made.reynolds;
        this.#lastStep = made.lastStep;
    }

    /** @internal */
    static describe({ obstacle, body, ...rest }: WindTunnelOptions): object {
        const { options, json } = withScene(rest);
        if (obstacle !== undefined) Object.assign(options, { obstacle: hostArray(obstacle, "float32") });
        if (body !== undefined) Object.assign(options, { body: { name: body.name, data: copyOfBytes(body.data) } });
        return { json, options };
    }

    get reynolds(): number {
        return this.#reynolds;
    }

    /** Changes the viscosity. The flow goes on from where it is. */
    async setReynolds(reynolds: number): Promise<void> {
        await this.ask("flow.reynolds", () => ({ reynolds }));
        this.#reynolds = reynolds;
        this.settled = false;
    }

    /** Goes on until it has settled, or its wake has grown, or the scene's steps are made. */
    run(options?: StepOptions): Promise<void> {
        return this.advance(() => this.#lastStep, optionsOf(options, "signal").signal, true);
    }

    /** In the scene's units, with row 0 at the bottom. The velocity has a number for each dimension, as in three the vorticity has. */
    async read(field: "velocity" | "density" | "pressure" | "speed" | "vorticity" | "solid"): Promise<Float32Array> {
        return new Float32Array(await this.ask<ArrayBuffer>("flow.read", () => ({ field })));
    }

    /** Sets the fluid moving so, at even pressure. */
    async setVelocity(velocity: Numbers): Promise<void> {
        await this.ask("flow.write", () => ({ velocity: hostArray(velocity, "float32").data }));
    }

    /** Adds to the obstacle, or erases from it. */
    async paint(strokes: readonly Stroke[]): Promise<void> {
        await this.ask("flow.paint", () => ({ strokes: snapshot([strokes].flat()) }));
        this.settled = false;
    }

    /** Of a flow that a force or a difference in pressure drives through its obstacle. */
    medium(): Promise<{ porosity: number; flowRate: number; permeability: number }> {
        return this.ask("flow.medium");
    }

    /** On the obstacle. */
    async forces(): Promise<Forces> {
        const found = await this.ask<Omit<Forces, "history"> & { history: ArrayBuffer }>("flow.forces");
        return { ...found, history: new Float64Array(found.history) };
    }
}

refuseExtraArguments(WindTunnel);
