// Browsers that lack something, or take it away.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { built, isFullSize, launch, loseContextAtDraw, pageWithPackage, patchWorkers, serve } from "./browser.js";

const [host, browser] = [await serve(built), await launch()];
after(() => browser.close().then(host.close));

async function withPatch(patch, work, argument) {
    const page = await pageWithPackage(browser, host.url);
    await page.evaluate(patchWorkers(patch));
    return page.evaluate(work, argument).finally(() => page.close());
}

const multiply = async () => {
    const gpu = await fragmill.open();
    return [
        gpu.info.api,
        gpu.info.profile,
        ...(await gpu
            .matmul(
                [
                    [1, 2],
                    [3, 4],
                ],
                [0.5, -7],
            )
            .read()),
    ];
};

test("a context that is lost at any draw rejects, and never gives zeros", async () => {
    const work = async () => {
        const opened = fragmill.open();
        const outcome = await failure(
            opened.then(async (gpu) => {
                const kernel = await gpu.kernel("void kernel() { z = x() + 1.0; }", {
                    inputs: ["x"],
                    outputs: ["z"],
                    feed: { z: "x" },
                });
                for (let run = 0; run < 40; run++) {
                    const sum = await (await kernel.run({ x: [1] }, { steps: 3 })).z.item();
                    if (sum !== 4) throw new Error(`it gave ${sum}`);
                }
            }),
        );
        const gpu = await opened.catch(() => undefined);
        return [outcome.status, ...(gpu ? [(await gpu.lost).status, (await failure(gpu.zeros([1]))).status] : [])];
    };
    for (const draw of isFullSize ? [3, 40, 41, 42, 43, 44, 45, 46, 47] : [3, 40, 41])
        assert.deepEqual(
            await withPatch(loseContextAtDraw(draw), work),
            Array(draw === 3 ? 1 : 3).fill("FM_E_LOST"),
            `draw ${draw}`,
        );
});

test("with no WebGL, opening says what to do", async () => {
    const bare = await launch("--disable-3d-apis", "--disable-gpu", "--disable-software-rasterizer");
    const page = await pageWithPackage(bare, host.url);
    const error = await page.evaluate(() => failure(fragmill.open())).finally(() => bare.close());
    assert.equal(error.status, "FM_E_NO_DEVICE");
    assert.match(error.message, /no WebGL.*graphics acceleration/);
});

test("with no float targets, numbers are packed", async () => {
    const hideFloats = () => {
        for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
            const { getExtension } = prototype;
            prototype.getExtension = function (name) {
                return /float/.test(name) ? null : getExtension.call(this, name);
            };
        }
    };
    assert.deepEqual(await withPatch(hideFloats, multiply), ["es3", "rgba8", -13.5, -26.5]);
});

const onlyWebGL1 = () => {
    const { getContext } = OffscreenCanvas.prototype;
    OffscreenCanvas.prototype.getContext = function (kind, wishes) {
        return kind === "webgl2" ? null : getContext.call(this, kind, wishes);
    };
};

test("with only WebGL 1, that is used", async () => {
    assert.deepEqual(await withPatch(onlyWebGL1, multiply), ["es2", "gl2", -13.5, -26.5]);
});

test("a chip with only mediump is refused", async () => {
    const mediump = () =>
        (WebGLRenderingContext.prototype.getShaderPrecisionFormat = () => ({ rangeMin: 0, rangeMax: 0, precision: 0 }));
    const error = await withPatch(`() => { (${onlyWebGL1})(); (${mediump})(); }`, () => failure(fragmill.open()));
    assert.match(error.message, /only mediump/);
    assert.doesNotMatch(error.message, /Mesa/);
});

test("closing stops a kernel that would never end", async () => {
    const got = await withPatch(
        () => undefined,
        async () => {
            const gpu = await fragmill.open({ onProgress: () => gpu.close() });
            const kernel = await gpu.kernel("void kernel() { z = x() + 1.0; }", {
                inputs: ["x"],
                outputs: ["z"],
                feed: { z: "x" },
            });
            const calls = [kernel.run({ x: [1] }, { steps: 2e9 }), gpu.zeros([1])];
            return Promise.all(calls.map(async (call) => (await failure(call)).status));
        },
    );
    assert.deepEqual(got, ["FM_E_CANCELLED", "FM_E_CANCELLED"]);
});

test("more devices are opened and closed than a page may have contexts", async () => {
    const count = isFullSize ? 100 : 17;
    const sums = await withPatch(
        () => undefined,
        async (count) => {
            const first = await fragmill.open();
            const sums = [];
            for (let i = 0; i < count; i++) {
                const gpu = await fragmill.open();
                sums.push(await gpu.array([i]).item());
                gpu.close();
            }
            return [...sums, await first.array([count]).item()];
        },
        count,
    );
    assert.deepEqual(sums, [...Array(count + 1).keys()]);
});
