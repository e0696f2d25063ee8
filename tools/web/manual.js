// The course as pages, with every document and file that it leads to.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, extname, join, relative } from "node:path";

import { Marked } from "marked";

export function escape(text) {
    return text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

const read = (path) => readFileSync(path, "utf8").replace(/ \/\* NOLINT.*/, "");
const demands = JSON.parse(execFileSync(process.env.PYTHON ?? "python3", ["-B", "docs/course/trials.py"]));
const inPlayground = read("src/web/page/playground/examples.ts");
const isPicture = (path) => /\.(png|svg)$/.test(path);

function addressOf(path) {
    return isPicture(path) ? path : `${path.replace(/\.md$/, "")}.html`;
}

function exercise(file) {
    const name = basename(file, extname(file));
    const data = {
        name,
        isC: file.endsWith(".c"),
        start: read(file),
        solution: read(file.replace("exercises", "solutions")),
        demands: demands[name],
    };
    return `<section class="exercise" id="exercise-${name}" data-exercise="${escape(JSON.stringify(data))}"><h3>Exercise ${name}</h3></section>\n`;
}

/** `visit` hears of each file that it links to. */
function render(path, visit) {
    const exercises = [];
    const lead = (href) => {
        const [target, anchor] = href.split("#");
        const file = join(dirname(path), target);
        if (!target || /^\w+:/.test(target)) return href;
        if (statSync(file).isDirectory()) return undefined;
        if (file.startsWith("docs/course/exercises/"))
            return `#exercise-${basename(exercises[exercises.push(file) - 1], extname(file))}`;
        if (inPlayground.includes(`/${file}"`))
            return `${relative(dirname(path), "index.html")}#example=${basename(file, ".glsl")}`;
        visit(file);
        return relative(dirname(path), addressOf(file)) + (anchor ? `#${anchor}` : "");
    };
    const renderer = {
        html: ({ text }) => escape(text),
        heading({ tokens, depth, text }) {
            const id = text
                .toLowerCase()
                .replace(/[^\w -]/g, "")
                .replaceAll(" ", "-");
            return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
        },
        link({ href, tokens }) {
            const [address, words] = [lead(href), this.parser.parseInline(tokens)];
            return address ? `<a href="${escape(address)}">${words}</a>` : words;
        },
        image: ({ href, text }) => `<img src="${escape(lead(href))}" alt="${escape(text)}">`,
        // Where a lesson says to run check.py, the page has the exercises themselves.
        code: ({ text }) =>
            /^\.\/check\.py \d$/m.test(text)
                ? "<!--exercises-->"
                : `<pre tabindex="0"><code>${escape(text)}</code></pre>\n`,
    };
    const html = new Marked({ renderer }).parse(read(path));
    return {
        title: /^# (.*)/.exec(read(path))?.[1] ?? basename(path),
        html: html
            .replace("<!--exercises-->", () => exercises.map(exercise).join(""))
            .replace(/<table>[^]*?<\/table>/g, '<div class="scrolls" tabindex="0">$&</div>'),
        hasExercises: exercises.length > 0,
    };
}

/** Gives { path, address }, and unless it is a picture { title, html, hasExercises } too. */
export function* manual(...firstPaths) {
    const paths = new Set(firstPaths);
    for (const path of paths) {
        const place = { path, address: addressOf(path) };
        if (isPicture(path)) yield place;
        else if (path.endsWith(".md")) yield { ...place, ...render(path, (file) => paths.add(file)) };
        else
            yield {
                ...place,
                title: path,
                html: `<h1>${escape(path)}</h1>\n<pre tabindex="0"><code>${escape(read(path))}</code></pre>`,
            };
    }
}
