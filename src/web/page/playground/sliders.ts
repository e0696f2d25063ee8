// A slider for each number of each uniform.
import type { Uniform } from "fragmill";

import { element } from "../dom.js";
import { valueOf } from "./run.js";
import type { Sketch } from "./sketch.js";

const mostSlidersForOne = 4;

function slider(
    label: string,
    value: number,
    [low, high]: [number, number],
    isWhole: boolean,
    onMove: (value: number) => void,
): HTMLElement {
    const step = isWhole ? "1" : String(10 ** Math.floor(Math.log10((high - low) / 200)));
    const range = element("input", {
        type: "range",
        min: String(Math.min(low, value)),
        max: String(Math.max(high, value)),
        step,
        ariaLabel: label,
    });
    const field = element("input", { type: "number", step: isWhole ? "1" : "any", ariaLabel: `${label}, as a number` });
    range.value = field.value = String(Number(value.toPrecision(isWhole ? 10 : 6)));
    range.oninput = () => {
        field.value = range.value;
        onMove(range.valueAsNumber);
    };
    field.oninput = () => {
        if (!Number.isFinite(field.valueAsNumber)) return;
        range.min = String(Math.min(low, field.valueAsNumber));
        range.max = String(Math.max(high, field.valueAsNumber));
        range.value = field.value;
        onMove(field.valueAsNumber);
    };
    return element("div", { className: "slider" }, element("code", {}, label), range, field);
}

function listField(label: string, numbers: number[], onChange: (numbers: number[]) => void): HTMLElement {
    const field = element("input", { type: "text", value: numbers.join(", "), ariaLabel: label });
    field.onchange = () => {
        const typed = field.value
            .split(/[\s,]+/)
            .filter(Boolean)
            .map(Number);
        field.setCustomValidity(typed.length > 0 && typed.every(Number.isFinite) ? "" : "Numbers, with commas between");
        if (field.reportValidity()) onChange(typed);
    };
    return element("div", { className: "slider" }, element("code", {}, label), field);
}

function rangeAround(initial: number, type: string): [number, number] {
    if (type.startsWith("b")) return [0, 1];
    const reach = 2 * Math.abs(initial) || (type.startsWith("i") ? 10 : 1);
    return [initial > 0 || type.startsWith("u") ? 0 : -reach, reach];
}

export function makeSliders(
    uniforms: readonly Uniform[],
    moved: Sketch["uniforms"],
    ranges: Record<string, [number, number]>,
    onMove: (name: string, numbers: number[]) => void,
): HTMLElement[] {
    return uniforms.flatMap((uniform) => {
        const { name, type, count, isArray } = uniform;
        const numbers = [...valueOf(uniform, moved)];
        if (count === 0 || count > mostSlidersForOne) return [listField(name, numbers, (typed) => onMove(name, typed))];
        return numbers.map((value, i) => {
            const label =
                count === 1 && !isArray
                    ? name
                    : isArray || type.startsWith("mat")
                      ? `${name}[${i}]`
                      : `${name}.${"xyzw"[i]}`;
            const range = (Object.hasOwn(ranges, name) && ranges[name]) || rangeAround(uniform.initial?.[i] ?? 1, type);
            return slider(label, value, range, /^[biu]/.test(type), (number) => {
                numbers[i] = number;
                onMove(name, [...numbers]);
            });
        });
    });
}
