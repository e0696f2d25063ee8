// The page's side of a worker: calls take turns, and a failure of the device ends them all.
import * as embedded from "embedded";

import { badArgument, FragmillError, inBrowsersWords, lostContext, noWebGL } from "./errors.js";
import type { Progress, Reply, Request } from "./messages.js";

export interface Listeners {
    /** Without this, warnings go to the console, and notes nowhere. */
    onLog?: (level: "note" | "warning", message: string) => void;
    /** Called about 20 times a second during a long call. */
    onProgress?: (progress: Progress) => void;
}

interface Build {
    script: string;
    module: WebAssembly.Module;
}

/** The worker and the WebAssembly are inside a script, so no bundler or host needs to know of them. */
async function unpack({ wasmText, workerText }: typeof embedded): Promise<Build> {
    const packed = new Blob([Uint8Array.from(atob(wasmText), (letter) => letter.charCodeAt(0))]);
    const bytes = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    const script = URL.createObjectURL(new Blob([workerText], { type: "text/javascript" }));
    return { script, module: await WebAssembly.compile(bytes) };
}
let unpacked: Promise<Build> | undefined;
let unpackedFlow: Promise<Build> | undefined;

function fetchFlow(): Promise<Build> {
    return (unpackedFlow ??= import("./flow.js").then(unpack, () => {
        unpackedFlow = undefined;
        throw new FragmillError("FM_E_FILE", "a flow needs the package's flow.js, beside its index.js");
    }));
}

const ownBuffers = new WeakSet<ArrayBufferLike>();

/** Marks a copy that nobody else holds, so that it can be handed to the worker without another. */
export function own<T extends ArrayBufferView>(copy: T): T {
    ownBuffers.add(copy.buffer);
    return copy;
}

function findTransfers(value: unknown, found: ArrayBuffer[], depth = 0): ArrayBuffer[] {
    const deepest = 16;
    if (depth > deepest) throw badArgument(`an argument is nested more than ${deepest} deep`);
    if (typeof value === "string" && value.includes("\0")) throw badArgument("a text holds a null character");
    if (ArrayBuffer.isView(value)) {
        if (ownBuffers.has(value.buffer)) found.push(value.buffer as ArrayBuffer);
    } else if (value instanceof Object) {
        for (const item of Object.values(value)) findTransfers(item, found, depth + 1);
    }
    return found;
}

/** As it is now, since the caller may change it before the call's turn comes. */
export function snapshot<T>(options: T): T {
    try {
        return structuredClone(options);
    } catch {
        throw badArgument("an option holds a function, or something else that is not plain data");
    }
}

export class Channel {
    /** Resolves if the device fails for good. */
    readonly lost: Promise<FragmillError>;
    onPrint: ((text: string) => void) | undefined;
    readonly #worker: Worker;
    #flowWorker: Worker | undefined;
    #announceLoss!: (error: FragmillError) => void;
    #ending: FragmillError | undefined;
    #lastTurn: Promise<unknown> = Promise.resolve();
    #waiting: { resolve(answer: unknown): void; reject(error: FragmillError): void } | undefined;

    static async start(listeners: Listeners): Promise<Channel> {
        if (typeof Worker === "undefined" || typeof OffscreenCanvas === "undefined")
            throw noWebGL("fragmill needs a browser with WebGL in a worker");
        return new Channel(await (unpacked ??= unpack(embedded)), listeners);
    }

    private constructor(
        build: Build,
        private readonly listeners: Listeners,
    ) {
        this.lost = new Promise((resolve) => (this.#announceLoss = resolve));
        this.#worker = this.#spawn(build);
    }

    #spawn({ script, module }: Build): Worker {
        const worker = new Worker(script, { name: "fragmill" });
        worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#hear(data);
        worker.onerror = () =>
            this.#fail(
                new FragmillError(
                    "FM_E_NO_DEVICE",
                    "the worker does not start. A Content Security " +
                        "Policy must allow `worker-src blob:` and `script-src 'wasm-unsafe-eval'`",
                ),
            );
        worker.postMessage({ module } satisfies Request);
        return worker;
    }

    /** Only for use within a turn. Flows have a second worker, with a context like the first's. */
    async openForFlows(options: object): Promise<void> {
        if (this.#flowWorker) return;
        const build = await fetchFlow();
        if (this.#ending) throw this.#ending;
        this.#flowWorker = this.#spawn(build);
        await this.send("open", { options }, this.#flowWorker).catch((error: FragmillError) => {
            this.#flowWorker?.terminate();
            this.#flowWorker = undefined;
            throw error;
        });
    }

    /** Only for use within a turn. Asks each worker. */
    async sendToAll<T>(name: string): Promise<T[]> {
        const first = await this.send<T>(name, {});
        return this.#flowWorker ? [first, await this.send<T>(name, {}, this.#flowWorker)] : [first];
    }

    #hear(reply: Reply): void {
        const { onProgress, onLog } = this.listeners;
        if (this.#ending) return;
        if ("answer" in reply) this.#waiting?.resolve(reply.answer);
        else if ("task" in reply) onProgress?.(reply);
        else if ("print" in reply) this.onPrint?.(reply.print);
        else if ("note" in reply) onLog?.("note", inBrowsersWords(reply.note));
        else if ("warning" in reply && onLog) onLog("warning", inBrowsersWords(reply.warning));
        else if ("warning" in reply) console.warn(`fragmill: ${inBrowsersWords(reply.warning)}`);
        else if ("error" in reply && reply.error.status !== "FM_E_LOST")
            this.#waiting?.reject(new FragmillError(reply.error.status, inBrowsersWords(reply.error.message)));
        else if ("error" in reply || reply.fatal === "lost") this.#fail(lostContext());
        else if (reply.fatal === "absent") this.#fail(noWebGL("this browser gives no WebGL context"));
        else this.#fail(new FragmillError(reply.fatal.status, reply.fatal.message));
    }

    #fail(error: FragmillError): void {
        this.close(error);
        this.#announceLoss(error);
    }

    /** A busy worker hears no message, so it is simply ended. */
    close(reason = new FragmillError("FM_E_CANCELLED", "the device has been closed")): void {
        this.#ending ??= reason;
        this.#worker.terminate();
        this.#flowWorker?.terminate();
        this.#waiting?.reject(this.#ending);
    }

    /** Only for use within a turn. */
    send<T>(
        name: string,
        arguments_: object,
        worker = name.startsWith("flow.") ? this.#flowWorker : this.#worker,
    ): Promise<T> {
        return new Promise((resolve, reject) => {
            if (this.#ending) throw this.#ending;
            this.#waiting = { resolve, reject };
            worker?.postMessage({ name, arguments: arguments_ } satisfies Request, findTransfers(arguments_, []));
        });
    }

    /** `prepare` starts at once, and `work` when every earlier call has ended. */
    turn<A, T>(prepare: () => A | Promise<A>, work: (prepared: A) => Promise<T>): Promise<T> {
        const prepared = (async () => prepare())();
        prepared.catch(() => undefined); // the result will report it
        const result = this.#lastTurn.then(() => prepared).then(work);
        this.#lastTurn = result.catch(() => undefined);
        return result.then((answer) => answer); // so that a failure which nobody awaits is still reported
    }

    call<T>(name: string, prepare: () => object | Promise<object>): Promise<T> {
        return this.turn(prepare, (arguments_) => this.send<T>(name, arguments_));
    }
}
