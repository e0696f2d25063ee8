// The package's main paths, under WebGL 2 and WebGL 1.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { built, launch, pageWithPackage, root, serve } from "./browser.js";

const [host, browser] = [await serve(built), await launch()];
const page = await pageWithPackage(browser, host.url);
after(() => browser.close().then(host.close));

const example = (name) => readFileSync(`${root}/examples/${name}`, "utf8");

function assertClose(got, wanted, tolerance) {
    assert.ok(Math.abs(got - wanted) <= tolerance, `${got} is not ${wanted}`);
}

test("the download is small", () => {
    assert.ok(gzipSync(readFileSync(`${built}/package/index.js`)).length <= 250_000);
});

for (const [api, profile] of [
    ["es3", "gl3"],
    ["es2", "gl2"],
]) {
    test(`${api}: the self-test`, async () => {
        const report = await page.evaluate(
            async (api) => (await import("./package/checkup.js")).selfTest({ api }),
            api,
        );
        assert.deepEqual([report.api, report.profile, report.report_format], [api, profile, 1]);
        assert.deepEqual(
            report.jobs,
            Object.fromEntries("run matmul reduce scan sort blur lbm nbody pic".split(" ").map((job) => [job, "ok"])),
        );
        const lacking = Object.keys(report.parts).filter((part) => report.parts[part] !== "ok");
        assert.deepEqual(lacking, api === "es2" ? ["matmul-extended", "nbody-extended"] : []);
        assert.ok(!JSON.stringify(report.checks).includes("failed"));
    });

    test(`${api}: kernels with known answers`, async () => {
        const texts = ["life.glsl", "product.glsl", "pi.glsl"].map(example);
        const got = await page.evaluate(
            async ([api, life, product, pi]) => {
                const gpu = await fragmill.open({ api });
                const once = async (text, options, given, settings) => [
                    ...(await Object.values(await (await gpu.kernel(text, options)).run(given, settings))[0].read()),
                ];
                const glider = [
                    [0, 1, 0, 0, 0],
                    [0, 0, 1, 0, 0],
                    [1, 1, 1, 0, 0],
                    [0, 0, 0, 0, 0],
                    [0, 0, 0, 0, 0],
                ];
                const halving = await gpu.kernel("void kernel() { next = floor(now() / 2.0); }", {
                    inputs: ["now"],
                    outputs: ["next"],
                    feed: { next: "now" },
                });
                await halving.run({ now: [1000, 3] }, { until: "next" });
                const answers = {
                    life: await once(
                        life,
                        { inputs: ["now"], outputs: ["next"], edges: { now: "wrap" }, feed: { next: "now" } },
                        { now: glider },
                        { steps: 4 },
                    ),
                    product: await once(
                        product,
                        { inputs: ["a", "b"], outputs: ["c"] },
                        { a: gpu.range(600).reshape([1, 600]), b: gpu.full([600, 2], 2) },
                        { shape: [1, 2] },
                    ),
                    pi: await once(pi, { outputs: ["share"] }, { darts: 300 }, { shape: [200] }),
                    constant: await once("void kernel() { z = 349525.0; }", { outputs: ["z"] }, {}, { shape: [1] }),
                    halvings: [halving.stepsMade, halving.reachedUntil],
                    glsl: await halving.glsl({ now: [1] }),
                };
                gpu.close();
                return answers;
            },
            [api, ...texts],
        );
        assert.equal(got.life.join(""), "00000" + "00100" + "00010" + "01110" + "00000");
        assert.deepEqual([got.product, got.constant, got.halvings], [[359400, 359400], [349525], [10, true]]);
        assertClose(
            got.pi.reduce((a, b) => a + b),
            Math.PI,
            0.03,
        );
        assert.match(got.glsl, api === "es3" ? /^#version 300 es/ : /^#version 100/);
    });
}

await page.evaluate(async () => (globalThis.gpu = await fragmill.open()));

// As branches, these would take SwiftShader longer to compile than anyone could wait.
test("a loop may hold many choices, its own and those of its functions", async () => {
    const names = "sqrt exp log sin cos atan sinh cosh tanh asinh log1p expm1".split(" ");
    const terms = [1, 2, 3].flatMap((n) => names.map((name) => `${name}(x / ${n}.0)`));
    const flips = Array.from({ length: 40 }, (_, i) => `w = w > ${i} ? 9 - w : w + 7;`).join(" ");
    const body = (int, float) => `
        ${int} w = 3; ${float} sum = 0.0;
        for (${int} i = 1; i <= turns; i++) { ${float} x = 0.125 * float(i); sum += ${terms.join(" + ")}; ${flips} }
        z = sum + float(w);`;
    const wanted = new Function("turns", "float", `with (Math) { ${body("let", "let")} return z; }`)(5, Number);
    const got = await page.evaluate(
        async (source) => {
            const gpu = await fragmill.open();
            const kernel = await gpu.kernel(source, { inputs: ["count"], outputs: ["z"] });
            const { z } = await kernel.run({ count: [5] });
            return z.item().finally(() => gpu.close());
        },
        `void kernel() { int turns = int(count()); ${body("int", "float")} }`,
    );
    assert.ok(Math.abs(got - wanted) < 1e-5 * Math.abs(wanted), `${got}, not ${wanted}`);
});

test("a body from a file feels the same drag as the command finds, in WebGL 2 and 1", async () => {
    const facet = (x, y, z) =>
        `facet normal 0 0 0 outer loop vertex ${x} 0 0 vertex 0 ${y} 0 vertex 0 0 ${z} endloop endfacet\n`;
    const signs = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [1, 2, 4].map((bit) => (i & bit ? 1 : -1)));
    const stl = `solid\n${signs.map((each) => facet(...each)).join("")}endsolid\n`;
    const file = `${mkdtempSync(`${tmpdir()}/body-`)}/body.stl`;
    writeFileSync(file, stl);
    const options = "--size 24x16x12 --length 7 --re 10 --angle 20 --steps 60 --json".split(" ");
    const command = ["lbm", "tunnel", "--obstacle", file, "-o", `${file}.run`, ...options];
    const wanted = JSON.parse(execFileSync(`${built}/../fragmill`, command, { stdio: "pipe" }));
    rmSync(dirname(file), { recursive: true });
    for (const api of ["es3", "es2"]) {
        const got = await page.evaluate(
            async ([api, stl]) => {
                const own = await fragmill.open({ api, onLog() {} });
                const body = { name: "body.stl", data: new TextEncoder().encode(stl) };
                const flow = await own.windTunnel({ body, shape: [12, 16, 24], length: 7, reynolds: 10, angle: 20 });
                await flow.step(60);
                const canvas = new OffscreenCanvas(1, 1);
                await flow.draw(canvas, { camera: [0, 0] });
                const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
                const result = {
                    forces: await flow.forces(),
                    numbers: (await flow.read("vorticity")).length,
                    shades: new Set(data).size,
                    painting: await failure(flow.paint([{ from: [0, 0], to: [1, 1], radius: 0.1 }])),
                };
                own.close();
                return { ...result, closed: await failure(flow.step(1)) };
            },
            [api, stl],
        );
        assertClose(got.forces.drag, wanted.drag, 1e-3 * wanted.drag);
        assertClose(got.forces.moment[2], wanted.moment_z, 1e-3 * wanted.drag);
        assert.deepEqual(
            [got.numbers, got.shades > 100, got.painting.status, got.closed.status],
            [3 * 12 * 16 * 24, true, "FM_E_ARGUMENT", "FM_E_CANCELLED"],
        );
    }
});

test("a flow goes on in slices, is painted, and draws its obstacle the right way up", async () => {
    const got = await page.evaluate(async () => {
        const flow = await gpu.windTunnel({ scene: "channel", shape: [16, 32], reynolds: 2, latticeSpeed: 0.02 });
        const stopped = await failure(flow.step(1e9, { signal: AbortSignal.timeout(50) }));
        await flow.step(2500);
        const velocity = await flow.read("velocity");
        const profile = Array.from({ length: 16 }, (_, row) => velocity[2 * (32 * row + 16)]);
        await flow.paint([{ from: [0.5, 0.25], to: [0.5, 0.25], radius: 0.06 }]);
        await flow.setReynolds(4);
        await flow.step(100);
        const canvas = new OffscreenCanvas(1, 1);
        const scale = await flow.draw(canvas, { field: "speed" });
        const pixel = (y) => [...canvas.getContext("2d").getImageData(16, y, 1, 1).data];
        return {
            stopped,
            profile,
            title: scale.title,
            size: [canvas.width, canvas.height],
            low: pixel(12),
            high: pixel(4),
            drag: (await flow.forces()).drag,
        };
    });
    assert.equal(got.stopped.status, "FM_E_CANCELLED");
    got.profile.forEach((speed, row) => assertClose(speed / 0.02, (6 * (row + 0.5) * (15.5 - row)) / 256, 0.03));
    assert.deepEqual(
        [got.size, got.low],
        [
            [32, 16],
            [110, 110, 110, 255],
        ],
    );
    assert.notDeepEqual(got.high, got.low);
    assert.ok(got.drag > 0 && got.title.startsWith("speed"));
});

test("a planet goes half way round, and two beams grow a field", async () => {
    const got = await page.evaluate(async () => {
        const orbit = await gpu.nbody({
            masses: [1, 0],
            positions: [
                [0, 0, 0],
                [1, 0, 0],
            ],
            velocities: [
                [0, 0, 0],
                [0, 1, 0],
            ],
            dt: Math.PI / 40,
        });
        await orbit.step(40);
        const species = [1, -1].map((drift) => ({
            charge: -1,
            mass: 1,
            density: 0.5,
            particles: 2048,
            drift,
            amplitude: 0.001,
        }));
        const beams = await gpu.plasma({ scene: { size: 10.26, cells: 32, dt: 0.2, species } });
        const quiet = (await beams.totals()).fieldEnergy;
        await beams.step(60);
        const canvas = new OffscreenCanvas(1, 1);
        const titles = [(await orbit.draw(canvas)).title, (await beams.draw(canvas, { field: "charge" })).title];
        return {
            at: [...(await orbit.read()).positions],
            time: orbit.time,
            growth: (await beams.totals()).fieldEnergy / quiet,
            cells: (await beams.read()).field.length,
            titles,
        };
    });
    [0, 0, 0, -1, 0, 0].forEach((wanted, i) => assertClose(got.at[i], wanted, 0.02));
    assertClose(got.time, Math.PI, 1e-12);
    assert.ok(got.growth > 30 && got.cells === 32, String(got.growth));
    assert.match(got.titles.join(), /bodies.*charge/);
});

test("a view with an offset gives its own elements, and stays the caller's", async () => {
    const got = await page.evaluate(async () => {
        const whole = Float32Array.of(1, 2, 3, 4, 5, 6);
        const pending = gpu.array(whole.subarray(2, 5)).read();
        whole[3] = 99;
        return [[...(await pending)], [...whole]];
    });
    assert.deepEqual(got, [
        [3, 4, 5],
        [1, 2, 3, 99, 5, 6],
    ]);
});

test("the memory grows during a call", async () => {
    const wrong = await page.evaluate(async () => {
        const data = Float32Array.from({ length: 6e6 }, (_, i) => i); // and the heap starts with 24 MB free
        const back = await gpu.tidy(() => gpu.concatenate([data, [-1]]).read());
        return back.findIndex((number, i) => number !== (i < data.length ? i : -1));
    });
    assert.equal(wrong, -1);
});

test("calls that are not awaited run in order, and a failure spoils only what depends on it", async () => {
    const got = await page.evaluate(async () => {
        const kernel = await gpu.kernel("uniform float k; void kernel() { z = k; }", { outputs: ["z"] });
        const flow = await gpu.windTunnel({ scene: "cavity", shape: [16, 16] });
        const order = [];
        const runs = [
            kernel.run({ k: 1 }, { shape: [1] }),
            kernel.run({}, { shape: [1] }),
            kernel.run({ k: 2 }, { shape: [1] }),
        ];
        const spoilt = failure(gpu.zeros([2]).add([1, 2, 3]).exp().read());
        await Promise.all([
            flow.step(300).then(() => order.push(flow.steps)),
            flow.step(1).then(() => order.push(flow.steps)),
        ]);
        return [await Promise.all(runs.map(async (run) => (await run).z.item())), order, (await spoilt).status];
    });
    assert.deepEqual(got, [[1, 1, 2], [300, 301], "FM_E_ARGUMENT"]);
});

test("tidy frees what a loop leaves behind", async () => {
    const got = await page.evaluate(async () => {
        const own = await fragmill.open();
        let x = await own.full([64, 64], 1);
        const peaks = [];
        for (let round = 0; round < 30; round++) {
            const next = await own.tidy(() => x.matmul(x).divide(64));
            x.dispose();
            x = next;
            peaks.push((await own.usage()).peakBytes);
        }
        return {
            peaks,
            mean: await x
                .mean()
                .item()
                .finally(() => own.close()),
        };
    });
    assert.deepEqual([got.mean, got.peaks[29]], [1, got.peaks[5]]);
});

test("tidy keeps what is deep in its result, and what overlapping work still needs", async () => {
    const got = await page.evaluate(async () => {
        const kernel = await gpu.kernel("void kernel() { z = x(); }", { inputs: ["x"], outputs: ["z"] });
        const deep = await gpu.tidy(() => ({ runs: [kernel.run({ x: Uint8ClampedArray.of(7) })] }));
        const work = (n) =>
            gpu.tidy(async () => {
                const x = await gpu.array([n]);
                for (let i = 0; i < n; i++) await x.read();
                return x.add(1);
            });
        const both = await Promise.all([work(3), work(1), work(5)]);
        return Promise.all([(await deep.runs[0]).z, ...both].map((tensor) => tensor.item()));
    });
    assert.deepEqual(got, [7, 4, 2, 6]);
});

test("mistakes are errors with our status, and name their cause", async () => {
    const got = await page.evaluate(async () => {
        const kernel = await gpu.kernel("void kernel()\n{\n    z = x(thread.x - 1); // --dt <b>\n}", {
            inputs: ["x"],
            outputs: ["z"],
        });
        const gone = await gpu.zeros([1]);
        gone.dispose();
        const other = await fragmill.open();
        const attempts = {
            "FM_E_ARGUMENT (1, 5, -2)": () => gpu.zeros([1, 5, -2]),
            "FM_E_ARGUMENT (2, 1.5)": () => gpu.array([1, 2, 3], [2, 1.5]),
            "FM_E_ARGUMENT takes 4 numbers, and there are 3": () => gpu.array([1, 2, 3], [2, 2]),
            "FM_E_ARGUMENT differ in length": () => gpu.array([[1, 2], [3]]),
            "FM_E_ARGUMENT of type string": () => gpu.array([1, "2"]),
            "FM_E_RANGE 1e+300": () => gpu.array([1e300]),
            "FM_E_RANGE int32 cannot hold": () => gpu.array([2 ** 31], [1], "int32"),
            "FM_E_ARGUMENT object of options": () => gpu.zeros([2, 2]).sort(0),
            "FM_E_ARGUMENT no option 'n'": () => gpu.zeros([2]).rfft({ n: 8 }),
            "FM_E_ARGUMENT at most 2 argument": () => gpu.matmul([1], [1], true),
            "FM_E_ARGUMENT at most 0 argument": () => gpu.zeros([1]).round(1),
            "FM_E_ARGUMENT range of ints": () => gpu.range(4, { step: 0.5, dtype: "int32" }),
            "FM_E_ARGUMENT (-1, -1)": () => gpu.zeros([1]).reshape([-1, -1]),
            "FM_E_ARGUMENT GLSL text": () => gpu.kernel(() => 1, { output: [3] }),
            "FM_E_ARGUMENT takes a canvas": () => gpu.zeros([1]).draw(null),
            "FM_E_RANGE would round": () => kernel.run({ x: Int32Array.of(2 ** 24 + 1) }),
            "FM_E_ARGUMENT no axis 2": () => gpu.zeros([2]).sum(2),
            "FM_E_INDEX outside": () => gpu.zeros([2]).take([2]).read(),
            "FM_E_ARGUMENT freed": () => gone.read(),
            "FM_E_ARGUMENT another device": () => other.matmul(gpu.zeros([1]), [1]),
            "FM_E_KERNEL kernel:1:21": () => gpu.kernel("void kernel() { z = typo; }", { outputs: ["z"] }),
            "FM_E_ARGUMENT null character": () => gpu.kernel("void kernel() { z = 1.0; }\0!", { outputs: ["z"] }),
            "FM_E_INDEX // --dt <b>": () => kernel.run({ x: [1] }),
            "FM_E_ARGUMENT 'x' is missing": () => kernel.run({}),
            'FM_E_ARGUMENT "step" is not a key': () => kernel.run({ x: [1] }, { step: 2 }),
            "FM_E_ARGUMENT shape: [": () => gpu.windTunnel({ scene: "cavity", shape: [16, 16], reynolds: 1e4 }),
            'FM_E_ARGUMENT "profile" must be': () => fragmill.open({ profile: "gl9" }),
        };
        const errors = {};
        for (const [wanted, attempt] of Object.entries(attempts))
            errors[wanted] = await failure((async () => attempt())());
        other.close();
        return errors;
    });
    for (const [wanted, error] of Object.entries(got)) {
        const [, status, words] = /^(\w+) (.*)/.exec(wanted);
        assert.ok(
            error.isError && error.status === status && error.message.includes(words),
            `${wanted}: ${JSON.stringify(error)}`,
        );
    }
    const { line, column } = got["FM_E_INDEX // --dt <b>"];
    assert.deepEqual([line, column], [3, 9]);
});

test("the manual's examples give what they say", async () => {
    const manual = readFileSync(`${root}/docs/browser.md`, "utf8");
    const code = [...manual.matchAll(/^```js\n([^]*?)^```/gm)]
        .map((block) => block[1])
        .join("")
        .replace(
            /^import (.*) from "fragmill(\/\w+)?";/gm,
            (_, names, part) => `const ${names} = await import("./package${part ?? "/index"}.js");`,
        )
        .replace(
            /^console\.log\((.*)\); \/\/ (.*)/gm,
            (_, value, comment) => `said.push([String(${value}), ${JSON.stringify(comment)}]);`,
        );
    const said = await page.evaluate(
        `(async () => { const said = [], canvas = new OffscreenCanvas(1, 1); ${code}; return said; })()`,
    );
    assert.ok(said.length >= 3);
    for (const [got, wanted] of said) assert.equal(got, wanted);
});
