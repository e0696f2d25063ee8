// The tunnel and what stands in it, in the keys of docs/scenes.md.

export const speed = 0.08;

interface Shape {
    title: string;
    /** The length that the Reynolds number and the coefficients are based on, over the tunnel's height. */
    length: number;
    usualAngle?: number;
    is3d?: boolean;
    obstacle?(centre: [number, number], length: number, angle: number): object;
}

function aerofoil([x, y]: [number, number], chord: number, angle: number): object {
    const radians = (angle * Math.PI) / 180;
    const nose = [x - (chord / 2) * Math.cos(radians), y + (chord / 2) * Math.sin(radians)];
    return { shape: "naca", code: "2412", chord, nose, angle };
}

export const shapes: Record<string, Shape> = {
    cylinder: {
        title: "A cylinder",
        length: 1 / 6,
        obstacle: (centre, diameter) => ({ shape: "circle", centre, diameter }),
    },
    square: {
        title: "A square",
        length: 1 / 7,
        usualAngle: 0,
        obstacle: (centre, side, angle) => ({ shape: "rectangle", centre, size: [side, side], angle }),
    },
    plate: {
        title: "A flat plate",
        length: 1 / 4,
        usualAngle: 35,
        obstacle: (centre, chord, angle) => ({ shape: "rectangle", centre, size: [chord, chord / 12], angle }),
    },
    aerofoil: {
        title: "An aerofoil",
        length: 1 / 2.5,
        usualAngle: 20,
        obstacle: aerofoil,
    },
    nothing: { title: "Nothing", length: 1 / 6 },
    sphere: {
        title: "A sphere, in 3-D",
        length: 1 / 4,
        is3d: true,
        obstacle: (centre, diameter) => ({ shape: "sphere", centre, diameter }),
    },
    wing: {
        title: "A wing, in 3-D",
        length: 1 / 2.5,
        usualAngle: 25,
        is3d: true,
        obstacle: (centre, chord, angle) => ({ ...aerofoil(centre, chord, angle), span: 1.5 * chord }),
    },
    file: { title: "Your STL, in 3-D…", length: 1 / 5, usualAngle: 0, is3d: true },
};

/** The library calls a flow stable up to a Reynolds number of 25 for each cell. */
export function highestReynolds(length: number): number {
    return Math.floor(2.5 * length) * 10;
}

export function sceneFor(shape: Shape, rows: number, angle: number, reynolds: number): object {
    const length = shape.length * rows;
    const stream = { velocity: [speed, 0] };
    // A little off the centre line, so that shedding need not wait for rounding errors to grow.
    const obstacle = shape.obstacle?.([0.55 * rows, 0.485 * rows], length, angle);
    return {
        size: [2.5 * rows, rows, ...(shape.is3d ? [rows] : [])],
        ...(shape !== shapes.file && { length }),
        ...(shape === shapes.wing && { area: 1.5 * length * length }),
        reynolds,
        ramp_steps: 0,
        steps: 1, // it runs on regardless, and a long run would first wait for the variants to be timed
        sides: {
            left: { type: "inlet", ...stream },
            right: "outlet",
            bottom: { type: "wall", ...stream },
            top: { type: "wall", ...stream },
            ...(shape.is3d && { back: { type: "wall", ...stream }, front: { type: "wall", ...stream } }),
        },
        obstacles: obstacle ? [obstacle] : [],
    };
}

/** An even stream, with a sideways nudge behind the obstacle that starts the wake swinging. */
export function firstVelocity(shape: readonly number[]): Float32Array {
    const [rows, columns] = shape.slice(-2) as [number, number];
    const velocity = new Float32Array(shape.reduce((count, side) => count * side, shape.length));
    for (let cell = 0; cell * shape.length < velocity.length; cell++) {
        const [x, y] = [(cell % columns) / rows - 0.7, (Math.floor(cell / columns) % rows) / rows - 0.5];
        const swirl = (shape.length > 2 ? 4 : 16) * speed * Math.exp(-(x * x + y * y) / 0.006);
        velocity[shape.length * cell] = speed - swirl * y;
        velocity[shape.length * cell + 1] = swirl * x;
    }
    return velocity;
}
