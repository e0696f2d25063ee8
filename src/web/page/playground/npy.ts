// NumPy's .npy files, of real numbers with 1 to 3 axes.

const magic = "\x93NUMPY";

type Getter = (view: DataView, at: number, isLittle: boolean) => number | bigint;
const getters: Record<string, Getter | undefined> = {
    f4: (view, at, isLittle) => view.getFloat32(at, isLittle),
    f8: (view, at, isLittle) => view.getFloat64(at, isLittle),
    b1: (view, at) => view.getUint8(at),
    i1: (view, at) => view.getInt8(at),
    u1: (view, at) => view.getUint8(at),
    i2: (view, at, isLittle) => view.getInt16(at, isLittle),
    u2: (view, at, isLittle) => view.getUint16(at, isLittle),
    i4: (view, at, isLittle) => view.getInt32(at, isLittle),
    u4: (view, at, isLittle) => view.getUint32(at, isLittle),
    i8: (view, at, isLittle) => view.getBigInt64(at, isLittle),
    u8: (view, at, isLittle) => view.getBigUint64(at, isLittle),
};

export function readNpy(buffer: ArrayBuffer, mostElements: number): { data: Float32Array; shape: number[] } {
    const view = new DataView(buffer);
    const letters = (first: number, end: number): string =>
        String.fromCharCode(...new Uint8Array(buffer.slice(first, end)));
    if (buffer.byteLength < 12 || letters(0, 6) !== magic) throw new Error("it is not a .npy file");
    const start = view.getUint8(6) === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
    const header = letters(10, Math.min(start, 4096));
    const [, order, code = ""] = /['"]descr['"]: *['"]([<>|])(\w+)['"]/.exec(header) ?? [];
    const [, isFortran] = /['"]fortran_order['"]: *(True|False)/.exec(header) ?? [];
    const shape = /['"]shape['"]: *\(([\d, L]*)\)/.exec(header)?.[1]?.match(/\d+/g)?.map(Number) ?? [];
    const get = Object.hasOwn(getters, code) ? getters[code] : undefined;
    if (!get || !isFortran)
        throw new Error("its header is damaged, or its type is not float32, float64, an int or bool");
    const count = shape.reduce((a, b) => a * b, 1);
    if (shape.length < 1 || shape.length > 3 || count < 1 || count > mostElements)
        throw new Error(
            `its shape is (${shape.join(", ")}), and this page takes 1 to 3 axes with 1 to ${mostElements} elements`,
        );
    const size = Number(code[1]);
    if (buffer.byteLength !== start + count * size)
        throw new Error(`it should have ${start + count * size} bytes, and has ${buffer.byteLength}`);

    const [first = 1, second = 1, third = 1] = shape;
    const data = new Float32Array(count);
    for (let i = 0; i < count; i++) {
        const plane = Math.floor(i / (second * third));
        const place =
            isFortran === "True" ? plane + first * ((Math.floor(i / third) % second) + second * (i % third)) : i;
        const number = Number(get(view, start + place * size, order !== ">"));
        data[i] = number;
        if (code.startsWith("f") ? Number.isFinite(number) && !Number.isFinite(data[i]) : data[i] !== number)
            throw new Error(`element ${i} is ${number}, which float32 cannot hold`);
    }
    return { data, shape };
}

export function writeNpy(data: Float32Array, shape: readonly number[]): Blob {
    const header = `${`{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(", ")},)}`.padEnd(117)}\n`;
    const start = Uint8Array.from(`${magic}\x01\0${String.fromCharCode(header.length)}\0`, (letter) =>
        letter.charCodeAt(0),
    );
    return new Blob([start, header, data as Float32Array<ArrayBuffer>]);
}
