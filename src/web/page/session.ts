// A page's device: opened when it is first needed, and again after it is stopped or lost.
import { type Device, FragmillError, open, type OpenOptions } from "fragmill";

import { asSentence, notify } from "./dom.js";

export function hasStatus(error: unknown, ...statuses: string[]): error is FragmillError {
    return error instanceof FragmillError && statuses.includes(error.status);
}

/** Whether the page has already told of it, or was itself the cause. */
export function isOldNews(error: unknown): boolean {
    return hasStatus(error, "FM_E_CANCELLED", "FM_E_LOST", "FM_E_NO_DEVICE");
}

export class Session {
    #opening: Promise<Device> | undefined;

    constructor(
        public options: OpenOptions,
        private readonly startAgain: () => void,
    ) {}

    device(): Promise<Device> {
        return (this.#opening ??= this.#open());
    }

    /** Ends whatever is running, and frees all that the device held. */
    stop(): void {
        void this.#opening?.then(
            (device) => device.close(),
            () => undefined,
        );
        this.#opening = undefined;
    }

    async #open(): Promise<Device> {
        const remedy = (): void => {
            this.stop();
            this.startAgain();
        };
        try {
            const device = await open(this.options);
            void device.lost.then(() => {
                this.stop();
                notify(
                    "The browser took the graphics context away, as it may when the GPU is busy or sleeps. Your text is kept.",
                    { remedy },
                );
            });
            return device;
        } catch (error) {
            this.#opening = undefined;
            if (isOldNews(error)) notify(asSentence((error as Error).message), { remedy });
            throw error;
        }
    }
}
