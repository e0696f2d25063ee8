// A device's worker. WebGL's reads block, so the library runs here and not on the page's thread.
import start from "emscripten-library";

import { Host } from "./host.js";
import type { Failure, Reply, Request } from "./messages.js";

function tell(reply: Reply, transfer: ArrayBuffer[] = []): void {
    postMessage(reply, { transfer });
}

const host = new Host(tell);
let call: Promise<(name: number, arguments_: number) => number>;

async function load(module: WebAssembly.Module): typeof call {
    let memory: unknown;
    const library = await start({
        host,
        locateFile: (name) => name,
        instantiateWasm(imports, receive) {
            const instance = new WebAssembly.Instance(module, imports);
            memory = Object.values(instance.exports).find((item) => item instanceof WebAssembly.Memory);
            receive(instance, module);
            return instance.exports;
        },
    });
    host.heap = { memory: memory as WebAssembly.Memory, malloc: library._malloc, free: library._free };
    return library._fm_web_call;
}

/** A lost context reads as zeros, so whatever a call found, it counts only if the context is still there. */
async function serve(name: string, arguments_: object): Promise<void> {
    try {
        const answer = host.held((await call)(host.hold(name), host.hold(arguments_)));
        const { error } = answer as { error?: Failure };
        if (host.context?.isContextLost()) tell({ fatal: "lost" });
        else if (error?.status === "FM_E_NO_DEVICE" && !host.hasHadContext) tell({ fatal: "absent" });
        else tell(error ? { error } : { answer }, host.results);
        host.endCall();
    } catch (cause) {
        const failure = { status: "FM_E_DRIVER", message: `the library has stopped: ${String(cause)}` };
        tell({ fatal: host.context?.isContextLost() ? "lost" : failure });
    }
}

onmessage = ({ data }: MessageEvent<Request>) => {
    if ("module" in data) call = load(data.module);
    else void serve(data.name, data.arguments);
};
