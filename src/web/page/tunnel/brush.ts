// Strokes from a mouse, a finger or the arrow keys.
import type { Stroke } from "fragmill";

import { byId } from "../dom.js";

type Place = [number, number];

const radius = 0.012;
const arrows: Record<string, Place | undefined> = {
    ArrowLeft: [-0.01, 0],
    ArrowRight: [0.01, 0],
    ArrowUp: [0, 0.025],
    ArrowDown: [0, -0.025],
};

export function listenForStrokes(canvas: HTMLCanvasElement, onStroke: (stroke: Stroke) => void): void {
    let at: Place = [0.4, 0.5];
    const move = ([x, y]: Place, draws: boolean, erases = false): void => {
        // The inlet and the outlet stay clear.
        const to: Place = [Math.min(0.92, Math.max(0.05, x)), Math.min(1, Math.max(0, y))];
        erases ||= byId<HTMLInputElement>("erase").checked;
        // In short pieces, since one that would close the tunnel is refused whole.
        const pieces = Math.max(1, Math.ceil(Math.hypot(to[0] - at[0], to[1] - at[1]) / 0.15));
        const along = (piece: number): Place =>
            [0, 1].map((i) => at[i]! + ((to[i]! - at[i]!) * piece) / pieces) as Place;
        for (let piece = 0; draws && piece < pieces; piece++)
            onStroke({ from: along(piece), to: along(piece + 1), radius: erases ? 2 * radius : radius, erases });
        at = to;
        Object.assign(byId("brush").style, { left: `${100 * at[0]}%`, bottom: `${100 * at[1]}%` });
    };
    const placeOf = (event: PointerEvent): Place => [
        event.offsetX / canvas.clientWidth,
        1 - event.offsetY / canvas.clientHeight,
    ];

    move(at, false);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => {
        if (!event.isPrimary) return;
        canvas.setPointerCapture(event.pointerId);
        move(placeOf(event), false);
        move(at, true, event.buttons === 2);
    };
    canvas.onpointermove = (event) => {
        if (canvas.hasPointerCapture(event.pointerId) && event.isPrimary)
            move(placeOf(event), true, event.buttons === 2);
    };
    canvas.onkeydown = (event) => {
        const step = arrows[event.key];
        if (!step) return;
        event.preventDefault();
        move([at[0] + step[0], at[1] + step[1]], event.shiftKey);
    };
}
