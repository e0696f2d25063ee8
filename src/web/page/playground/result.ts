// An output as a picture and as numbers.
import type { Device, Tensor } from "fragmill";

import { brief, byId, element } from "../dom.js";
import { showLegend } from "../legend.js";

const picture = byId<HTMLCanvasElement>("picture");
const [rowField, columnField] = [byId<HTMLInputElement>("row"), byId<HTMLInputElement>("column")];

function isColour({ shape }: Tensor): boolean {
    return shape.length === 3 && (shape[2] === 3 || shape[2] === 4);
}

async function drawColours(device: Device, tensor: Tensor): Promise<void> {
    const [rows = 1, columns = 1, channels = 3] = tensor.shape;
    const bytes = await device.tidy(() => tensor.multiply(255).read());
    const image = new ImageData(columns, rows);
    if (channels === 4) image.data.set(bytes);
    else image.data.fill(255);
    for (let from = 0, to = 0; channels === 3 && from < bytes.length; to += ++from % 3 ? 1 : 2)
        image.data[to] = bytes[from] as number;
    [picture.width, picture.height] = [columns, rows];
    picture.getContext("2d")?.putImageData(image, 0, 0);
}

export async function showPicture(device: Device, name: string, tensor: Tensor): Promise<void> {
    if (isColour(tensor)) {
        await drawColours(device, tensor);
        return showLegend(byId("legend"), `${name}: red, green and blue, each from 0 to 1`);
    }
    const scale = await tensor.draw(picture);
    showLegend(
        byId("legend"),
        scale.title.replace("value", () => name),
        scale,
    );
}

/** The table has the first axis down, and the others across. */
export async function showNumbers(device: Device, tensor: Tensor): Promise<void> {
    const count = tensor.shape.reduce((a, b) => a * b, 1);
    const rows = tensor.shape.length > 1 ? (tensor.shape[0] as number) : 1;
    const depth = tensor.shape[2] ?? 1;
    const span = (wanted: number, length: number, most: number): [number, number] => {
        const first = Math.max(0, Math.min(Math.floor(wanted) || 0, length - most));
        return [first, Math.min(length, first + most)];
    };
    const [top, bottom] = span(rowField.valueAsNumber, rows, 4);
    const [left, right] = span(
        depth * columnField.valueAsNumber,
        count / rows,
        byId("numbers").clientWidth < 480 ? 4 : 6,
    );
    const [cells, low, mean, high] = await device.tidy(() =>
        Promise.all([
            tensor
                .reshape([rows, count / rows])
                .slice([top, bottom], [left, right])
                .read(),
            tensor.min().item(),
            tensor.mean().item(),
            tensor.max().item(),
        ]),
    );

    const across = Array.from({ length: right - left }, (_, i) => left + i);
    const heading = (at: number): string =>
        tensor.shape.length === 3 ? `${Math.floor(at / depth)},${at % depth}` : String(at);
    byId("numbers").replaceChildren(
        element("tr", {}, element("th"), ...across.map((at) => element("th", { scope: "col" }, heading(at)))),
        ...Array.from({ length: bottom - top }, (_, row) =>
            element(
                "tr",
                {},
                element("th", { scope: "row" }, String(top + row)),
                ...across.map((_, column) => element("td", {}, brief(cells[row * across.length + column] as number))),
            ),
        ),
    );
    byId("summary").textContent = `least ${brief(low)}, mean ${brief(mean)}, greatest ${brief(high)}`;
}

/** A click on the picture moves the table there. */
export function listenForPlaces(shapeShown: () => readonly number[], onMove: () => void): void {
    rowField.oninput = columnField.oninput = byId("values").ontoggle = onMove;
    picture.onclick = ({ offsetX, offsetY }) => {
        const scale = Math.min(picture.clientWidth / picture.width, picture.clientHeight / picture.height);
        const share = (at: number, room: number, pixels: number): number =>
            Math.min(0.9999, Math.max(0, 0.5 + (at - room / 2) / (scale * pixels)));
        const shape = shapeShown();
        const [rows = 1, columns = 1] = shape.length > 1 ? shape : [1, ...shape];
        rowField.valueAsNumber = Math.floor(rows * share(offsetY, picture.clientHeight, picture.height));
        columnField.valueAsNumber = Math.floor(columns * share(offsetX, picture.clientWidth, picture.width));
        onMove();
    };
}
