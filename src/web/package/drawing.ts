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

/** The canvas takes the picture's size in pixels, and CSS decides how large it looks. */
export function put(canvas: Canvas, image: ImageData): void {
    const context = (canvas as OffscreenCanvas).getContext("2d");
    if (!context) throw new TypeError("the canvas already has a context that is not 2d");
    if (canvas.width !== image.width || canvas.height !== image.height)
        [canvas.width, canvas.height] = [image.width, image.height];
    context.putImageData(image, 0, 0);
}

export function show(canvas: Canvas, { width, height, pixels, title, low, high, colours }: Rendering): ColourScale {
    put(canvas, new ImageData(new Uint8ClampedArray(pixels), width, height));
    return { title, low, high, colours: new Uint8Array(colours) };
}
