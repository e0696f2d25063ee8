// A visitor's file as an array.
import Papa from "papaparse";

import { readNpy } from "./npy.js";
import { mostElements } from "./sketch.js";

export interface FileArray {
    data: Float32Array;
    shape: number[];
    /** What was done to it, if anything. */
    note?: string;
}

const longestSide = 1024;
const mostTextMegabytes = 4;
const mostMegabytes = 64;

/** Numbers from 0 to 1. With no `channels` it is grey, and has two axes. */
export function fromPixels({ data, width, height }: ImageData, channels?: number): FileArray {
    const each = channels ?? 1;
    const numbers = new Float32Array(width * height * each);
    for (let pixel = 0; pixel < width * height; pixel++) {
        const sample = (channel: number): number => (data[4 * pixel + Math.min(channel, 3)] as number) / 255;
        if (each === 1) numbers[pixel] = 0.2126 * sample(0) + 0.7152 * sample(1) + 0.0722 * sample(2);
        else for (let channel = 0; channel < each; channel++) numbers[each * pixel + channel] = sample(channel);
    }
    return { data: numbers, shape: channels ? [height, width, channels] : [height, width] };
}

async function readPicture(file: File, isColour: boolean): Promise<FileArray> {
    const bitmap = await createImageBitmap(file).catch(() => {
        throw new Error(
            "it is no picture that this browser can read. An array's name ends in .npy, .csv, .tsv or .txt",
        );
    });
    const scale = Math.min(1, longestSide / Math.max(bitmap.width, bitmap.height));
    const [width, height] = [Math.ceil(scale * bitmap.width), Math.ceil(scale * bitmap.height)];
    const pen = new OffscreenCanvas(width, height).getContext("2d", {
        willReadFrequently: true,
    }) as OffscreenCanvasRenderingContext2D;
    pen.fillStyle = "white";
    pen.fillRect(0, 0, width, height);
    pen.imageSmoothingQuality = "high";
    pen.drawImage(bitmap, 0, 0, width, height);
    const note = scale < 1 ? `It was scaled down from ${bitmap.width} × ${bitmap.height} pixels.` : undefined;
    return { ...fromPixels(pen.getImageData(0, 0, width, height), isColour ? 3 : undefined), note };
}

const plainNumber = /^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?|nan)$/i;
// What starts as a number does, or as a spreadsheet's #DIV/0! or #N/A, is never a heading or a comment.
const meantAsData = /^\s*([+\-−(]?\.?\d|#\d|#[^\s,;]+[!?]|#N\/|#NV\b|Err:|n\/?a$)/i;

function cellsOf(text: string): string[][] {
    const body = text
        .split(/\r\n?|\n/)
        .map((line) => (line.trim().startsWith("#") && !meantAsData.test(line) ? "" : line))
        .join("\n");
    const delimiter = [";", "\t", ","].find((mark) => body.trim().includes(mark));
    const { data, errors } = Papa.parse<string[]>(
        delimiter ? body : body.replace(/^ +| +$/gm, "").replace(/ +/g, ","),
        { delimiter: delimiter ?? "," },
    );
    if (errors[0]) throw new Error(`line ${(errors[0].row ?? 0) + 1}: ${errors[0].message.toLowerCase()}`);
    // Between semicolons or tabs a comma is a decimal mark, unless it could as well group thousands.
    const cells = data.map((row) => row.map((cell) => cell.trim()));
    const marked = cells.flat().filter((cell) => /^[+-]?\d+,\d/.test(cell));
    if (marked.length > 0 && marked.every((cell) => /^[+-]?[1-9]\d{0,2},\d{3}$/.test(cell)))
        throw new Error(`the comma in '${marked[0]}' could be a decimal mark, or could group thousands`);
    const endsInDelimiter = cells.every((row) => row.at(-1) === "");
    return endsInDelimiter ? cells.map((row) => row.slice(0, -1)) : cells;
}

/** Rows of numbers, perhaps below one line of headings. One row or column has one axis. */
export function readText(text: string): FileArray {
    if (text.includes("\0") || text.includes("\uFFFD")) throw new Error("it is not UTF-8 text");
    const lines = cellsOf(text)
        .map((cells, i) => ({ cells, line: i + 1 }))
        .filter(({ cells }) => cells.some(Boolean));
    const hasHeadings = lines[0]?.cells.every((cell) => !meantAsData.test(cell) && !plainNumber.test(cell));
    const rows = lines.slice(hasHeadings ? 1 : 0);
    const width = rows[0]?.cells.length;
    if (!width) throw new Error("it has no numbers");
    const data = new Float32Array(rows.length * width);
    rows.forEach(({ cells, line }, row) => {
        if (cells.length !== width)
            throw new Error(`line ${line} has ${cells.length} numbers, and the first has ${width}`);
        cells.forEach((cell, column) => {
            const plain = cell.replace(",", ".").replace("−", "-");
            if (!plainNumber.test(plain)) throw new Error(`line ${line}: '${cell.slice(0, 40)}' is not a number`);
            data[row * width + column] = Number(plain.replace(/inf.*/i, "Infinity"));
            if (!/[an]/i.test(cell) && !Number.isFinite(data[row * width + column]))
                throw new Error(`line ${line}: ${cell.slice(0, 40)} is too large for float32`);
        });
    });
    return { data, shape: rows.length > 1 && width > 1 ? [rows.length, width] : [data.length] };
}

export async function readFile(file: File, isColour: boolean): Promise<FileArray> {
    const isText = /\.(csv|tsv|txt)$/i.test(file.name);
    const most = isText ? mostTextMegabytes : mostMegabytes;
    if (file.size > most * 2 ** 20) throw new Error(`it is over this page's limit of ${most} MiB`);
    if (isText) return readText(await file.text());
    return /\.npy$/i.test(file.name) ? readNpy(await file.arrayBuffer(), mostElements) : readPicture(file, isColour);
}
