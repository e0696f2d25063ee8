// What an input holds before the first step.
import type { Device, HostArray, Tensor } from "fragmill";

import { fromPixels } from "./files.js";
import type { Input } from "./sketch.js";

const formulas = {
    zeros: "0.0",
    noise: "fm_random()",
    coins: "float(fm_random() < 0.5)",
    spot: "float(length(vec2(thread.xy) + 0.5 - 0.5 * vec2(threads.xy)) < 0.15 * float(threads.x))",
};

/** A mill on a hill, for kernels that want a photograph. */
function paintPicture([rows = 1, columns = 1, channels]: number[]): HostArray {
    const pen = new OffscreenCanvas(columns, rows).getContext("2d", {
        willReadFrequently: true,
    }) as OffscreenCanvasRenderingContext2D;
    const fill = (colour: string, outline: string): void => {
        pen.fillStyle = colour;
        pen.fill(new Path2D(outline));
    };
    pen.scale(columns / 400, rows / 300);
    fill("#a9d4ee", "M0 0H400V300H0Z");
    fill("#ffd95a", "M290 70a34 34 0 1 1 0 .1Z");
    fill("#7db56a", "M0 220Q110 160 230 215T400 190V300H0Z");
    fill("#3f7f4c", "M0 262Q150 205 400 268V300H0Z");
    fill("#b8503c", "M122 246L135 125L150 106L165 125L178 246Z");
    fill("#33231d", "M142 246V222a8 8 0 0 1 16 0V246Z");
    pen.translate(150, 122);
    for (let sail = 0; sail < 4; sail++) {
        pen.rotate(sail ? Math.PI / 2 : 0.5);
        fill("#fffaf0", "M0 -2H92V20H22V2H0Z");
    }
    return fromPixels(pen.getImageData(0, 0, columns, rows), channels);
}

export async function startOf(
    device: Device,
    input: Input,
    shape: number[],
    seed: number,
    file?: HostArray,
): Promise<Tensor> {
    if (input.start === "file" && !file)
        throw new Error(
            `The input '${input.name}' came from a file, which neither a link nor a reload keeps. Open it again`,
        );
    if (input.start === "file" || input.start === "picture") {
        const host = input.start === "file" && file ? file : paintPicture(shape);
        return device.array(host.data, input.start === "file" ? host.shape : shape);
    }
    if (input.start === "zeros") return device.zeros(shape);
    const kernel = await device.kernel(`void kernel() { z = ${formulas[input.start]}; }`, { outputs: ["z"] });
    return (await kernel.run({}, { shape, seed }).finally(() => kernel.dispose())).z;
}
