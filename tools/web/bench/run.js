// `make bench-web`: fragmill beside GPU.js and TensorFlow.js in one Chromium, and how quick the page is.
// usage: node tools/web/bench/run.js [PATTERN], where the pattern picks cases by name
import { cpSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { built, launch, root, serve } from "../../../tests/web/browser.js";

const here = `${root}/tools/web/bench`;
const rivals = [
    "gpu.js/dist/gpu-browser.min.js",
    "@tensorflow/tfjs-core/dist/tf-core.min.js",
    "@tensorflow/tfjs-backend-webgl/dist/tf-backend-webgl.min.js",
];
const wanted = new RegExp(process.argv[2] ?? "");
cpSync(`${here}/cases.js`, `${built}/bench/cases.js`);
for (const kernel of ["product.glsl", "heat.glsl"]) cpSync(`${root}/examples/${kernel}`, `${built}/bench/${kernel}`);

const [host, browser] = [await serve(built), await launch()];

async function pageWithRivals() {
    const page = await browser.newPage();
    await page.goto(`${host.url}bench/blank.html`);
    for (const rival of rivals) await page.addScriptTag({ path: `${here}/node_modules/${rival}` });
    return page;
}

function callIn(page, name, argument) {
    return page.evaluate(async ([name, argument]) => (await import("./cases.js"))[name](argument), [name, argument]);
}

/** The cases take turns, so that a machine whose speed drifts treats them alike. Each one's best run counts. */
async function timeCases() {
    const [rounds, mostSeconds] = [8, 20];
    const entries = [];
    for (const name of (await callIn(await pageWithRivals(), "names")).filter((each) => wanted.test(each))) {
        entries.push({ name, page: await pageWithRivals(), runs: [] });
        await callIn(entries.at(-1).page, "prepare", name);
    }
    for (let round = 0; round < rounds; round++)
        for (const { page, runs } of entries)
            if (runs.reduce((sum, run) => sum + run.seconds, 0) < mostSeconds) runs.push(await callIn(page, "time"));
    for (const { name, page, runs } of entries) {
        const [seconds, blocked] = [
            Math.min(...runs.map((run) => run.seconds)),
            Math.max(...runs.map((run) => run.blocked)),
        ];
        console.log(
            `${name.padEnd(26)} ${seconds.toFixed(3).padStart(8)} s, the page blocked for up to ${blocked.toFixed(0)} ms`,
        );
        await page.close();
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
    new PerformanceObserver(
        (list) => (longest = Math.max(longest, ...list.getEntries().map((task) => task.duration))),
    ).observe({ type: "longtask" });
    await new Promise((resolve) => setTimeout(resolve, 10_000));
    return { moving, longest, status: document.getElementById("status").textContent.split(/[.·]/)[0] };
}

console.log(`Chromium ${browser.version()}`);
await timeCases();
for (const name of ["index.html", "tunnel.html"].filter((each) => wanted.test(each))) {
    const page = await browser.newPage();
    await page.goto(`${host.url}site/${name}`, { waitUntil: "commit" });
    const { moving, longest, status } = await page.evaluate(watch).finally(() => page.close());
    console.log(
        `${name.padEnd(26)} moves after ${(moving / 1000).toFixed(2)} s; longest task ${longest || "under 50"} ms; 10 s later: ${status}`,
    );
}
console.log(`the library, gzipped       ${gzipSync(readFileSync(`${built}/package/index.js`)).length} bytes`);
await browser.close();
host.close();
