// The kernels of examples/, with the arrays that their commands would give them.
import grayScott from "../../../../examples/gray-scott.glsl";
import heat from "../../../../examples/heat.glsl";
import ising from "../../../../examples/ising.glsl";
import life from "../../../../examples/life.glsl";
import mandelbrot from "../../../../examples/mandelbrot.glsl";
import product from "../../../../examples/product.glsl";
import ripples from "../../../../examples/ripples.glsl";
import sobel from "../../../../examples/sobel.glsl";
import type { Input, Sketch } from "./sketch.js";

export interface Example {
    title: string;
    sketch: Sketch;
    /** The ends of the sliders, where twice the initial value would not serve. */
    ranges?: Record<string, [number, number]>;
}

function sketch(text: string, shape: number[], outputs: string[], inputs: Input[] = [], stepsPerFrame = 1): Sketch {
    const source = text.replace(/^\/\/\n\/\/ fragmill run .*\n(\/\/.*\n)*/m, "");
    return {
        version: 1,
        source,
        shape,
        inputs,
        outputs,
        shown: outputs.at(-1) ?? "",
        stepsPerFrame,
        uniforms: {},
        profile: "",
    };
}

function input(name: string, start: Input["start"], edge: Input["edge"], fedBy = ""): Input {
    return { name, start, edge, fedBy };
}

export const examples: Record<string, Example> = {
    "gray-scott": {
        title: "Coral, by reaction and diffusion",
        sketch: sketch(
            grayScott,
            [170, 255],
            ["next_u", "next_v"],
            [input("u", "zeros", "wrap", "next_u"), input("v", "zeros", "wrap", "next_v")],
            24,
        ),
        ranges: { feed: [0.01, 0.09], kill: [0.045, 0.07] },
    },
    ripples: { title: "Ripples: a place to start", sketch: sketch(ripples, [300, 400], ["z"]) },
    mandelbrot: {
        title: "The Mandelbrot set",
        sketch: sketch(mandelbrot, [400, 600], ["turns", "shade"]),
        ranges: { centre: [-2, 2], height: [0.002, 3], most: [2, 1000] },
    },
    life: {
        title: "Conway's Life",
        sketch: sketch(life, [96, 128], ["next"], [input("now", "coins", "wrap", "next")]),
    },
    heat: {
        title: "Heat on a plate",
        sketch: sketch(heat, [192, 256], ["next"], [input("now", "spot", "clamp", "next")], 8),
        ranges: { rate: [0, 0.26] },
    },
    ising: {
        title: "A magnet: the Ising model",
        sketch: sketch(ising, [192, 256], ["next"], [input("up", "zeros", "wrap", "next")], 2),
    },
    sobel: {
        title: "The edges in a picture",
        sketch: sketch(sobel, [300, 400, 3], ["edges"], [input("photo", "picture", "reflect")]),
    },
    product: {
        title: "A matrix product",
        sketch: sketch(product, [64, 64], ["c"], [input("a", "noise", "error"), input("b", "noise", "error")]),
    },
};
