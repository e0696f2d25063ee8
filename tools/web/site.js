// Builds the page as FOLDER/site, from src/web/page, the package in FOLDER and the docs.
// usage: node tools/web/site.js FOLDER
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

import { build } from "esbuild";

import { escape, manual } from "./manual.js";

const folder = process.argv[2];
const [source, site] = ["src/web/page", `${folder}/site`];
const parts = {
    playground: { title: "Playground", address: "index.html" },
    course: { title: "Course", address: "docs/course/README.html" },
    tunnel: { title: "Wind tunnel", address: "tunnel.html" },
    device: { title: "This device", address: "device.html" },
};

function writePage({ address, title, body, part, script }) {
    const root = "../".repeat(address.split("/").length - 1);
    const link = ([key, each]) =>
        `<a href="${root}${each.address}"${key === part ? ' aria-current="page"' : ""}>${each.title}</a>`;
    const blanks = {
        root,
        body,
        title: escape(title),
        navigation: Object.entries(parts).map(link).join(""),
        script: script ? `<script type="module" src="${root}scripts/${script}.js"></script>` : "",
    };
    mkdirSync(dirname(`${site}/${address}`), { recursive: true });
    writeFileSync(
        `${site}/${address}`,
        readFileSync(`${source}/shell.html`, "utf8").replace(/{{(\w+)}}/g, (_, name) => blanks[name]),
    );
}

rmSync(site, { recursive: true, force: true });
await build({
    entryPoints: Object.fromEntries(Object.keys(parts).map((part) => [part, `${source}/${part}/main.ts`])),
    alias: { fragmill: resolve(folder, "package/index.js"), "fragmill/checkup": resolve(folder, "package/checkup.js") },
    tsconfigRaw: "{}",
    loader: { ".glsl": "text" },
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    outdir: `${site}/scripts`,
    logLevel: "warning",
});
for (const file of ["style.css", "icon.svg"]) cpSync(`${source}/${file}`, `${site}/${file}`);

for (const { path, address, title, html, hasExercises } of manual(
    "docs/course/README.md",
    "docs/hardware.md",
    "docs/browser.md",
)) {
    const part = path.startsWith("docs/course/") ? "course" : undefined;
    if (html)
        writePage({
            address,
            title,
            part,
            body: `<main class="reading">\n${html}</main>`,
            script: hasExercises && "course",
        });
    else cpSync(path, `${site}/${address}`);
}
for (const part of ["device", "tunnel", "playground"])
    writePage({ ...parts[part], part, script: part, body: readFileSync(`${source}/${part}/page.html`, "utf8") });
