// Chromium, and a static host for it on this machine.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";

import { chromium } from "playwright-core";

export const root = resolve(import.meta.dirname, "../..");
export const built = resolve(root, process.env.FRAGMILL_BUILD ?? "build", "web");
export const isFullSize = process.env.FRAGMILL_FULL_SIZE === "1";

export function launch(...flags) {
    return chromium.launch({
        executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
        args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-quic", ...flags],
    });
}

const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Serves a folder below a path of its own, with no special headers. "blank.html" is always there. */
export async function serve(folder) {
    const prefix = "/some/path/";
    const server = createServer(async (request, response) => {
        const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
        const name = path.startsWith(prefix) ? path.slice(prefix.length) || "index.html" : "missing";
        const body = name.endsWith("blank.html")
            ? "<!doctype html>"
            : await readFile(join(folder, name)).catch(() => null);
        response.writeHead(body ? 200 : 404, { "content-type": types[extname(name)] ?? "text/plain" }).end(body);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return { url: `http://127.0.0.1:${server.address().port}${prefix}`, close: () => server.close() };
}

/** A page whose globals are `fragmill`, and `failure(promise)`, which gives a rejection as plain data. */
export async function pageWithPackage(browser, url) {
    const page = await browser.newPage();
    await page.goto(`${url}blank.html`);
    await page.evaluate(async () => {
        globalThis.fragmill = await import("./package/index.js");
        globalThis.failure = (promise) =>
            promise.then(
                () => ({ status: "no failure" }),
                (error) => ({ ...error, isError: error instanceof Error, message: error.message }),
            );
    });
    return page;
}

/** Has `patch` run first in every worker that the page starts from now on. */
export function patchWorkers(patch) {
    return `{
        const Plain = Worker;
        globalThis.Worker = class extends Plain {
            constructor(url, options) {
                const text = ${JSON.stringify(`(${patch})();`)} + "importScripts('" + url + "');";
                super(URL.createObjectURL(new Blob([text], { type: "text/javascript" })), options);
            }
        };
    }`;
}

/** A patch for workers. */
export function loseContextAtDraw(number) {
    const patch = (draws) => {
        const { drawArrays } = WebGL2RenderingContext.prototype;
        WebGL2RenderingContext.prototype.drawArrays = function (...values) {
            if (--draws === 0) this.getExtension("WEBGL_lose_context").loseContext();
            drawArrays.apply(this, values);
        };
    };
    return `() => (${patch})(${number})`;
}
