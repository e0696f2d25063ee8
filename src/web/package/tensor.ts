import { optionsOf, refuseExtraArguments } from "./arguments.js";
import { type Channel, snapshot } from "./channel.js";
import { type Canvas, type ColourScale, type DrawOptions, penFor, type Rendering, show } from "./drawing.js";
import { badArgument } from "./errors.js";
import { containers, type DType, type HostArray, hostArray, type Numbers, type Shape } from "./host-data.js";
import { type Handle, Resource } from "./resource.js";
import { noteTensor } from "./tidy.js";

/** A tensor, one that is still on its way, or numbers to upload. */
export type Operand = Tensor | PendingTensor | Numbers | HostArray;
export type Elements = Float32Array | Int32Array | Uint32Array | Uint8Array;
/** As in a NumPy slice, with null for None. */
export type Range = readonly [first?: number | null, end?: number | null, step?: number | null];

export interface SortOptions {
    /** By default, the last. */
    axis?: number;
    descending?: boolean;
}

export interface TensorHandle extends Handle {
    shape: number[];
    dtype: DType;
}

// prettier-ignore
const unary = ["negative", "abs", "sign", "square", "reciprocal", "conj", "floor", "ceil", "trunc", "round", "sqrt",
    "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "erf", "sin", "cos", "tan", "asin", "acos", "atan", "sinh",
    "cosh", "tanh", "asinh", "acosh", "atanh", "isnan", "isinf", "isfinite", "signbit", "logicalNot",
    "bitwiseInvert"] as const;
// prettier-ignore
const binary = ["add", "subtract", "multiply", "divide", "floorDivide", "remainder", "pow", "minimum", "maximum",
    "atan2", "hypot", "logaddexp", "copysign", "equal", "notEqual", "less", "lessEqual", "greater", "greaterEqual",
    "logicalAnd", "logicalOr", "logicalXor", "bitwiseAnd", "bitwiseOr", "bitwiseXor", "bitwiseLeftShift",
    "bitwiseRightShift", "complex"] as const;
const reductions = ["sum", "prod", "mean", "min", "max", "argmin", "argmax", "any", "all"] as const;
const transforms = ["fft", "ifft", "rfft", "irfft"] as const;

type Methods = Record<(typeof unary)[number], () => PendingTensor> &
    Record<(typeof binary)[number], (other: Operand) => PendingTensor> &
    Record<(typeof reductions)[number], (axis?: number | readonly number[]) => PendingTensor> &
    Record<(typeof transforms)[number], (options?: { axis?: number; length?: number }) => PendingTensor>;

/** @internal An operand as the worker takes it. Host data is copied at once. */
export async function capture(channel: Channel, operand: Operand): Promise<{ dtype: DType; shape: Shape }> {
    if (operand instanceof PendingTensor && operand.channel !== channel)
        throw badArgument("the tensor belongs to another device");
    const tensor = operand instanceof PendingTensor ? await operand : operand;
    if (!(tensor instanceof Tensor)) return hostArray(tensor);
    return { ...tensor.resource.use(channel), dtype: tensor.dtype, shape: tensor.shape };
}

/** As in NumPy, a plain whole number takes the type of the ints beside it. */
async function captureAll(channel: Channel, operands: readonly Operand[]): Promise<object[]> {
    const all = await Promise.all(
        operands.map(async (item) => (typeof item === "number" ? item : capture(channel, item))),
    );
    const types = all.flatMap((item) => (typeof item === "number" ? [] : [item.dtype]));
    const areWhole = types.length > 0 && types.every((type) => type !== "float32" && type !== "complex64");
    const whole = types.includes("uint32") ? "uint32" : "int32";
    return all.map((item) =>
        typeof item === "number" ? hostArray(item, areWhole && Number.isInteger(item) ? whole : "float32") : item,
    );
}

/** @internal */
export function make(channel: Channel, prepare: () => object | Promise<object>): PendingTensor {
    const tensor = channel.turn(prepare, async (given) => new Tensor(channel, await channel.send("tensor.new", given)));
    return new PendingTensor(channel, tensor);
}

/** @internal */
export function operate(
    channel: Channel,
    operation: string,
    operands: readonly Operand[],
    settings = {},
): PendingTensor {
    return make(channel, async () => ({
        ...snapshot(settings),
        operation,
        operands: await captureAll(channel, operands),
    }));
}

/** What a tensor can do, with NumPy's names and meanings. Calls can be chained, and awaited at the end. */
export abstract class Operations extends (Object as unknown as new () => Methods) {
    /** @internal */
    readonly channel: Channel;

    /** @internal */
    constructor(channel: Channel) {
        super();
        this.channel = channel;
    }

    /** @internal */
    operate(operation: string, others: readonly Operand[], settings?: object): PendingTensor {
        return operate(this.channel, operation, [this as unknown as Tensor, ...others], settings);
    }

    astype(dtype: DType): PendingTensor {
        return this.operate("copy", [], { dtype });
    }
    /** One length may be -1, for whatever is left. */
    reshape(shape: Shape): PendingTensor {
        return this.operate("reshape", [], { shape });
    }
    /** The result's axis i is this one's `axes[i]`. By default, their order is reversed. */
    transpose(axes?: readonly number[]): PendingTensor {
        return this.operate("transpose", [], { axes });
    }
    /** A range for each axis from the first. `[]` is a whole axis. */
    slice(...ranges: Range[]): PendingTensor {
        return this.operate("slice", [], { ranges });
    }
    /** With no axis, it and `cumsum` take the elements as one list. */
    take(indices: Operand, axis?: number): PendingTensor {
        return this.operate("take", [Array.isArray(indices) ? { data: indices, dtype: "int32" } : indices], { axis });
    }
    /** Chooses by this tensor of bools. */
    where(ifTrue: Operand, ifFalse: Operand): PendingTensor {
        return this.operate("apply", [ifTrue, ifFalse], { name: "where" });
    }
    cumsum(axis?: number): PendingTensor {
        return this.operate("scan", [], { name: "sum", axis });
    }
    sort(options?: SortOptions): PendingTensor {
        return this.operate("sort", [], optionsOf(options, "axis", "descending"));
    }
    argsort(options?: SortOptions): PendingTensor {
        return this.operate("sort", [], { ...optionsOf(options, "axis", "descending"), indices: true });
    }
    /** The counts, or the sums of the weights, between each two edges. */
    histogram(edges: Operand, weights?: Operand): PendingTensor {
        return this.operate("histogram", weights === undefined ? [edges] : [edges, weights]);
    }
    matmul(other: Operand): PendingTensor {
        return this.operate("matmul", [other]);
    }
    real(): PendingTensor {
        return this.operate("part", []);
    }
    imag(): PendingTensor {
        return this.operate("part", [], { imaginary: true });
    }
    /** A Gaussian blur of (rows, columns) or (rows, columns, channels). */
    blur(sigma: number): PendingTensor {
        return this.operate("blur", [], { sigma });
    }

    #use<T>(work: (self: { dtype: DType; shape: Shape }) => Promise<T>): Promise<T> {
        return this.channel.turn(() => capture(this.channel, this as unknown as Tensor), work);
    }

    /** The elements in C order. A bool is 0 or 1, and a complex number two floats. */
    read(): Promise<Elements> {
        return this.#use(
            async (self) => new containers[self.dtype](await this.channel.send<ArrayBuffer>("tensor.read", { self })),
        );
    }

    /** The one number that it holds. */
    async item(): Promise<number> {
        const elements = await this.read();
        if (elements.length !== 1) throw badArgument(`item() needs one number, and the tensor has ${elements.length}`);
        return elements[0] as number;
    }

    /** One axis makes a curve, and two a picture in colour. Of three, it shows the first channel or the middle plane. */
    async draw(canvas: Canvas, options?: DrawOptions): Promise<ColourScale> {
        const range = snapshot(optionsOf(options, "range").range);
        return show(
            penFor(canvas),
            await this.#use((self) => this.channel.send<Rendering>("tensor.draw", { self, range })),
        );
    }
}

function define(
    names: readonly string[],
    method: (name: string) => (this: Operations, argument: never) => PendingTensor,
): void {
    for (const name of names) {
        const libraryName = name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
        Object.defineProperty(Operations.prototype, name, { value: method(libraryName), configurable: true });
    }
}
define(
    unary,
    (name) =>
        function () {
            return this.operate("apply", [], { name });
        },
);
define(
    binary,
    (name) =>
        function (other: Operand) {
            return this.operate("apply", [other], { name });
        },
);
define(
    reductions,
    (name) =>
        function (axis?: number) {
            return this.operate("reduce", [], { name, axis });
        },
);
define(
    transforms,
    (name) =>
        function (options?: { axis?: number; length?: number }) {
            return this.operate("transform", [], { ...optionsOf(options, "axis", "length"), name });
        },
);
refuseExtraArguments(Operations, "slice");

/** An array on the device. It never changes: each operation makes a new one. */
export class Tensor extends Operations {
    readonly shape: Shape;
    readonly dtype: DType;
    /** @internal */
    readonly resource: Resource;

    /** @internal */
    constructor(channel: Channel, made: TensorHandle) {
        super(channel);
        this.shape = Object.freeze(made.shape);
        this.dtype = made.dtype;
        this.resource = new Resource(channel, "tensor", made);
    }

    /** Frees its memory, once the calls so far have run. */
    dispose(): void {
        this.resource.dispose();
    }
}

/** A promise of a tensor, which also has a tensor's operations. */
export class PendingTensor extends Operations implements PromiseLike<Tensor> {
    readonly then: Promise<Tensor>["then"];
    readonly catch: Promise<Tensor>["catch"];
    readonly finally: Promise<Tensor>["finally"];

    /** @internal */
    constructor(channel: Channel, tensor: Promise<Tensor>) {
        super(channel);
        this.then = tensor.then.bind(tensor);
        this.catch = tensor.catch.bind(tensor);
        this.finally = tensor.finally.bind(tensor);
        noteTensor(channel, tensor);
    }
}
