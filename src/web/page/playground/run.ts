// A sketch on a device: its kernel, and its arrays from one frame to the next.
import type { Arguments, Device, HostArray, Kernel, Tensor, Uniform } from "fragmill";

import type { Sketch } from "./sketch.js";
import { startOf } from "./starts.js";

export function valueOf(uniform: Uniform, moved: Sketch["uniforms"]): number[] {
    const numbers = Object.hasOwn(moved, uniform.name) ? moved[uniform.name] : undefined;
    if (numbers && (numbers.length === uniform.count || uniform.count === 0)) return numbers;
    return uniform.initial ?? new Array<number>(Math.max(1, uniform.count)).fill(1);
}

export class Run {
    steps = 0;
    outputs: Record<string, Tensor> = {};
    /** Whether one step differs from the next. */
    readonly moves: boolean;

    static async start(device: Device, sketch: Sketch, files: ReadonlyMap<string, HostArray>): Promise<Run> {
        const fed = sketch.inputs.filter((input) => input.fedBy);
        if (new Set(fed.map((input) => input.fedBy)).size < fed.length)
            throw new Error("An output can feed only one input");
        const orphan = fed.find((input) => !sketch.outputs.includes(input.fedBy));
        if (orphan) throw new Error(`The input '${orphan.name}' is fed by '${orphan.fedBy}', which is not an output`);
        const kernel = await device.kernel(sketch.source, {
            inputs: sketch.inputs.map((input) => input.name),
            outputs: sketch.outputs,
            edges: Object.fromEntries(sketch.inputs.map((input) => [input.name, input.edge])),
            feed: Object.fromEntries(fed.map((input) => [input.fedBy, input.name])),
        });
        const run = new Run(device, kernel, structuredClone(sketch));
        try {
            for (const [seed, input] of sketch.inputs.entries())
                run.#inputs.set(
                    input.name,
                    await startOf(device, input, sketch.shape, seed + 1, files.get(input.name)),
                );
            return run;
        } catch (error) {
            run.dispose();
            throw error;
        }
    }

    readonly #inputs = new Map<string, Tensor>();

    private constructor(
        readonly device: Device,
        readonly kernel: Kernel,
        readonly sketch: Sketch,
    ) {
        this.moves =
            sketch.inputs.some((input) => input.fedBy) || /\bfm_step\b/.test(sketch.source.replace(/\/\/.*/g, ""));
    }

    #arguments(moved: Sketch["uniforms"]): Arguments {
        const uniforms = this.kernel.uniforms.map((uniform) => [uniform.name, valueOf(uniform, moved)] as const);
        return Object.fromEntries<Tensor | number[]>([...uniforms, ...this.#inputs]);
    }

    #held(): Set<Tensor> {
        return new Set([...this.#inputs.values(), ...Object.values(this.outputs)]);
    }

    async advance(steps: number, moved: Sketch["uniforms"]): Promise<void> {
        const before = this.#held();
        const options = { shape: this.sketch.shape, ...(this.moves && { steps, firstStep: this.steps }) };
        this.outputs = await this.kernel.run(this.#arguments(moved), options);
        this.steps += this.kernel.stepsMade;
        for (const { name, fedBy } of this.sketch.inputs)
            if (fedBy) this.#inputs.set(name, this.outputs[fedBy] as Tensor);
        const after = this.#held();
        for (const tensor of before) if (!after.has(tensor)) tensor.dispose();
    }

    glsl(moved: Sketch["uniforms"]): Promise<string> {
        return this.kernel.glsl(this.#arguments(moved), { shape: this.sketch.shape });
    }

    dispose(): void {
        for (const tensor of this.#held()) tensor.dispose();
        this.kernel.dispose();
    }
}
