// Freeing the tensors that a piece of work leaves behind.
import type { Channel } from "./channel.js";

interface Disposable {
    dispose(): void;
}
type Scope = Set<Promise<Disposable>>;

const openScopes = new WeakMap<Channel, Set<Scope>>();
const returned = new WeakSet<object>();

/** Call it when a tensor is asked for. */
export function noteTensor(channel: Channel, tensor: Promise<Disposable>): void {
    for (const scope of openScopes.get(channel) ?? []) scope.add(tensor);
}

async function keepAllIn(value: unknown, seen: Set<unknown>): Promise<void> {
    if (!(value instanceof Object) || ArrayBuffer.isView(value) || seen.has(value)) return;
    seen.add(value);
    if ("dispose" in value) return void returned.add(value);
    const items: unknown[] =
        "then" in value
            ? [await Promise.resolve(value)]
            : value instanceof Map || value instanceof Set
              ? [...value.values()]
              : Object.values(value);
    for (const item of items) if (item instanceof Object) await keepAllIn(item, seen);
}

/** JavaScript cannot tell which of two overlapping pieces of work made a tensor. So it waits for both. */
export async function tidy<T>(channel: Channel, work: () => T | PromiseLike<T>): Promise<T> {
    const scopes = openScopes.get(channel) ?? new Set();
    const made: Scope = new Set();
    openScopes.set(channel, scopes.add(made));
    try {
        const result = await work();
        await keepAllIn(result, new Set());
        return result;
    } finally {
        scopes.delete(made);
        const own = [...made].filter((tensor) => ![...scopes].some((other) => other.has(tensor)));
        for (const outcome of await Promise.allSettled(own))
            if (outcome.status === "fulfilled" && !returned.has(outcome.value)) outcome.value.dispose();
    }
}
