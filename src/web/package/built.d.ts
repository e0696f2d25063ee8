// The modules that tools/web/package.js supplies.

declare module "emscripten-library" {
    interface Settings {
        host: object;
        locateFile(name: string): string;
        instantiateWasm(
            imports: WebAssembly.Imports,
            receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
        ): WebAssembly.Exports;
    }
    interface Library {
        _malloc: (bytes: number) => number;
        _free: (address: number) => void;
        _fm_web_call: (name: number, arguments_: number) => number;
    }
    export default function start(settings: Settings): Promise<Library>;
}

declare module "embedded" {
    export const workerText: string;
    /** Gzipped, and in base 64. */
    export const wasmText: string;
}
