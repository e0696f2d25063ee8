// Bundles one module of the npm package, with its worker and its WebAssembly inside.
// usage: node tools/web/package.js FOLDER NAME, where Emscripten has left NAME.js and NAME.wasm
import { readFileSync } from "node:fs";

import { gzipAsync } from "@gfx/zopfli";
import { build } from "esbuild";

const [folder, name] = process.argv.slice(2);
const common = { bundle: true, minify: true, target: "es2022", logLevel: "warning" };

function supply(module, contents) {
    return {
        name: module,
        setup(builder) {
            builder.onResolve({ filter: new RegExp(`^${module}$`) }, () => ({ path: module, namespace: module }));
            builder.onLoad({ filter: /./, namespace: module }, () => ({ contents }));
        },
    };
}

const worker = await build({
    ...common,
    entryPoints: ["src/web/package/worker.ts"],
    plugins: [supply("emscripten-library", readFileSync(`${folder}/${name}.js`))],
    write: false,
});
const workerText = JSON.stringify(worker.outputFiles[0].text);
// Zopfli writes ordinary gzip, 5% smaller than zlib does.
const wasm = await gzipAsync(readFileSync(`${folder}/${name}.wasm`), { numiterations: 4 });
const embedded = `export const workerText = ${workerText}, wasmText = "${Buffer.from(wasm).toString("base64")}";`;
await build({
    ...common,
    entryPoints: [`src/web/package/${name}.ts`],
    plugins: [supply("embedded", embedded)],
    external: ["./flow.js"],
    format: "esm",
    outfile: `${folder}/package/${name}.js`,
});
