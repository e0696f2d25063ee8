// What runs in the page. Each case sets up once, and gives a function that uploads, computes and reads back.
/* global tf */
import { open } from "../package/index.js";

const n = 1024;
const heatSteps = 100;

function numbers(seed) {
    return Float32Array.from(
        { length: n * n },
        () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 31 - 1,
    );
}
const [a, b] = [numbers(1), numbers(2)];
const square = (data) => ({ data, shape: [n, n] });
const joined = (rows) => (at) => rows[Math.floor(at / n)][at % n];
const plain = (data) => (at) => data[at];

function productAt(at) {
    let sum = 0;
    for (let k = 0; k < n; k++) sum += a[at - (at % n) + k] * b[k * n + (at % n)];
    return sum;
}

function heated() {
    let [now, next] = [Float32Array.from(a), new Float32Array(n * n)];
    for (let step = 0; step < heatSteps; step++, [now, next] = [next, now]) {
        for (let at = 0; at < n * n; at++) {
            const across = now[at % n ? at - 1 : at] + now[(at + 1) % n ? at + 1 : at];
            next[at] =
                now[at] + 0.2 * (now[at < n ? at : at - n] + now[at + n < n * n ? at + n : at] + across - 4 * now[at]);
        }
    }
    return plain(now);
}

async function ours(source, options, inputs, runOptions) {
    const device = await open();
    const kernel = await device.kernel(await (await fetch(source)).text(), options);
    return async () =>
        plain(await device.tidy(async () => Object.values(await kernel.run(inputs, runOptions))[0].read()));
}

const cases = {
    "matmul fragmill": async () => {
        const device = await open();
        return async () => plain(await device.tidy(() => device.matmul(square(a), square(b)).read()));
    },
    "matmul TensorFlow.js": async () => {
        tf.env().set("SOFTWARE_WEBGL_ENABLED", true);
        if (!(await tf.setBackend("webgl"))) throw new Error("TensorFlow.js has no WebGL");
        return async () => {
            const product = tf.tidy(() => tf.matMul(tf.tensor2d(a, [n, n]), tf.tensor2d(b, [n, n])));
            return plain(await product.data().finally(() => product.dispose()));
        };
    },
    "matmul GPU.js": () => {
        const kernel = new (GPU.GPU ?? GPU)({ mode: "webgl2" }).createKernel(
            `function (a, b) {
                let sum = 0;
                for (let k = 0; k < ${n}; k++) sum += a[this.thread.y][k] * b[k][this.thread.x];
                return sum;
            }`,
            { output: [n, n], precision: "single" },
        );
        return () => joined(kernel(GPU.input(a, [n, n]), GPU.input(b, [n, n])));
    },
    "matmul fragmill's kernel": () =>
        ours("product.glsl", { inputs: ["a", "b"], outputs: ["c"] }, { a: square(a), b: square(b) }),
    "heat fragmill": () =>
        ours(
            "heat.glsl",
            { inputs: ["now"], outputs: ["next"], edges: { now: "clamp" }, feed: { next: "now" } },
            { now: square(a) },
            { steps: heatSteps },
        ),
    "heat GPU.js": () => {
        const gpu = new (GPU.GPU ?? GPU)({ mode: "webgl2" });
        const settings = { output: [n, n], precision: "single", pipeline: true };
        const upload = gpu.createKernel("function (a) { return a[this.thread.y][this.thread.x]; }", settings);
        const step = `function (now) {
            const x = this.thread.x, y = this.thread.y;
            const down = y > 0 ? y - 1 : y, up = y < ${n - 1} ? y + 1 : y;
            const left = x > 0 ? x - 1 : x, right = x < ${n - 1} ? x + 1 : x;
            const around = now[down][x] + now[up][x] + now[y][left] + now[y][right];
            return now[y][x] + 0.2 * (around - 4 * now[y][x]);
        }`;
        // Two kernels take turns, so that no step allocates a texture.
        const pair = [gpu.createKernel(step, settings), gpu.createKernel(step, settings)];
        return () => {
            let now = upload(GPU.input(a, [n, n]));
            for (let i = 0; i < heatSteps; i++) now = pair[i % 2](now);
            return joined(now.toArray());
        };
    },
};

export const names = () => Object.keys(cases);

let run;

/** Its first run warms it up, and is checked. */
export async function prepare(name) {
    run = await cases[name]();
    const wanted = name.startsWith("heat") ? heated() : productAt;
    const got = await run();
    for (let at = 0; at < n * n; at += 4099)
        if (!(Math.abs(got(at) - wanted(at)) < 1e-3))
            throw new Error(`${name}: element ${at} is ${got(at)}, and not ${wanted(at)}`);
}

/** With the longest that the page's thread was blocked. */
export async function time() {
    const start = performance.now();
    let [blocked, lastTick] = [0, start];
    const tick = () => ([blocked, lastTick] = [Math.max(blocked, performance.now() - lastTick), performance.now()]);
    const ticker = setInterval(tick, 4);
    await run();
    clearInterval(ticker);
    tick();
    return { seconds: (lastTick - start) / 1000, blocked };
}
