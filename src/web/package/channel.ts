// The page's side of a worker: calls take turns, and a failure of the device ends them all.
import { wasmText, workerText } from "embedded";

import { badArgument, FragmillError, inBrowsersWords, lostContext, noWebGL } from "./errors.js";
import type { Progress, Reply, Request } from "./messages.js";

export interface Listeners {
    /** Without this, warnings go to the console, and notes nowhere. */
    onLog?: (level: "note" | "warning", message: string) => void;
    /** Called about 20 times a second during a long call. */
    onProgress?: (progress: Progress) => void;
}

/** The worker and the WebAssembly are inside this script, so no bundler or host needs to know of them. */
async function unpack(): Promise<{ script: string; module: WebAssembly.Module }> {
    const packed = new Blob([Uint8Array.from(atob(wasmText), (letter) => letter.charCodeAt(0))]);
    const bytes = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    const script = URL.createObjectURL(new Blob([workerText], { type: "text/javascript" }));
    return { script, module: await WebAssembly.compile(bytes) };
}
let unpacked: ReturnType<typeof unpack> | undefined;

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
    #announceLoss!: (error: FragmillError) => void;
    #ending: FragmillError | undefined;
    #lastTurn: Promise<unknown> = Promise.resolve();
    #waiting: { resolve(answer: unknown): void; reject(error: FragmillError): void } | undefined;

    static async start(listeners: Listeners): Promise<Channel> {
        if (typeof Worker === "undefined" || typeof OffscreenCanvas === "undefined")
            throw noWebGL("fragmill needs a browser with WebGL in a worker");
        const { script, module } = await (unpacked ??= unpack());
        return new Channel(script, module, listeners);
    }

    private constructor(
        script: string,
        module: WebAssembly.Module,
        private readonly listeners: Listeners,
    ) {
        this.lost = new Promise((resolve) => (this.#announceLoss = resolve));
        this.#worker = new Worker(script, { name: "fragmill" });
        this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#hear(data);
        this.#worker.onerror = () =>
            this.#fail(
                new FragmillError(
                    "FM_E_NO_DEVICE",
                    "the worker does not start. A Content Security " +
                        "Policy must allow `worker-src blob:` and `script-src 'wasm-unsafe-eval'`",
                ),
            );
        this.#worker.postMessage({ module } satisfies Request);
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
        this.#waiting?.reject(this.#ending);
    }

    /** Only for use within a turn. */
    send<T>(name: string, arguments_: object): Promise<T> {
        return new Promise((resolve, reject) => {
            if (this.#ending) throw this.#ending;
            this.#waiting = { resolve, reject };
            this.#worker.postMessage({ name, arguments: arguments_ } satisfies Request, findTransfers(arguments_, []));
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
