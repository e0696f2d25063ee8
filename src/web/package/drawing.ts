import { badArgument } from "./errors.js";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

export interface DrawOptions {
    /** The values at the two ends of the colour scale, in place of the field's own. */
    range?: readonly [number, number];
}

/** What a legend needs. */
export interface ColourScale {
    title: string;
    low: number;
    high: number;
    /** Red, green and blue for each of 256 steps from `low` to `high`. */
    colours: Uint8Array;
}

export interface Rendering {
    width: number;
    height: number;
    pixels: ArrayBuffer;
    title: string;
    low: number;
    high: number;
    colours: ArrayBuffer;
}

/** @internal */
export function penFor(canvas: Canvas | undefined): OffscreenCanvasRenderingContext2D {
    const pen = (canvas as Partial<OffscreenCanvas> | undefined)?.getContext?.("2d");
    if (!pen) throw badArgument("draw takes a canvas that has a 2d context, or none yet");
    return pen;
}

/** @internal The canvas takes the picture's size in pixels, and CSS decides how large it looks. */
export function show(
    pen: OffscreenCanvasRenderingContext2D,
    { width, height, pixels, title, low, high, colours }: Rendering,
): ColourScale {
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    pen.putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 0, 0);
    return { title, low, high, colours: new Uint8Array(colours) };
}
