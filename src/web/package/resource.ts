import type { Channel } from "./channel.js";
import { badArgument } from "./errors.js";

/** An object's address in its worker. */
export interface Handle {
    handle: number;
}

const forgotten = new FinalizationRegistry((release: () => void) => release());

/** It must not see the resource, or that would never be collected. */
function releaser(channel: Channel, command: string, self: Handle): () => void {
    return () => void channel.call(command, () => ({ self })).catch(() => undefined);
}

/** One of the library's objects, which is freed by `dispose`, or some time after nothing refers to it. */
export class Resource {
    #release: (() => void) | undefined;
    readonly #self: Handle;

    constructor(
        readonly channel: Channel,
        readonly kind: "tensor" | "kernel" | "simulation" | "flow",
        { handle }: Handle,
    ) {
        this.#self = { handle };
        this.#release = releaser(channel, `${kind}.destroy`, this.#self);
        forgotten.register(this, this.#release, this);
    }

    use(channel = this.channel): Handle {
        if (!this.#release) throw badArgument(`the ${this.kind} has been freed, by dispose or by tidy`);
        if (channel !== this.channel) throw badArgument(`the ${this.kind} belongs to another device`);
        return this.#self;
    }

    dispose(): void {
        forgotten.unregister(this);
        this.#release?.();
        this.#release = undefined;
    }
}
