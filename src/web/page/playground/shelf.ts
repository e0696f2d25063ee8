// The sketches to choose from: the examples, and those from links. Each keeps its own edits.
import { recall, remember } from "../dom.js";
import { type Example, examples } from "./examples.js";
import { parseSketch, type Sketch } from "./sketch.js";

function stored(key: string): Sketch | undefined {
    try {
        return parseSketch(recall(key) ?? "");
    } catch {
        return undefined;
    }
}

export const shelf = new Map<string, Example>(Object.entries(examples));

function shelveLink(sketch: Sketch): string {
    const number = shelf.size - Object.keys(examples).length + 1;
    const firstWords = /^\/\/ *(.{1,30})/.exec(sketch.source)?.[1];
    shelf.set(`link-${number}`, { title: `Link ${number}${firstWords ? `: ${firstWords}` : ""}`, sketch });
    return `link-${number}`;
}

for (let number = 1, sketch; (sketch = stored(`original/link-${number}`)); number++) shelveLink(sketch);

/** Gives its key. A link that is opened again finds its place, and the edits made there. */
export function receive(sketch: Sketch): string {
    const text = JSON.stringify(sketch);
    const keys = [...shelf.keys()];
    const known =
        keys.find((key) => JSON.stringify(draftOf(key)) === text) ??
        keys.find((key) => key.startsWith("link-") && JSON.stringify(shelf.get(key)?.sketch) === text);
    const key = known ?? shelveLink(sketch);
    if (!known) remember(`original/${key}`, text);
    return key;
}

const drafts = new Map<string, Sketch>();

export function originalOf(key: string): Sketch {
    return structuredClone((shelf.get(key) as Example).sketch);
}

export function draftOf(key: string): Sketch {
    return drafts.get(key) ?? stored(`draft/${key}`) ?? originalOf(key);
}

/** Says whether it differs from the original. */
export function keep(key: string, sketch: Sketch): boolean {
    const text = JSON.stringify(sketch);
    const isEdited = text !== JSON.stringify(originalOf(key));
    drafts.set(key, sketch);
    remember(`draft/${key}`, isEdited ? text : null);
    return isEdited;
}
