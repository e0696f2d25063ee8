// `make bench-web`: fragmill beside GPU.js and TensorFlow.js in one Chromium, and how quick the page is.
// usage: node tools/web/bench/run.js [PATTERN], where the pattern picks cases by name
import { cpSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { built, launch, root, serve } from "../../../tests/web/browser.js";

const here = `${root}/tools/web/bench`;
const rivals = ["gpu.js/dist/gpu-browser.min.js", "@tensorflow/tfjs-core/dist/tf-core.min.js", "@tensorflow/tfjs-backend-webgl/dist/tf-backend-webgl.min.js"];
const wanted = new RegExp(process.argv[2] ?? "");
cpSync(`${here}/cases.js`, `${built}/bench/cases.js`);
for (const kernel of ["product.glsl", "heat.glsl"]) cpSync(`${root}/examples/${kernel}`, `${built}/bench/${kernel}`);

const [host, browser] = [await serve(built), await launch()];

async function inFreshPage(path, work) {
    const page = await browser.newPage();
    await page.goto(host.url + path, { waitUntil: "commit" });
    return work(page).finally(() => page.close());
}

async function timeCases() {
    const withRivals = (work) =>
        inFreshPage("bench/blank.html", async (page) => {
            for (const rival of rivals) await page.addScriptTag({ path: `${here}/node_modules/${rival}` });
            return work(page);
        });
    const names = await withRivals((page) => page.evaluate(async () => (await import("./cases.js")).names));
    for (const name of names.filter((each) => wanted.test(each))) {
        const { seconds, blocked } = await withRivals((page) => page.evaluate(async (name) => (await import("./cases.js")).measure(name), name));
        console.log(`${name.padEnd(26)} ${seconds.toFixed(3).padStart(8)} s, the page blocked for up to ${blocked.toFixed(0)} ms`);
    }
}

/** In the page: when its picture has changed twice, and the longest task from then on. */
async function watch() {
    const pictures = new Set();
    for (; pictures.size < 2; await new Promise((resolve) => setTimeout(resolve, 20))) {
        const status = document.getElementById("status")?.textContent ?? "";
        if (/step/i.test(status)) pictures.add(status);
    }
    const moving = performance.now();
    let longest = 0;
    new PerformanceObserver((list) => (longest = Math.max(longest, ...list.getEntries().map((task) => task.duration)))).observe({ type: "longtask" });
    await new Promise((resolve) => setTimeout(resolve, 10_000));
    return { moving, longest, status: document.getElementById("status").textContent.split(/[.·]/)[0] };
}

console.log(`Chromium ${browser.version()}`);
await timeCases();
for (const name of ["index.html", "tunnel.html"].filter((each) => wanted.test(each))) {
    const { moving, longest, status } = await inFreshPage(`site/${name}`, (page) => page.evaluate(watch));
    console.log(`${name.padEnd(26)} moves after ${(moving / 1000).toFixed(2)} s; longest task ${longest || "under 50"} ms; 10 s later: ${status}`);
}
console.log(`the library, gzipped       ${gzipSync(readFileSync(`${built}/package/index.js`)).length} bytes`);
await browser.close();
host.close();
