// The caller's numbers, checked and copied for the worker.
import { own, snapshot } from "./channel.js";
import { badArgument, FragmillError } from "./errors.js";

export type DType = "float32" | "int32" | "uint32" | "bool" | "complex64";
export type Shape = readonly number[];
/** A typed array, or lists of numbers, nested as deep as there are axes. */
export type Numbers = number | boolean | ArrayLike<number> | readonly Numbers[];
/** In C order. A complex number is two in a row. */
export interface HostArray {
    data: Numbers;
    shape?: Shape;
    dtype?: DType;
}

export const containers = {
    float32: Float32Array,
    int32: Int32Array,
    uint32: Uint32Array,
    bool: Uint8Array,
    complex64: Float32Array,
};

function isList(value: unknown): value is ArrayLike<unknown> {
    return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** The numbers in C order, and the lengths of the lists that held them. */
export function flatten(data: unknown): { flat: ArrayLike<number>; shape: number[] } {
    const mostAxes = 8;
    if (ArrayBuffer.isView(data) && isList(data) && typeof data[0] !== "bigint")
        return { flat: data as ArrayLike<number>, shape: [data.length] };
    const shape: number[] = [];
    const flat: number[] = [];
    for (let first = data; isList(first) && shape.length < mostAxes; first = first[0]) shape.push(first.length);
    const visit = (item: unknown, axis: number): void => {
        if (axis === shape.length) {
            if (typeof item !== "number" && typeof item !== "boolean")
                throw badArgument(
                    `element ${flat.length} is of type ${typeof item}. Give numbers: in a typed array, in nested lists, or as { data, shape }`,
                );
            flat.push(Number(item));
        } else if (isList(item) && item.length === shape[axis]) {
            for (let i = 0; i < item.length; i++) visit(item[i], axis + 1);
        } else {
            throw badArgument(`the lists differ in length: the first along axis ${axis} has ${shape[axis]}`);
        }
    };
    visit(data, 0);
    return { flat, shape };
}

function naturalType(data: unknown): DType {
    let first = data;
    while (Array.isArray(first) || (isList(first) && first.length === 0 && first !== data)) first = first[0];
    if (typeof first === "boolean") return "bool";
    if (first instanceof Uint32Array) return "uint32";
    const isWhole = ArrayBuffer.isView(first) && !first.constructor.name.startsWith("Float");
    return isWhole ? "int32" : "float32";
}

/** A typed array would wrap or overflow without a word. */
function convert(flat: ArrayLike<number>, dtype: DType): ArrayBufferView {
    if (!Object.hasOwn(containers, dtype))
        throw badArgument(`the dtypes are ${Object.keys(containers).join(", ")}, and not ${dtype}`);
    if (dtype === "bool") return Uint8Array.from(flat, (number) => Number(number !== 0));
    const copy = new containers[dtype](flat);
    const isFloat = copy instanceof Float32Array;
    for (let i = 0; i < flat.length && flat.constructor !== copy.constructor; i++) {
        if (isFloat ? Number.isFinite(flat[i]) && !Number.isFinite(copy[i]) : copy[i] !== flat[i])
            throw new FragmillError("FM_E_RANGE", `element ${i} is ${flat[i]}, which ${dtype} cannot hold`);
    }
    return copy;
}

export function hostArray(
    given: Numbers | HostArray,
    forced?: DType,
): { data: ArrayBufferView; shape: Shape; dtype: DType } {
    const described = given instanceof Object && "data" in given ? given : { data: given };
    const dtype = forced ?? described.dtype ?? naturalType(described.data);
    const { flat, shape } = flatten(described.data);
    if (dtype === "complex64" && shape.length === 1) shape[0] = flat.length / 2;
    else if (dtype === "complex64") shape.pop();
    const wanted = snapshot(described.shape ?? shape);
    const isShape = isList(wanted) && Array.from(wanted).every((length) => Number.isInteger(length) && length >= 0);
    const needed = isShape && Array.from(wanted).reduce((a, b) => a * b, dtype === "complex64" ? 2 : 1);
    if (isShape && needed !== flat.length)
        throw badArgument(
            `the shape (${Array.from(wanted).join(", ")}) takes ${needed} numbers, and there are ${flat.length}`,
        );
    return { data: own(convert(flat, dtype)), shape: wanted, dtype };
}
