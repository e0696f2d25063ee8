// What all simulations share; and the bodies and the plasma, whose physics is in docs/nbody.md and plasma.md.
import { optionsOf, refuseExtraArguments } from "./arguments.js";
import { type Channel, own, snapshot } from "./channel.js";
import { type Canvas, type ColourScale, type DrawOptions, penFor, type Rendering, show } from "./drawing.js";
import { badArgument, FragmillError } from "./errors.js";
import { flatten, type Numbers, type Shape } from "./host-data.js";
import { type Handle, Resource } from "./resource.js";

export interface StepOptions {
    /** Stops it between two steps, with FM_E_CANCELLED. It can then go on. */
    signal?: AbortSignal;
}

/** For the vortices of a flow in three dimensions. Both stay as they were last given. */
export interface Camera {
    /** Degrees round from the front, and up. */
    camera?: readonly [number, number];
    zoom?: number;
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
    constructor(channel: Channel, made: Handle, kind: "simulation" | "flow" = "simulation") {
        this.#resource = new Resource(channel, kind, made);
    }

    /** @internal */
    protected ask<T>(name: string, prepare?: () => object): Promise<T> {
        return this.#resource.channel.call(name, () => ({ ...prepare?.(), self: this.#resource.use() }));
    }

    /** @internal The worker makes the steps in slices, since it hears nothing while it works. */
    protected advance(lastStep: () => number, signal: AbortSignal | undefined, endsIfSettled?: boolean): Promise<void> {
        const { channel, kind } = this.#resource;
        return channel.turn(
            () => this.#resource.use(),
            async (self) => {
                for (const until = lastStep(); this.steps < until && !(endsIfSettled && this.settled);) {
                    if (signal?.aborted) throw new FragmillError("FM_E_CANCELLED", `stopped at step ${this.steps}`);
                    Object.assign(this, await channel.send(`${kind}.step`, { self, until }));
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

    async draw(canvas: Canvas, options?: DrawOptions & Camera & { field?: Field }): Promise<ColourScale> {
        return show(
            penFor(canvas),
            await this.ask<Rendering>(`${this.#resource.kind}.draw`, () =>
                snapshot(optionsOf(options, "field", "range", "camera", "zoom")),
            ),
        );
    }

    dispose(): void {
        this.#resource.dispose();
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

for (const each of [Simulation, NBody, Plasma]) refuseExtraArguments(each);
