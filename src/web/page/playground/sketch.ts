// All that the playground shows, as it is stored and as it travels in a link. docs/browser.md has the format.
import type { Edge, Profile } from "fragmill";

export const starts = ["zeros", "noise", "coins", "spot", "picture", "file"] as const;
export const edges = ["error", "clamp", "wrap", "zero", "reflect"] as const satisfies Edge[];
const profiles = ["", "gl2", "sm2", "rgba8"] as const satisfies (Profile | "")[];

export const mostElements = 2 ** 22;
export const mostArrays = 16;
export const mostSteps = 10_000;
const mostLetters = 2 ** 21;

export interface Input {
    name: string;
    start: (typeof starts)[number];
    edge: Edge;
    /** The output that takes its place after each step, or "". */
    fedBy: string;
}

export interface Sketch {
    version: 1;
    source: string;
    shape: number[];
    inputs: Input[];
    outputs: string[];
    shown: string;
    stepsPerFrame: number;
    /** Those that have been moved. */
    uniforms: Record<string, number[]>;
    profile: (typeof profiles)[number];
}

export function isShape(lengths: unknown): lengths is number[] {
    return (
        Array.isArray(lengths) &&
        lengths.length >= 1 &&
        lengths.length <= 3 &&
        lengths.every((length) => Number.isInteger(length) && length >= 1) &&
        (lengths as number[]).reduce((a, b) => a * b) <= mostElements
    );
}

function isListOf(list: unknown, isItem: (item: never) => boolean, most = mostArrays): boolean {
    return Array.isArray(list) && list.length <= most && (list as never[]).every(isItem);
}

const isText = (item: unknown): boolean => typeof item === "string";

function isInput(input: Input | null): boolean {
    return (
        !!input &&
        isText(input.name) &&
        isText(input.fedBy) &&
        starts.includes(input.start) &&
        edges.includes(input.edge)
    );
}

export function parseSketch(json: string): Sketch {
    const sketch = JSON.parse(json) as Sketch;
    if (sketch.version > 1) throw new RangeError("it is from a later fragmill");
    const isSound =
        sketch.version === 1 &&
        isText(sketch.source) &&
        isText(sketch.shown) &&
        isShape(sketch.shape) &&
        isListOf(sketch.inputs, isInput) &&
        isListOf(sketch.outputs, isText) &&
        profiles.includes(sketch.profile) &&
        Number.isInteger(sketch.stepsPerFrame) &&
        sketch.stepsPerFrame >= 1 &&
        sketch.stepsPerFrame <= mostSteps &&
        sketch.uniforms instanceof Object &&
        Object.values(sketch.uniforms).every((numbers) => isListOf(numbers, Number.isFinite, 1024));
    if (!isSound) throw new TypeError("it is not a sketch");
    return sketch;
}

/** Gzip has a checksum, so a link that was cut or changed cannot pass for another kernel. */
export async function toLink(sketch: Sketch): Promise<string> {
    const packed = new Blob([JSON.stringify(sketch)]).stream().pipeThrough(new CompressionStream("gzip"));
    const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
    const letters = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return `#sketch=${letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function fromLink(hash: string): Promise<Sketch> {
    const letters = atob(hash.slice("#sketch=".length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(letters, (letter) => letter.charCodeAt(0))]).stream();
    const reader = packed.pipeThrough(new DecompressionStream("gzip")).pipeThrough(new TextDecoderStream()).getReader();
    let json = "";
    for (let piece; !(piece = await reader.read()).done;)
        if ((json += piece.value).length > mostLetters) throw new RangeError("it is too long");
    return parseSketch(json);
}
