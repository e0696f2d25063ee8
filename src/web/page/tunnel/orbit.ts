// The camera of a flow in three dimensions, which a mouse, a finger or the arrow keys move.

export const view = { camera: [-28, 22] as [number, number], zoom: 1 };

const arrows: Record<string, [number, number] | undefined> = {
    ArrowLeft: [-10, 0],
    ArrowRight: [10, 0],
    ArrowUp: [0, -10],
    ArrowDown: [0, 10],
};

export function listenForOrbit(canvas: HTMLCanvasElement, isActive: () => boolean, onMove: () => void): void {
    const turn = (right: number, down: number): void => {
        view.camera = [view.camera[0] - right, Math.min(90, Math.max(-90, view.camera[1] + down))];
        onMove();
    };
    let last = [0, 0] as [number, number];
    canvas.addEventListener("pointerdown", (event) => {
        canvas.setPointerCapture(event.pointerId);
        last = [event.clientX, event.clientY];
    });
    canvas.addEventListener("pointermove", (event) => {
        if (!isActive() || !event.isPrimary || !canvas.hasPointerCapture(event.pointerId)) return;
        const perPixel = 180 / canvas.clientWidth;
        turn((event.clientX - last[0]) * perPixel, (event.clientY - last[1]) * perPixel);
        last = [event.clientX, event.clientY];
    });
    canvas.addEventListener("keydown", (event) => {
        const step = arrows[event.key];
        if (!isActive() || !step) return;
        event.preventDefault();
        turn(...step);
    });
    canvas.addEventListener("wheel", (event) => {
        if (!isActive()) return;
        event.preventDefault();
        view.zoom = Math.min(8, Math.max(0.4, view.zoom * 1.15 ** -Math.sign(event.deltaY)));
        onMove();
    });
}
