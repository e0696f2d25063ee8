import { optionsOf, refuseExtraArguments } from "./arguments.js";
import { type Channel, snapshot } from "./channel.js";
import { connect, type DeviceInfo, type OpenOptions } from "./connect.js";
import type { FragmillError } from "./errors.js";
import { type DType, type HostArray, hostArray, type Numbers, type Shape } from "./host-data.js";
import { Kernel, type KernelOptions } from "./kernel.js";
import { NBody, type NBodyOptions, Plasma, type PlasmaOptions, withScene } from "./simulations.js";
import { make, type Operand, operate, type PendingTensor } from "./tensor.js";
import { tidy } from "./tidy.js";
import { WindTunnel, type WindTunnelOptions } from "./wind-tunnel.js";

type Usage = Record<"passes" | "shaders" | "peakBytes", number>;

/** A WebGL context in a worker of its own. Its calls run in the order in which they are made. */
export class Device {
    readonly info: DeviceInfo;
    /** Resolves if the browser takes the context away. From then on, every call rejects. */
    readonly lost: Promise<FragmillError>;
    readonly #channel: Channel;

    /** @internal */
    constructor(channel: Channel, info: DeviceInfo) {
        this.#channel = channel;
        this.info = info;
        this.lost = channel.lost;
    }

    /** Frees everything at once, and stops even a kernel that never ends. Unfinished calls reject. */
    close(): void {
        this.#channel.close();
    }

    /** The data is copied. Plain numbers become float32, and a typed array of ints stays ints. */
    array(data: Numbers | HostArray, shape?: Shape, dtype?: DType): PendingTensor {
        return make(this.#channel, () => {
            const given: HostArray = data instanceof Object && "data" in data ? data : { data };
            const described = { data: given.data, shape: shape ?? given.shape, dtype: dtype ?? given.dtype };
            return { operation: "copy", operands: [hostArray(described)] };
        });
    }

    full(shape: Shape, value: number, dtype?: DType): PendingTensor {
        return make(this.#channel, () => {
            hostArray(dtype === "complex64" ? [value, 0] : value, dtype ?? "float32");
            return { operation: "copy", operands: [{ shape: snapshot(shape) ?? null, filling: Number(value), dtype }] };
        });
    }

    zeros(shape: Shape, dtype?: DType): PendingTensor {
        return this.full(shape, 0, dtype);
    }

    /** `count` numbers, by default 0, 1, 2 and so on as float32. */
    range(count: number, options?: { first?: number; step?: number; dtype?: DType }): PendingTensor {
        return operate(this.#channel, "range", [], { ...optionsOf(options, "first", "step", "dtype"), shape: [count] });
    }

    /** Uniform from 0 up to 1. A seed always gives the same numbers; without one, each call gives new ones. */
    random(shape: Shape, options?: { seed?: number }): PendingTensor {
        return operate(this.#channel, "random", [], { shape, seed: seedOf(options) });
    }

    /** With mean 0 and deviation 1. */
    normal(shape: Shape, options?: { seed?: number }): PendingTensor {
        return operate(this.#channel, "random", [], { shape, seed: seedOf(options), normal: true });
    }

    concatenate(tensors: readonly Operand[], axis?: number): PendingTensor {
        return operate(this.#channel, "concatenate", tensors, { axis: axis ?? 0 });
    }

    /** NumPy's a @ b, with its vectors and batches. */
    matmul(a: Operand, b: Operand): PendingTensor {
        return operate(this.#channel, "matmul", [a, b]);
    }

    /** Disposes of every tensor that this device makes during `work`, except those within its result. */
    tidy<T>(work: () => T | PromiseLike<T>): Promise<T> {
        return tidy(this.#channel, work);
    }

    /** Most mistakes in the text show here, and the rest at the first run. */
    kernel<const Output extends string>(source: string, options: KernelOptions<Output>): Promise<Kernel<Output>> {
        return Kernel.create(this.#channel, source, options);
    }

    windTunnel(options?: WindTunnelOptions): Promise<WindTunnel> {
        const [channel, { api, profile }] = [this.#channel, this.info];
        return channel.turn(
            () => WindTunnel.describe(options ?? {}),
            async (described) => {
                await channel.openForFlows({ api, profile });
                return new WindTunnel(channel, await channel.send("flow.new", described));
            },
        );
    }

    async nbody(options: NBodyOptions): Promise<NBody> {
        return new NBody(this.#channel, await this.#channel.call("nbody.new", () => NBody.describe(options)));
    }

    async plasma(options?: PlasmaOptions): Promise<Plasma> {
        return new Plasma(this.#channel, await this.#channel.call("plasma.new", () => withScene(options ?? {})));
    }

    /** The passes drawn and the shaders compiled so far, and the most memory that textures have taken. */
    async usage(): Promise<Usage> {
        const each = await this.#channel.turn(
            () => "usage",
            (name) => this.#channel.sendToAll<Usage>(name),
        );
        const total = (key: keyof Usage): number => each.reduce((sum, usage) => sum + usage[key], 0);
        return { passes: total("passes"), shaders: total("shaders"), peakBytes: total("peakBytes") };
    }
}
refuseExtraArguments(Device);

function seedOf(options?: { seed?: number }): number {
    return optionsOf(options, "seed").seed ?? Math.floor(Math.random() * 2 ** 48);
}

export async function open(options: OpenOptions = {}): Promise<Device> {
    return new Device(...(await connect(options)));
}
