import { refuseExtraArguments } from "./arguments.js";
import { type Channel, own, snapshot } from "./channel.js";
import { badArgument, FragmillError } from "./errors.js";
import { flatten, type Shape } from "./host-data.js";
import { type Handle, Resource } from "./resource.js";
import { capture, type Operand, Operations, Tensor, type TensorHandle } from "./tensor.js";
import { noteTensor } from "./tidy.js";

export type Edge = "error" | "clamp" | "wrap" | "zero" | "reflect";

export interface KernelOptions<Output extends string = string> {
    inputs?: readonly string[];
    outputs: readonly Output[];
    /** What a read outside each input gives. */
    edges?: Readonly<Record<string, Edge>>;
    /** For an output, the input that it becomes in the next step. */
    feed?: Readonly<Partial<Record<NoInfer<Output>, string>>>;
    /** For messages. */
    name?: string;
}

/** As the options of `fragmill run`. */
export interface RunOptions<Output extends string = string> {
    /** Of the outputs. By default, the first input's. */
    shape?: Shape;
    dtypes?: Readonly<Partial<Record<Output, "float32" | "int32" | "uint32">>>;
    steps?: number;
    /** What `fm_step` starts from. */
    firstStep?: number;
    /** Ends the steps once this output is zero everywhere. */
    until?: Output;
    fold?: number;
    seed?: number;
    maxIterations?: number;
    /** In seconds. */
    timeout?: number;
}

export interface Uniform {
    name: string;
    /** Such as "float" or "ivec2". Of an array, its element's. */
    type: string;
    isArray: boolean;
    /** The numbers that it takes, or 0 if its length is open. */
    count: number;
    /** From its initialiser. */
    initial?: number[];
}

/** Every input, and any uniforms, by name. A uniform keeps its value for later runs. */
export type Arguments = Readonly<Record<string, Operand>>;

/** The library's messages start with "name:line:column: " where a place is to blame. */
async function placing<T>(name: string, work: Promise<T>): Promise<T> {
    try {
        return await work;
    } catch (error) {
        if (error instanceof FragmillError && error.message.startsWith(name)) {
            const place = /^:(\d+):(\d+): /.exec(error.message.slice(name.length));
            if (place) [error.line, error.column] = [Number(place[1]), Number(place[2])];
        }
        throw error;
    }
}

/** A kernel in the language of docs/kernels.md. */
export class Kernel<Output extends string = string> {
    readonly uniforms: readonly Uniform[];
    /** Of the last run. */
    stepsMade = 0;
    reachedUntil = false;
    readonly #resource: Resource;
    readonly #options: KernelOptions<Output> & { name: string };

    /** @internal */
    static create<Output extends string>(
        channel: Channel,
        source: string,
        given: KernelOptions<Output>,
    ): Promise<Kernel<Output>> {
        return channel.turn(
            () => {
                if (typeof source !== "string" || !Array.isArray(given?.outputs))
                    throw badArgument(
                        'a kernel is GLSL text, and its options name its arrays: ("void kernel() { z = x(); }", { inputs: ["x"], outputs: ["z"] })',
                    );
                return snapshot({ ...given, name: given.name ?? "kernel" });
            },
            async (options) =>
                new Kernel(
                    channel,
                    await placing(options.name, channel.send("kernel.new", { source, options })),
                    options,
                ),
        );
    }

    private constructor(
        channel: Channel,
        made: Handle & { uniforms: Uniform[] },
        options: KernelOptions<Output> & { name: string },
    ) {
        this.#resource = new Resource(channel, "kernel", made);
        this.#options = options;
        this.uniforms = made.uniforms;
    }

    async #prepare(given: Arguments = {}, settings: RunOptions<Output> = {}): Promise<object> {
        const names = this.#options.inputs ?? [];
        const self = this.#resource.use();
        const uniforms: Record<string, Float64Array> = {};
        for (const name of names) if (!Object.hasOwn(given, name)) throw badArgument(`the input '${name}' is missing`);
        for (const [name, value] of Object.entries(given)) {
            if (names.includes(name)) continue;
            if (!this.uniforms.some((uniform) => uniform.name === name))
                throw badArgument(`the kernel has no input or uniform '${name}'. Options go in a second object`);
            if (value instanceof Operations)
                throw badArgument(
                    `the uniform '${name}' takes numbers, and no tensor. Read that first, or make it an input`,
                );
            uniforms[name] = own(Float64Array.from(flatten(value).flat));
        }
        const options = snapshot(settings);
        const inputs = await Promise.all(names.map((name) => capture(this.#resource.channel, given[name] as Operand)));
        return { self, inputs, uniforms, options };
    }

    /** Gives the outputs by name. */
    run(given?: Arguments, options?: RunOptions<Output>): Promise<Record<Output, Tensor>> {
        const { channel } = this.#resource;
        const result = channel.turn(
            () => this.#prepare(given, options),
            async (prepared) => {
                const made = await placing(
                    this.#options.name,
                    channel.send<{ outputs: TensorHandle[]; steps: number; reachedUntil: boolean }>(
                        "kernel.run",
                        prepared,
                    ),
                );
                const outputs = made.outputs.map((output) => new Tensor(channel, output));
                this.stepsMade = made.steps;
                this.reachedUntil = made.reachedUntil;
                return Object.fromEntries(this.#options.outputs.map((name, i) => [name, outputs[i]])) as Record<
                    Output,
                    Tensor
                >;
            },
        );
        for (const name of this.#options.outputs) {
            const output = result.then((outputs) => outputs[name]);
            output.catch(() => undefined);
            noteTensor(channel, output);
        }
        return result.then((outputs) => outputs); // so that a failure which nobody awaits is still reported
    }

    /** The shaders that such a run would start with. */
    glsl(given?: Arguments, options?: RunOptions<Output>): Promise<string> {
        return placing(
            this.#options.name,
            this.#resource.channel.call("kernel.show", () => this.#prepare(given, options)),
        );
    }

    dispose(): void {
        this.#resource.dispose();
    }
}
refuseExtraArguments(Kernel);
