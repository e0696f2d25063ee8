// The flow, the bodies and the plasma. docs/fluids.md, nbody.md and plasma.md have their physics.
import { optionsOf, refuseExtraArguments } from "./arguments.js";
import { type Channel, own, snapshot } from "./channel.js";
import { type Canvas, type ColourScale, type DrawOptions, penFor, type Rendering, show } from "./drawing.js";
import { badArgument, FragmillError } from "./errors.js";
import { flatten, type HostArray, hostArray, type Numbers, type Shape } from "./host-data.js";
import { type Handle, Resource } from "./resource.js";

export interface StepOptions {
    /** Stops it between two steps, with FM_E_CANCELLED. It can then go on. */
    signal?: AbortSignal;
}

/** @internal A built-in scene goes by its name, and any other as the text of a scene's file. */
export function withScene(given: { scene?: string | object }): { options: object; json?: string } {
    const options = snapshot(given);
    return options.scene instanceof Object
        ? { options, json: JSON.stringify({ version: 1, ...options.scene }) }
        : { options };
}

export abstract class Simulation<Field extends string> {
    steps = 0;
    /** In the scene's units. */
    time = 0;
    /** Whether a flow has stopped changing. */
    settled = false;
    readonly #resource: Resource;

    /** @internal */
    constructor(channel: Channel, made: Handle) {
        this.#resource = new Resource(channel, "simulation", made);
    }

    /** @internal */
    protected ask<T>(name: string, prepare?: () => object): Promise<T> {
        return this.#resource.channel.call(name, () => ({ ...prepare?.(), self: this.#resource.use() }));
    }

    /** @internal The worker makes the steps in slices, since it hears nothing while it works. */
    protected advance(lastStep: () => number, signal: AbortSignal | undefined, endsIfSettled?: boolean): Promise<void> {
        const { channel } = this.#resource;
        return channel.turn(
            () => this.#resource.use(),
            async (self) => {
                for (const until = lastStep(); this.steps < until && !(endsIfSettled && this.settled);) {
                    if (signal?.aborted) throw new FragmillError("FM_E_CANCELLED", `stopped at step ${this.steps}`);
                    Object.assign(this, await channel.send("simulation.step", { self, until }));
                }
            },
        );
    }

    /** Makes so many more. */
    async step(count: number, options?: StepOptions): Promise<void> {
        const { signal } = optionsOf(options, "signal");
        if (!Number.isSafeInteger(count) || count < 0) throw badArgument(`it cannot make ${count} steps`);
        await this.advance(() => this.steps + count, signal);
    }

    async draw(canvas: Canvas, options?: DrawOptions & { field?: Field }): Promise<ColourScale> {
        return show(
            penFor(canvas),
            await this.ask<Rendering>("simulation.draw", () => snapshot(optionsOf(options, "field", "range"))),
        );
    }

    dispose(): void {
        this.#resource.dispose();
    }
}

export interface WindTunnelOptions {
    /** A built-in scene, or an object with the keys of docs/scenes.md. By default, "tunnel". */
    scene?: "tunnel" | "cavity" | "channel" | "cylinder" | object;
    /** In place of the scene's, over the whole domain: from 0 for fluid to 1 for solid, with row 0 at the bottom. */
    obstacle?: Numbers | HostArray;
    /** The grid's rows and columns. */
    shape?: Shape;
    reynolds?: number;
    /** In cells. */
    length?: number;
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
    /** 0 if the force is steady, and NaN if it is too early to say. */
    strouhal: number;
    periods: number;
    /** The two coefficients of each sample. Sample i is from step (i + 1) * sampleInterval. */
    history: Float64Array;
    sampleInterval: number;
}

/** A flow in two dimensions. */
export class WindTunnel extends Simulation<"speed" | "vorticity" | "pressure"> {
    /** Rows and columns. */
    readonly shape: Shape;
    /** A cell's size. */
    readonly dx: number;
    #reynolds: number;
    readonly #lastStep: number;

    /** @internal */
    constructor(channel: Channel, made: Handle & { shape: Shape; dx: number; reynolds: number; lastStep: number }) {
        super(channel, made);
        this.shape = made.shape;
        this.dx = made.dx;
        this.#reynolds = made.reynolds;
        this.#lastStep = made.lastStep;
    }

    /** @internal */
    static describe({ obstacle, ...rest }: WindTunnelOptions): object {
        const { options, json } = withScene(rest);
        return {
            json,
            options: obstacle === undefined ? options : { ...options, obstacle: hostArray(obstacle, "float32") },
        };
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

    /** In the scene's units, with row 0 at the bottom. The velocity has x and y for each cell. */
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

    /** On the obstacle. */
    async forces(): Promise<Forces> {
        const found = await this.ask<Omit<Forces, "history"> & { history: ArrayBuffer }>("flow.forces");
        return { ...found, history: new Float64Array(found.history) };
    }
}

export type NBodyOptions = {
    dt: number;
    /** The gravitational constant. By default, 1. */
    g?: number;
    softening?: number;
    /** By default, what the bodies need. */
    precision?: "single" | "extended";
    fixedStep?: boolean;
} & (
    | { masses: ArrayLike<number>; positions: Numbers; velocities: Numbers }
    | { model: "plummer" | "galaxies"; count?: number }
);

/** As fm_body: a mass, a position and a velocity. */
const numbersInABody = 7;

/** Bodies under their own gravity. Positions and velocities have x, y and z for each. */
export class NBody extends Simulation<"xy" | "xz" | "yz"> {
    readonly count: number;

    /** @internal */
    constructor(channel: Channel, made: Handle & { count: number }) {
        super(channel, made);
        this.count = made.count;
    }

    /** @internal */
    static describe(given: NBodyOptions): object {
        if (!("masses" in given)) return { options: snapshot(given) };
        const { masses, positions, velocities, ...options } = given;
        const [mass, position, velocity] = [flatten(masses).flat, flatten(positions).flat, flatten(velocities).flat];
        if (position.length !== 3 * mass.length || velocity.length !== position.length)
            throw badArgument(`${mass.length} masses need ${3 * mass.length} numbers of positions, and of velocities`);
        const bodies = Float64Array.from({ length: numbersInABody * mass.length }, (_, at) => {
            const [body, i] = [Math.floor(at / numbersInABody), at % numbersInABody];
            return (i === 0 ? mass[body] : i <= 3 ? position[3 * body + i - 1] : velocity[3 * body + i - 4]) as number;
        });
        return { bodies: own(bodies), options: snapshot(options) };
    }

    async read(): Promise<{ masses: Float64Array; positions: Float64Array; velocities: Float64Array }> {
        const bodies = new Float64Array(await this.ask<ArrayBuffer>("nbody.read"));
        const columns = (first: number, end: number): Float64Array =>
            bodies.filter((_, at) => at % numbersInABody >= first && at % numbersInABody < end);
        return { masses: columns(0, 1), positions: columns(1, 4), velocities: columns(4, 7) };
    }

    /** If their sum drifts, `dt` is too long. */
    energy(): Promise<{ kinetic: number; potential: number }> {
        return this.ask("nbody.energy");
    }
}

export interface PlasmaOptions {
    /** A built-in scene, or an object with the keys of docs/plasma.md. By default, "two-stream". */
    scene?: "two-stream" | "landau" | object;
}

/** An electrostatic plasma in a periodic box. */
export class Plasma extends Simulation<"phase" | "fieldX" | "fieldY" | "charge"> {
    readonly shape: Shape;

    /** @internal */
    constructor(channel: Channel, made: Handle & { shape: Shape }) {
        super(channel, made);
        this.shape = made.shape;
    }

    /** The density of charge, and the electric field: a grid for each dimension. */
    async read(): Promise<{ field: Float32Array; charge: Float32Array }> {
        const { field, charge } = await this.ask<Record<"field" | "charge", ArrayBuffer>>("plasma.read");
        return { field: new Float32Array(field), charge: new Float32Array(charge) };
    }

    totals(): Promise<{ kineticEnergy: number; fieldEnergy: number; momentum: [number, number]; charge: number }> {
        return this.ask("plasma.totals");
    }
}

for (const each of [Simulation, WindTunnel, NBody, Plasma]) refuseExtraArguments(each);
