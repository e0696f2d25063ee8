// The form that says what a kernel's arrays are.
import { byId, element } from "../dom.js";
import { edges, type Input, isShape, mostArrays, mostElements, mostSteps, type Sketch, starts } from "./sketch.js";

const startWords = {
    zeros: "zeros",
    noise: "noise",
    coins: "0s and 1s",
    spot: "a spot",
    picture: "a picture",
    file: "a file…",
};

export interface ArraysForm {
    sketch: Sketch;
    onChange(): void;
    chooseFile(input: Input): void;
}

function choice<T extends string>(
    label: string,
    values: readonly T[],
    value: T,
    words: (value: T) => string,
    onChoose: (value: T) => void,
): HTMLElement {
    const select = element("select", {}, ...values.map((each) => new Option(words(each), each, false, each === value)));
    select.onchange = () => onChoose(select.value as T);
    return element("label", {}, label, select);
}

function inputRow(form: ArraysForm, input: Input): HTMLElement {
    const set =
        <K extends keyof Input>(key: K) =>
        (value: Input[K]): void => {
            input[key] = value;
            form.onChange();
        };
    const name = element("input", { type: "text", value: input.name, autocapitalize: "off", spellcheck: false });
    name.onchange = () => set("name")(name.value.trim());
    const remove = (): void => {
        form.sketch.inputs.splice(form.sketch.inputs.indexOf(input), 1);
        showInputs(form);
        byId("add-input").focus();
        form.onChange();
    };
    return element(
        "div",
        { className: "row" },
        element("label", {}, "Input", name),
        choice(
            "starts as",
            starts,
            input.start,
            (start) => startWords[start],
            (start) => (start === "file" ? form.chooseFile(input) : set("start")(start)),
        ),
        choice("edge", edges, input.edge, String, set("edge")),
        choice(
            "fed by",
            [...new Set(["", ...form.sketch.outputs, input.fedBy])],
            input.fedBy,
            (output) => output || "nothing",
            set("fedBy"),
        ),
        element("button", { onclick: remove }, "Remove"),
    );
}

function showInputs(form: ArraysForm): void {
    byId("inputs").replaceChildren(...form.sketch.inputs.map((input) => inputRow(form, input)));
    byId<HTMLButtonElement>("add-input").disabled = form.sketch.inputs.length >= mostArrays;
}

export function addInput(sketch: Sketch, start: Input["start"]): Input {
    const taken = [...sketch.outputs, ...sketch.inputs.map((input) => input.name)];
    const name = [..."abcdefghijklmnopqrstuvwxyz"].find((letter) => !taken.includes(letter)) ?? "one_more";
    const input: Input = { name, start, edge: "clamp", fedBy: "" };
    sketch.inputs.push(input);
    return input;
}

/** `take` gives what is wrong with the text, or else puts it into the sketch. */
function field(form: ArraysForm, id: string, text: string, take: (words: string[]) => string | undefined): void {
    const box = byId<HTMLInputElement>(id);
    box.value = text;
    box.setCustomValidity("");
    box.onchange = () => {
        box.setCustomValidity(take(box.value.split(id === "shape" ? /[\s,x×()]+/ : /[\s,]+/).filter(Boolean)) ?? "");
        if (box.reportValidity()) form.onChange();
    };
}

export function showArrays(form: ArraysForm): void {
    const { sketch } = form;
    field(form, "shape", sketch.shape.join(", "), (words) => {
        if (!isShape(words.map(Number)))
            return `1 to 3 lengths, such as 300, 400, with at most ${mostElements} elements in all`;
        sketch.shape = words.map(Number);
    });
    field(form, "outputs", sketch.outputs.join(", "), (names) => {
        if (names.length < 1 || names.length > mostArrays) return `1 to ${mostArrays} names, with commas between`;
        sketch.outputs = names;
        showInputs(form);
    });
    field(form, "pace", String(sketch.stepsPerFrame), ([word]) => {
        const steps = Number(word);
        if (!Number.isInteger(steps) || steps < 1 || steps > mostSteps) return `A whole number from 1 to ${mostSteps}`;
        sketch.stepsPerFrame = steps;
    });
    showInputs(form);
    byId("add-input").onclick = () => {
        addInput(sketch, "noise");
        showInputs(form);
        form.onChange();
    };
}
