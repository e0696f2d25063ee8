// The wind tunnel. One loop makes all the calls, and the controls only leave wishes for it.
import type { Stroke, WindTunnel } from "fragmill";

import { asSentence, byId, messageOf, nextFrame, notify, recall, remember } from "../dom.js";
import { showLegend } from "../legend.js";
import { hasStatus, isOldNews, Session } from "../session.js";
import { listenForStrokes } from "./brush.js";
import { listenForOrbit, view } from "./orbit.js";
import { plotForces } from "./plot.js";
import { firstVelocity, highestReynolds, sceneFor, shapes, speed } from "./scenes.js";

const lowestReynolds = 10;
const frameMilliseconds = 33;
const forcesMilliseconds = 250;
const checkMilliseconds = 2000;

const picture = byId<HTMLCanvasElement>("picture");
const shapeMenu = byId<HTMLSelectElement>("shape");
const [reynoldsSlider, angleSlider] = [byId<HTMLInputElement>("reynolds"), byId<HTMLInputElement>("angle")];

/** What a reload keeps. */
const setup = { shape: "cylinder", angle: 0, reynolds: 150, strokes: [] as Stroke[] };
try {
    const stored = { ...setup, ...(JSON.parse(recall("tunnel") ?? "{}") as object) };
    if (Object.hasOwn(shapes, stored.shape) && stored.shape !== "file" && Array.isArray(stored.strokes))
        Object.assign(setup, stored);
} catch {
    remember("tunnel", null);
}

let flow: WindTunnel | undefined;
let body: { name: string; data: ArrayBuffer } | undefined;
let rows = 240;
let strokesPainted = 0;
let stepsPerFrame = 5;
let isPaused = matchMedia("(prefers-reduced-motion: reduce)").matches;
let [wantsStart, wantsFrame, isLooping] = [false, false, false];
const due = { forces: 0, check: 0 };

const session = new Session({ onLog: (level, message) => level === "warning" && warn(message) }, restart);

function shape(): (typeof shapes)[string] {
    return shapes[setup.shape] as (typeof shapes)[string];
}

/** The library's advice names options that this page lacks. */
function warn(message: string): void {
    byId("warning").textContent = message && asSentence(message.replace(/; (shape|latticeSpeed):.*/, ""));
}

/** A body from a file has only the length that the library gives it. */
function highestNow(): number {
    return highestReynolds(setup.shape === "file" && flow && body ? flow.length : shape().length * rows);
}

function showControls(): void {
    const highest = highestNow();
    setup.reynolds = Math.min(highest, Math.max(lowestReynolds, setup.reynolds));
    Object.assign(reynoldsSlider, {
        min: Math.log10(lowestReynolds),
        max: Math.log10(highest) + 0.01,
        value: Math.log10(setup.reynolds),
    });
    reynoldsSlider.ariaValueText = byId("reynolds-value").textContent = String(setup.reynolds);
    Object.assign(angleSlider, { value: setup.angle, disabled: shape().usualAngle === undefined });
    byId("angle-value").textContent = angleSlider.disabled ? "–" : `${setup.angle}°`;
    shapeMenu.value = setup.shape;
    byId("play").textContent = isPaused || !flow ? "Play" : "Pause";
    byId<HTMLButtonElement>("clear").disabled = setup.strokes.length === 0;
    for (const each of document.querySelectorAll<HTMLElement>("[data-dimensions]"))
        each.hidden = each.dataset.dimensions !== (shape().is3d ? "3" : "2");
    byId("file-row").hidden = setup.shape !== "file";
}

async function start(): Promise<WindTunnel> {
    const device = await session.device();
    rows = (shape().is3d ? 0.375 : 1) * (device.info.software ? 96 : 240);
    showControls();
    warn("");
    byId("fault").textContent = "";
    // The lowest Reynolds number would slow the stream down, so the flow starts from the highest.
    const started = await device.windTunnel({
        scene: sceneFor(shape(), rows, setup.angle, highestReynolds(shape().length * rows)),
        latticeSpeed: speed,
        ...(setup.shape === "file" && body && { body, angle: setup.angle, reynolds: 50 }),
    });
    await started.setVelocity(firstVelocity(started.shape));
    strokesPainted = 0;
    due.check = performance.now() + checkMilliseconds;
    return started;
}

async function showForces(flow: WindTunnel): Promise<void> {
    const forces = await flow.forces().catch((error: unknown) => {
        if (!hasStatus(error, "FM_E_ARGUMENT")) throw error; // which only says that nothing is in the tunnel
    });
    const figure = (value = NaN, digits = 2): string =>
        Number.isNaN(value) ? "–" : value.toFixed(digits).replace(/^-(?=[0.]+$)/, "");
    byId("drag").textContent = figure(forces?.dragCoefficient);
    byId("lift").textContent = figure(forces?.liftCoefficient);
    byId("strouhal").textContent = forces?.strouhal === 0 ? "steady" : figure(forces?.strouhal, 3);
    plotForces(byId("plot"), forces?.history ?? new Float64Array());
    const basis = Math.round(flow.length);
    byId("status").textContent =
        `Step ${flow.steps.toLocaleString("en")} on ${[...flow.shape].reverse().join(" × ")} cells. The figures are ` +
        `${forces?.periods ? `means over ${forces.periods} periods` : "the latest"}, for a length of ${basis} cells. ` +
        "The tunnel is narrow, so they are higher than in open air.";
}

/** If the library refuses some of them, it tries them one by one. */
async function paint(flow: WindTunnel, count = setup.strokes.length - strokesPainted): Promise<void> {
    try {
        if (count > 0) await flow.paint(setup.strokes.slice(strokesPainted, strokesPainted + count));
        strokesPainted += count;
    } catch (error) {
        if (!hasStatus(error, "FM_E_ARGUMENT")) throw error;
        for (let tried = 0; count > 1 && tried < count && !wantsStart; tried++) await paint(flow, 1);
        if (count > 1) return;
        setup.strokes.splice(strokesPainted, 1);
        remember("tunnel", JSON.stringify(setup));
        notify(`Part of a stroke was left out: ${error.message}.`, { isMild: true });
    }
}

async function frame(flow: WindTunnel): Promise<void> {
    const began = performance.now();
    if (flow.reynolds !== setup.reynolds) await flow.setReynolds(setup.reynolds);
    if (flow.shape.length === 2) await paint(flow);
    if (!isPaused) {
        const steps = Math.round(stepsPerFrame);
        await flow.step(steps);
        const fitting = (steps * frameMilliseconds) / (performance.now() - began);
        stepsPerFrame = Math.max(5, Math.min(rows / 6, 0.7 * stepsPerFrame + 0.3 * fitting));
    }
    const chosen = (document.querySelector("#field :checked") as HTMLInputElement).value as "speed" | "vortices";
    const field = chosen === "vortices" && flow.shape.length === 2 ? "vorticity" : chosen;
    const scale = await flow.draw(picture, { field, ...view });
    showLegend(byId("legend"), scale.title, scale);
    if (isPaused || began > due.forces) {
        due.forces = began + forcesMilliseconds;
        await showForces(flow);
    }
    if (began > due.check) {
        due.check = began + checkMilliseconds;
        warn("");
        await flow.read("solid"); // which warns if the flow has grown too fast for the method
    }
}

async function loop(): Promise<void> {
    wantsFrame = true;
    if (isLooping) return;
    for (isLooping = true; wantsStart || (flow && (wantsFrame || !isPaused));) {
        const frameTime = nextFrame();
        try {
            if (wantsStart) {
                wantsStart = false;
                flow?.dispose();
                flow = await start();
                showControls();
            }
            wantsFrame = false;
            if (flow) await frame(flow);
        } catch (error) {
            flow?.dispose();
            flow = undefined;
            showControls();
            if (hasStatus(error, "FM_E_DIVERGED"))
                byId("fault").textContent =
                    "The flow has become unstable. Lower the Reynolds number or clear a wider way, and restart.";
            else if (!isOldNews(error)) byId("fault").textContent = asSentence(messageOf(error));
        }
        await frameTime;
    }
    isLooping = false;
}

function changed(): void {
    showControls();
    remember("tunnel", JSON.stringify(setup));
    void loop();
}

function restart(): void {
    wantsStart = true;
    changed();
}

/** Each kind of flow starts with the view that shows its wake best. */
function chooseField(): void {
    const shown = document.querySelector("#field :checked") as HTMLInputElement;
    if (shape().is3d || shown.value === "vortices")
        byId<HTMLInputElement>(shape().is3d ? "vortices" : "vorticity").checked = true;
}

shapeMenu.append(...Object.entries(shapes).map(([key, { title }]) => new Option(title, key)));
shapeMenu.onchange = () => {
    setup.shape = shapeMenu.value;
    setup.angle = shape().usualAngle ?? 0;
    chooseField();
    restart();
};
byId<HTMLInputElement>("file").onchange = async ({ target }) => {
    const file = (target as HTMLInputElement).files?.[0];
    body = file && { name: file.name, data: await file.arrayBuffer() };
    restart();
};
angleSlider.oninput = () => {
    setup.angle = angleSlider.valueAsNumber;
    restart();
};
reynoldsSlider.oninput = () => {
    const wanted = Math.round(10 ** reynoldsSlider.valueAsNumber);
    setup.reynolds = Math.min(wanted, highestNow());
    reynoldsSlider.ariaValueText = byId("reynolds-value").textContent = String(setup.reynolds);
    remember("tunnel", JSON.stringify(setup));
    void (flow ? loop() : restart());
};
byId("play").onclick = () => {
    isPaused = !!flow && !isPaused;
    (flow ? changed : restart)();
};
byId("restart").onclick = restart;
byId("clear").onclick = () => {
    setup.strokes = [];
    restart();
};
byId("field").onchange = () => void loop();
listenForStrokes(picture, (stroke) => {
    if (shape().is3d) return;
    setup.strokes.push(stroke);
    changed();
});
listenForOrbit(
    picture,
    () => !!shape().is3d,
    () => void loop(),
);
chooseField();
restart();
