// The two coefficients over the latest samples.
import { brief } from "../dom.js";

const samplesShown = 500;

/** `history` has drag and lift by turns. */
export function plotForces(canvas: HTMLCanvasElement, history: Float64Array): void {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    const style = getComputedStyle(canvas);
    const colour = (name: string): string => style.getPropertyValue(name);
    const recent = history.subarray(-2 * samplesShown);
    // The jolt of a start or a stroke may run off the plot.
    const sorted = recent.slice(recent.length >> 2).sort();
    const unit = Math.max(0.5, 2 ** Math.ceil(Math.log2(((sorted.at(-1) ?? 1) - Math.min(0, sorted[0] ?? 0)) / 4)));
    const [low, high] = [
        Math.floor(Math.min(0, sorted[0] ?? 0) / unit),
        Math.max(1, Math.ceil((sorted.at(-1) ?? 1) / unit)),
    ];
    const [left, margin] = [34, 8];
    const yOf = (value: number): number => margin + ((height - 2 * margin) * (high - value / unit)) / (high - low);

    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: `12px ${style.fontFamily}`, textAlign: "right", textBaseline: "middle" });
    for (let tick = low; tick <= high; tick++) {
        pen.fillStyle = colour(tick ? "--line" : "--faint");
        pen.fillRect(left, yOf(tick * unit), width, 1);
        pen.fillStyle = colour("--faint");
        pen.fillText(brief(tick * unit), left - 6, yOf(tick * unit));
    }
    for (const [first, name] of ["--accent", "--number"].entries()) {
        pen.beginPath();
        for (let at = first; at < recent.length; at += 2)
            pen.lineTo(left + ((width - left) * at) / (2 * samplesShown), yOf(recent[at] as number));
        Object.assign(pen, { strokeStyle: colour(name), lineWidth: 2, lineJoin: "round" }).stroke();
    }
}
