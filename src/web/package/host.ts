// What the C library needs of a browser. compat/web declares these functions, under their C names.
import type { Reply } from "./messages.js";

export interface Heap {
    memory: WebAssembly.Memory;
    malloc(bytes: number): number;
    free(address: number): void;
}

type Context = WebGLRenderingContext | WebGL2RenderingContext;
type Dictionary = Record<string, unknown>;

/** As json_type has them. */
const enum Json {
    Null,
    Object,
    Array,
    String,
    Real,
    True,
    False,
}

function isList(value: unknown): value is ArrayLike<unknown> {
    return Array.isArray(value) || ArrayBuffer.isView(value);
}

export class Host {
    heap!: Heap;
    context: Context | null = null;
    /** The buffers of the answer, which need no second copy. */
    results: ArrayBuffer[] = [];
    hasHadContext = false;
    #version = 0;
    #values: unknown[] = [undefined];
    #scratch: number[] = [];

    constructor(readonly tell: (reply: Reply) => void) {}

    /** Gives a value its json_t. */
    hold(value: unknown): number {
        return value === undefined ? 0 : this.#values.push(value) - 1;
    }

    held(json: number): unknown {
        return this.#values[json];
    }

    endCall(): void {
        for (const address of this.#scratch) this.heap.free(address);
        this.#scratch = [];
        this.#values = [undefined];
        this.results = [];
    }

    /** The memory may have grown, so no view of it is kept. */
    #bytes(address: number, length?: number): Uint8Array<ArrayBuffer> {
        return new Uint8Array(this.heap.memory.buffer, address, length);
    }

    #copyIn(bytes: Uint8Array): number {
        const address = bytes.length < 2 ** 31 ? this.heap.malloc(bytes.length + 1) : 0;
        if (!address) return 0;
        this.#scratch.push(address);
        const room = this.#bytes(address, bytes.length + 1);
        room.set(bytes);
        room[bytes.length] = 0;
        return address;
    }

    #text(address: number): string {
        const rest = this.#bytes(address);
        return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
    }

    #cString(text: string): number {
        return this.#copyIn(new TextEncoder().encode(text));
    }

    // ---- The system ----

    fm_os_seconds = (): number => performance.now() / 1000;

    fm_host_memory = (): number => ((navigator as { deviceMemory?: number }).deviceMemory ?? 4) * 2 ** 30;

    fm_host_tell = (news: number): void => this.tell(this.held(news) as Reply);

    // ---- WebGL ----

    newContext(version: number): Context | null {
        const canvas = new OffscreenCanvas(1, 1);
        const wishes = { antialias: false, depth: false, powerPreference: "high-performance" };
        const context = canvas.getContext(version === 2 ? "webgl2" : "webgl", wishes) as Context | null;
        this.dropContext();
        this.context = context;
        this.hasHadContext ||= context !== null;
        this.#version = version;
        canvas.addEventListener("webglcontextlost", () => {
            if (this.context === context) this.tell({ fatal: "lost" });
        });
        return context;
    }

    dropContext(): void {
        this.context?.getExtension("WEBGL_lose_context")?.loseContext();
        this.context = null;
    }

    epoxy_gl_version = (): number => 10 * (this.#version + 1);

    epoxy_has_gl_extension = (address: number): boolean => {
        const name = this.#text(address).slice("GL_".length);
        return (
            name === "EXT_robustness" ||
            !!this.context?.getExtension(name === "EXT_draw_buffers" ? "WEBGL_draw_buffers" : name)
        );
    };

    glGetGraphicsResetStatusEXT = (): number => Number(this.context?.isContextLost());

    fm_webgl_string = (name: number): number => {
        const gl = this.context as Context;
        const unmasked = name === gl.RENDERER && gl.getExtension("WEBGL_debug_renderer_info");
        return this.#cString(String(gl.getParameter(unmasked ? unmasked.UNMASKED_RENDERER_WEBGL : name)));
    };

    // ---- jansson ----

    json_typeof = (json: number): Json => {
        const value = this.held(json);
        if (typeof value === "boolean") return value ? Json.True : Json.False;
        if (typeof value === "number") return Json.Real;
        if (typeof value === "string") return Json.String;
        return isList(value) ? Json.Array : value instanceof Object ? Json.Object : Json.Null;
    };

    json_number_value = (json: number): number =>
        this.json_typeof(json) === Json.Real ? (this.held(json) as number) : 0;

    json_string_value = (json: number): number =>
        this.json_typeof(json) === Json.String ? this.#cString(this.held(json) as string) : 0;

    json_array_size = (json: number): number =>
        this.json_typeof(json) === Json.Array ? (this.held(json) as unknown[]).length : 0;

    json_array_get = (json: number, index: number): number =>
        index < this.json_array_size(json) ? this.hold((this.held(json) as unknown[])[index]) : 0;

    json_object_get = (json: number, address: number): number => {
        const object = this.held(json) as Dictionary;
        const key = this.#text(address);
        return this.json_typeof(json) === Json.Object && Object.hasOwn(object, key) ? this.hold(object[key]) : 0;
    };

    json_object_iter_next = (json: number, at: number): number => {
        const keys = Object.keys(this.held(json) as Dictionary);
        return this.hold(keys[keys.indexOf(this.held(at) as string) + 1]);
    };

    json_new = (type: Json): number =>
        this.hold(
            type === Json.Object ? {} : type === Json.Array ? [] : type === Json.Null ? null : type === Json.True,
        );

    json_real = (number: number): number => this.hold(number);

    json_string = (address: number): number => this.hold(this.#text(address));

    json_array_append_new = (array: number, value: number): void => {
        (this.held(array) as unknown[]).push(this.held(value));
    };

    json_object_set_new = (object: number, key: number, value: number): void => {
        (this.held(object) as Dictionary)[this.#text(key)] = this.held(value);
    };

    json_object_update_new = (object: number, other: number): void => {
        Object.assign(this.held(object) as Dictionary, this.held(other));
    };

    json_loadb = (address: number): number => this.hold(JSON.parse(this.#text(address)));

    json_bytes_value = (json: number): number =>
        this.#copyIn(new Uint8Array((this.held(json) as ArrayBufferView).buffer));

    json_bytes_length = (json: number): number => (this.held(json) as ArrayBufferView).byteLength;

    json_bytes = (address: number, length: number): number => {
        const copy = this.#bytes(address, length).slice().buffer;
        this.results.push(copy);
        return this.hold(copy);
    };
}
