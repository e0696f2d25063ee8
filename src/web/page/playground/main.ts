// The playground: joins the text, the controls and the player.
import type { Tensor } from "fragmill";

import { asSentence, byId, clearNotice, element, messageOf, notify, recall, remember, save } from "../dom.js";
import type { Editor, Mistake } from "../editor.js";
import { mistakeOf } from "../mistake.js";
import { addInput, showArrays } from "./arrays.js";
import { type FileArray, readFile } from "./files.js";
import { writeNpy } from "./npy.js";
import { Player } from "./player.js";
import { listenForPlaces, showNumbers, showPicture } from "./result.js";
import type { Run } from "./run.js";
import { draftOf, keep, originalOf, receive, shelf } from "./shelf.js";
import { fromLink, type Input, type Sketch, toLink } from "./sketch.js";
import { makeSliders } from "./sliders.js";

const typingPauseMilliseconds = 200;
const numbersMilliseconds = 500;

const exampleMenu = byId<HTMLSelectElement>("example");
const outputMenu = byId<HTMLSelectElement>("shown");
const profileMenu = byId<HTMLSelectElement>("profile");
const shaders = byId<HTMLDetailsElement>("shaders");

let key = "";
let sketch: Sketch;
let editor: Editor | undefined;
/** What has been opened for each sketch's inputs. */
const files = new Map<string, Map<string, FileArray>>();
let mistake: Mistake | undefined;
let onSecondFrame: (run: Run) => void = () => undefined;
let numbersDue = 0;
let hasNewShaders = false;

function shownOf(run: Run): [string, Tensor] {
    const name = run.sketch.outputs.includes(sketch.shown) ? sketch.shown : (run.sketch.outputs[0] as string);
    return [name, run.outputs[name] as Tensor];
}

function showMistake(error?: unknown): void {
    mistake = error === undefined ? undefined : mistakeOf(error);
    byId("fault").textContent = mistake?.message ?? "";
    editor?.mark(mistake);
}

function started(run: Run): void {
    showMistake();
    keep(key, sketch);
    hasNewShaders = true;
    numbersDue = performance.now() + 2 * numbersMilliseconds;
    outputMenu.replaceChildren(
        ...run.sketch.outputs.map((name) => new Option(name, name, false, name === shownOf(run)[0])),
    );
    byId("shown-label").hidden = run.sketch.outputs.length < 2;
    byId("sliders").replaceChildren(
        ...makeSliders(run.kernel.uniforms, sketch.uniforms, shelf.get(key)?.ranges ?? {}, (name, numbers) => {
            sketch.uniforms = { ...sketch.uniforms, [name]: numbers };
            store();
            player.recompute();
        }),
    );
}

async function show(run: Run): Promise<void> {
    const [name, tensor] = shownOf(run);
    await showPicture(run.device, name, tensor);
    if (run.steps > 1 || !player.isPlaying) onSecondFrame(run);
    if (byId<HTMLDetailsElement>("values").open && (!player.isPlaying || performance.now() > numbersDue)) {
        await showNumbers(run.device, tensor);
        numbersDue = performance.now() + numbersMilliseconds;
    }
    if (shaders.open && hasNewShaders) byId("glsl").textContent = await run.glsl(sketch.uniforms);
    hasNewShaders &&= !shaders.open;
}

function update(): void {
    const { run, isSlow, isPlaying } = player;
    byId("play").textContent = isSlow ? "Stop" : isPlaying ? "Pause" : run?.moves ? "Play" : "Run";
    byId("restart").hidden = !run?.moves;
    const progress = run?.moves ? `step ${run.steps.toLocaleString("en")}` : run?.sketch.shape.join(" × ");
    byId("status").textContent = isSlow ? "working…" : run ? `${progress} · ${run.device.info.profile}` : "stopped";
    for (const id of ["save-png", "save-npy"]) byId<HTMLButtonElement>(id).disabled = !run;
}

const player: Player = new Player(() => ({ sketch, files: files.get(key) ?? new Map() }), {
    started,
    show,
    update,
    failed: showMistake,
    warned: (message) => (byId("warning").textContent = message && mistakeOf(message).message),
});

function store(): void {
    byId<HTMLButtonElement>("revert").disabled = !keep(key, sketch);
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

function changed(): void {
    store();
    player.restart();
}

function showSettings(): void {
    profileMenu.value = sketch.profile;
    showArrays({ sketch, onChange: changed, chooseFile });
}

function choose(chosen: string): void {
    key = chosen;
    sketch = draftOf(key);
    remember("chosen", key);
    exampleMenu.replaceChildren(...[...shelf].map(([each, { title }]) => new Option(title, each, false, each === key)));
    editor?.load(sketch.source);
    showSettings();
    changed();
}

async function followLink(): Promise<void> {
    const { hash } = location;
    const named = hash.startsWith("#example=") ? hash.slice("#example=".length) : recall("chosen");
    try {
        if (hash.startsWith("#sketch=")) return choose(receive(await fromLink(hash)));
    } catch (error) {
        const cause = error instanceof RangeError ? error.message : "it is damaged, or was cut short in copying";
        notify(`The link cannot be opened: ${cause}. Here is what you had before.`);
    }
    choose(named && shelf.has(named) ? named : "gray-scott");
}

async function share(): Promise<void> {
    const hash = await toLink(sketch);
    history.replaceState(null, "", hash);
    const isCopied = await navigator.clipboard?.writeText(location.href).then(
        () => true,
        () => false,
    );
    const caveat = sketch.inputs.some((input) => input.start === "file") ? " Your file is not part of it." : "";
    notify(`${isCopied ? "The link is copied, and is" : "The link is"} in the address bar.${caveat}`, { isMild: true });
}

async function openFile(file: File | undefined, wanted?: Input): Promise<void> {
    if (!file) return showSettings();
    try {
        const array = await readFile(file, sketch.shape.length === 3);
        const input = wanted ?? sketch.inputs[0] ?? addInput(sketch, "file");
        input.start = "file";
        if (input === sketch.inputs[0]) sketch.shape = array.shape;
        files.set(key, (files.get(key) ?? new Map<string, FileArray>()).set(input.name, array));
        notify(
            `${file.name} is now the input '${input.name}', of shape (${array.shape.join(", ")}). ${array.note ?? ""}`,
            { isMild: true },
        );
        changed();
    } catch (error) {
        notify(`${file.name} cannot be used. ${asSentence(messageOf(error))}`);
    }
    showSettings();
}

function chooseFile(input?: Input): void {
    const picker = byId<HTMLInputElement>("file");
    picker.value = "";
    picker.onchange = picker.oncancel = () => void openFile(picker.files?.[0], input);
    picker.click();
}

function listenForDrops(): void {
    const onDrag = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation(); // or the editor would take the file as text
        document.body.classList.toggle("dropping", event.type === "dragover");
        if (event.type === "drop") void openFile(event.dataTransfer.files[0]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, { capture: true });
}

async function saveNumbers(run: Run): Promise<void> {
    const [name, tensor] = shownOf(run);
    save(`${name}.npy`, writeNpy((await tensor.read()) as Float32Array, tensor.shape));
}

function listen(): void {
    exampleMenu.onchange = () => {
        clearNotice();
        choose(exampleMenu.value);
    };
    outputMenu.onchange = () => {
        sketch.shown = outputMenu.value;
        store();
        player.redraw();
    };
    profileMenu.onchange = () => {
        sketch.profile = profileMenu.value as Sketch["profile"];
        changed();
    };
    byId("revert").onclick = () => {
        sketch = originalOf(key);
        editor?.replace(sketch.source);
        showSettings();
        changed();
    };
    byId("play").onclick = () => {
        player.toggle();
        player.redraw();
    };
    byId("restart").onclick = () => player.restart();
    byId("share").onclick = () => void share();
    byId("open").onclick = () => chooseFile();
    byId("save-npy").onclick = () => player.run && void saveNumbers(player.run).catch(showMistake);
    byId("save-png").onclick = () =>
        byId<HTMLCanvasElement>("picture").toBlob(
            (png) => png && player.run && save(`${shownOf(player.run)[0]}.png`, png),
        );
    shaders.ontoggle = () => player.redraw();
    listenForPlaces(
        () => player.run?.sketch.shape ?? [1],
        () => player.redraw(),
    );
    listenForDrops();
    addEventListener("hashchange", () => void followLink());
}

/** The editor is half of the page's script, so the picture goes first, and the plain text stands in. */
async function loadEditor(): Promise<void> {
    const standIn = element("pre", {}, sketch.source);
    byId("editor").append(standIn);
    await new Promise((resolve) => {
        onSecondFrame = resolve;
        setTimeout(resolve, 1500);
    });
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onEdit = (text: string): void => {
        sketch.source = text;
        store();
        clearTimeout(timer);
        timer = setTimeout(() => player.restart(), typingPauseMilliseconds);
    };
    editor = new (await import("../editor.js")).Editor(byId("editor"), "The kernel's text", onEdit, () =>
        player.restart(),
    );
    editor.load(sketch.source);
    editor.mark(mistake);
    standIn.remove();
}

await followLink();
listen();
await loadEditor();
