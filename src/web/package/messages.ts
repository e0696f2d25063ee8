// What passes between a page and its device's worker.

export interface Progress {
    task: string;
    done: number;
    total: number;
}

export type Request = { module: WebAssembly.Module } | { name: string; arguments: object };

export interface Failure {
    status: string;
    message: string;
}

/** Each call ends with one of the first three. */
export type Reply =
    | { answer: unknown }
    | { error: Failure }
    | { fatal: "lost" | "absent" | Failure }
    | { note: string }
    | { warning: string }
    | { print: string }
    | Progress;
