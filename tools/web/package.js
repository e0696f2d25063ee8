// Bundles each module of the npm package, with its worker and its WebAssembly inside.
// usage: node tools/web/package.js FOLDER, where Emscripten has left its output
import { readFileSync, rmSync } from "node:fs";

import { gzipAsync } from "@gfx/zopfli";
import { build } from "esbuild";

const folder = process.argv[2];
const common = { bundle: true, minify: true, target: "es2022", logLevel: "warning" };

function supply(name, contents) {
    return {
        name,
        setup(builder) {
            builder.onResolve({ filter: new RegExp(`^${name}$`) }, () => ({ path: name, namespace: name }));
            builder.onLoad({ filter: /./, namespace: name }, () => ({ contents }));
        },
    };
}

async function bundle(entry, library) {
    const worker = await build({
        ...common,
        entryPoints: ["src/web/package/worker.ts"],
        plugins: [supply("emscripten-library", readFileSync(`${folder}/${library}.js`))],
        write: false,
    });
    const workerText = JSON.stringify(worker.outputFiles[0].text);
    const wasm = await gzipAsync(readFileSync(`${folder}/${library}.wasm`), { numiterations: 4 });
    const wasmText = Buffer.from(wasm).toString("base64");
    await build({
        ...common,
        entryPoints: [`src/web/package/${entry}.ts`],
        plugins: [supply("embedded", `export const workerText = ${workerText}, wasmText = "${wasmText}";`)],
        format: "esm",
        outfile: `${folder}/package/${entry}.js`,
    });
}

rmSync(`${folder}/package`, { recursive: true, force: true });
await bundle("checkup", "checkup");
await bundle("index", "library");
