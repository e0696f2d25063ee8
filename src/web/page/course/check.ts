// As docs/course/check.py, on the trials and rules of trials.py.
import type { Device, Edge } from "fragmill";

import { runFirst } from "./raw-gl.js";

interface Trial {
    shape: number[];
    wanted: Record<string, number[]>;
    inputs: Record<string, [shape: number[], values: number[]]>;
    counts: { steps?: number; fold?: number };
    feed: Record<string, string>;
    edges: Record<string, Edge>;
}

interface Rule {
    pattern: string;
    fewest: number;
    most: number;
    complaint: string;
}

export interface Exercise {
    name: string;
    isC: boolean;
    start: string;
    solution: string;
    demands: (Trial | Rule)[];
}

async function runKernel(
    device: Device,
    source: string,
    { shape, wanted, inputs, counts, feed, edges }: Trial,
): Promise<ArrayLike<number>[]> {
    const kernel = await device.kernel(source, {
        inputs: Object.keys(inputs),
        outputs: Object.keys(wanted),
        feed,
        edges,
    });
    const given = Object.fromEntries(Object.entries(inputs).map(([name, [shape, data]]) => [name, { data, shape }]));
    return device
        .tidy(async () =>
            Promise.all(
                Object.values(await kernel.run(given, { shape, ...counts, timeout: 10 })).map((output) =>
                    output.read(),
                ),
            ),
        )
        .finally(() => kernel.dispose());
}

function compare({ shape, wanted, inputs }: Trial, outputs: ArrayLike<number>[]): void {
    for (const [i, [name, numbers]] of Object.entries(wanted).entries()) {
        const got = outputs[i] as ArrayLike<number>;
        const index = numbers.findIndex((number, at) => !(Math.abs((got[at] as number) - number) < 1e-3));
        if (index < 0) continue;
        const place = shape.map(
            (size, axis) => `[${Math.floor(index / shape.slice(axis + 1).reduce((a, b) => a * b, 1)) % size}]`,
        );
        const small = Object.entries(inputs).filter(([, [, values]]) => values.length <= 60);
        const square = [0, 4, 8, 12].map(
            (first) =>
                `\n${Array.from(got)
                    .slice(first, first + 4)
                    .join(" ")}`,
        );
        throw new Error(
            `${name}${place.join("")} is ${Number(got[index]?.toPrecision(9))}, and should be ${numbers[index]}` +
                small.map(([input, [, values]]) => `\n${input} = [${values.join(", ")}]`).join("") +
                (name === "result" ? `. It printed:${square.join("")}` : ""),
        );
    }
}

/** It rejects with what is not yet right. */
export async function check(exercise: Exercise, source: string, device: () => Promise<Device>): Promise<void> {
    for (const demand of exercise.demands) {
        if ("pattern" in demand) {
            const count =
                source.replace(/\/\/.*|\/\*[^]*?\*\//g, "").match(new RegExp(demand.pattern, "g"))?.length ?? 0;
            if (count < demand.fewest || count > demand.most)
                throw new Error(demand.complaint.replace("COUNT", String(count)));
        } else {
            compare(demand, exercise.isC ? [runFirst(source)] : await runKernel(await device(), source, demand));
        }
    }
}
