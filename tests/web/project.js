// A user's project outside the checkout, which installs the package and uses it in three ways.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";

import { build } from "esbuild";

import { launch, root, serve } from "./browser.js";

const program = `
const gpu = await open();
const product = await gpu.matmul([[1, 2], [3, 4]], { data: Float32Array.of(5, 6, 7, 8), shape: [2, 2] });
const kernel = await gpu.kernel("uniform float k; void kernel() { z = k * x(); }", { inputs: ["x"], outputs: ["z"] });
const { z } = await kernel.run({ x: product, k: 2 });
document.title = String(await z.add(1).read());
`;

export function run(folder, command, ...words) {
    return execFileSync(command, words, { cwd: folder, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}

/** `sourceIn` is given the project's folder, and says what to install. */
export async function installAndUse(sourceIn) {
    const folder = mkdtempSync(`${tmpdir()}/fragmill-user-`);
    const write = (name, text) => writeFileSync(`${folder}/${name}`, text);
    write("package.json", '{ "type": "module" }');
    run(folder, "npm", "install", "--no-audit", "--no-fund", sourceIn(folder));

    write(
        "main.ts",
        `import { open } from "fragmill";\nimport "fragmill/checkup";${program}
        // @ts-expect-error: it has no such output
        void (() => kernel.run().then((outputs) => outputs.y));`,
    );
    run(
        folder,
        `${root}/node_modules/.bin/tsc`,
        "main.ts",
        "--noEmit",
        "--strict",
        "--module",
        "nodenext",
        "--target",
        "es2022",
    );
    await build({
        entryPoints: [`${folder}/main.ts`],
        bundle: true,
        format: "esm",
        outfile: `${folder}/bundle.js`,
        logLevel: "error",
    });
    write("bundled.html", '<script type="module" src="bundle.js"></script>');
    write(
        "plain.html",
        `<script type="module">import { open } from "./node_modules/fragmill/build/web/package/index.js";${program}</script>`,
    );

    const [host, browser] = [await serve(folder), await launch()];
    try {
        for (const name of ["plain.html", "bundled.html"]) {
            const page = await browser.newPage();
            await page.goto(host.url + name);
            await page.waitForFunction(() => document.title, null, { timeout: 120_000 });
            assert.equal(await page.title(), "39,45,87,101");
        }
    } finally {
        await browser.close();
        host.close();
        rmSync(folder, { recursive: true });
    }
}
