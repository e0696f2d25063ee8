import { type Channel, snapshot } from "./channel.js";
import { connect, type DeviceInfo, type OpenOptions } from "./connect.js";
import type { FragmillError } from "./errors.js";
import { type DType, hostArray, type Numbers, type Shape } from "./host-data.js";
import { Kernel, type KernelOptions } from "./kernel.js";
import {
    NBody,
    type NBodyOptions,
    Plasma,
    type PlasmaOptions,
    WindTunnel,
    type WindTunnelOptions,
    withScene,
} from "./simulations.js";
import { make, type Operand, operate, type PendingTensor, scopesOf, Tensor } from "./tensor.js";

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
    array(data: Numbers, shape?: Shape, dtype?: DType): PendingTensor {
        return make(this.#channel, () => ({ operation: "copy", operands: [hostArray({ data, shape, dtype })] }));
    }

    full(shape: Shape, value: number, dtype: DType = "float32"): PendingTensor {
        return make(this.#channel, () => {
            hostArray(dtype === "complex64" ? [value, 0] : value, dtype);
            return { operation: "copy", operands: [{ shape: snapshot(shape) ?? null, filling: Number(value), dtype }] };
        });
    }

    zeros(shape: Shape, dtype?: DType): PendingTensor {
        return this.full(shape, 0, dtype);
    }

    /** `count` numbers, by default 0, 1, 2 and so on as float32. */
    range(count: number, options: { first?: number; step?: number; dtype?: DType } = {}): PendingTensor {
        return operate(this.#channel, "range", [], { ...options, shape: [count] });
    }

    /** Uniform from 0 up to 1. A seed always gives the same numbers; without one, each call gives new ones. */
    random(shape: Shape, seed = freshSeed()): PendingTensor {
        return operate(this.#channel, "random", [], { shape, seed });
    }

    /** With mean 0 and deviation 1. */
    normal(shape: Shape, seed = freshSeed()): PendingTensor {
        return operate(this.#channel, "random", [], { shape, seed, normal: true });
    }

    concatenate(tensors: readonly Operand[], axis = 0): PendingTensor {
        return operate(this.#channel, "concatenate", tensors, { axis });
    }

    /** NumPy's a @ b, with its vectors and batches. */
    matmul(a: Operand, b: Operand): PendingTensor {
        return operate(this.#channel, "matmul", [a, b]);
    }

    /** Disposes of every tensor that this device makes during `work`, except those that it returns:
     * alone, or in a list or an object. */
    async tidy<T>(work: () => T | PromiseLike<T>): Promise<T> {
        const scopes = scopesOf(this.#channel);
        const made = new Set<Promise<Tensor>>();
        let kept: unknown[] = [];
        scopes.push(made);
        try {
            const result = await work();
            const isCollection = result instanceof Object && !(result instanceof Tensor) && !ArrayBuffer.isView(result);
            kept = await Promise.all(isCollection ? Object.values(result) : [result]);
            return result;
        } finally {
            scopes.splice(scopes.indexOf(made), 1);
            for (const outcome of await Promise.allSettled(made))
                if (outcome.status === "fulfilled" && !kept.includes(outcome.value)) outcome.value.dispose();
        }
    }

    /** Most mistakes in the text show here, and the rest at the first run. */
    kernel<const Output extends string>(source: string, options: KernelOptions<Output>): Promise<Kernel<Output>> {
        return Kernel.create(this.#channel, source, options);
    }

    async windTunnel(options: WindTunnelOptions = {}): Promise<WindTunnel> {
        return new WindTunnel(this.#channel, await this.#channel.call("flow.new", () => WindTunnel.describe(options)));
    }

    async nbody(options: NBodyOptions): Promise<NBody> {
        return new NBody(this.#channel, await this.#channel.call("nbody.new", () => NBody.describe(options)));
    }

    async plasma(options: PlasmaOptions = {}): Promise<Plasma> {
        return new Plasma(this.#channel, await this.#channel.call("plasma.new", () => withScene(options)));
    }

    /** The passes drawn and the shaders compiled so far, and the most memory that textures have taken. */
    usage(): Promise<{ passes: number; shaders: number; peakBytes: number }> {
        return this.#channel.call("usage", () => ({}));
    }
}

function freshSeed(): number {
    return Math.floor(Math.random() * 2 ** 48);
}

export async function open(options: OpenOptions = {}): Promise<Device> {
    return new Device(...(await connect(options)));
}
