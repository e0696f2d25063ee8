import { FragmillError } from "fragmill";

import { messageOf } from "./dom.js";
import type { Mistake } from "./editor.js";

/** Without the file's name and the quoted line, since the editor shows those. */
export function mistakeOf(error: unknown): Mistake {
    const message = messageOf(error)
        .replace(/\n +\d+ \| [^]*/, "")
        .replace(/\. If it is meant to go on.*/, "") // the page has no such option
        .replace(/^kernel:(?:(\d+):\d+:)? /, (_, line?: string) => (line ? `Line ${line}: ` : ""));
    return error instanceof FragmillError ? { message, line: error.line, column: error.column } : { message };
}
