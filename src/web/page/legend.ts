import type { ColourScale } from "fragmill";

import { brief, element } from "./dom.js";

const shown = new WeakMap<HTMLElement, string>();

/** With no scale, the picture is in its own colours. */
export function showLegend(place: HTMLElement, title: string, scale?: ColourScale): void {
    const key = `${title} ${scale?.low} ${scale?.high}`;
    if (shown.get(place) === key) return;
    shown.set(place, key);
    if (!scale) return place.replaceChildren(title);
    const steps = scale.colours.length / 3;
    const bar = element("canvas", { width: steps, height: 1, ariaHidden: "true" });
    const pixels = Uint8ClampedArray.from({ length: 4 * steps }, (_, at) =>
        at % 4 === 3 ? 255 : (scale.colours[3 * (at >> 2) + (at % 4)] as number),
    );
    bar.getContext("2d")?.putImageData(new ImageData(pixels, steps), 0, 0);
    place.replaceChildren(
        element("b", {}, title),
        element("span", {}, brief(scale.low)),
        bar,
        element("span", {}, brief(scale.high)),
    );
}
