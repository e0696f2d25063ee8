import { Channel, type Listeners, snapshot } from "./channel.js";

export type Profile = "gl3" | "gl2" | "sm2" | "rgba8";

export interface OpenOptions extends Listeners {
    /** WebGL 2 or WebGL 1. By default, the first that works. */
    api?: "es3" | "es2";
    /** Uses no more than a device of that age has. */
    profile?: Profile;
}

export interface DeviceInfo {
    device: string;
    driver: string;
    /** Whether the shaders run on the CPU. */
    software: boolean;
    api: "es3" | "es2";
    profile: Profile;
    limits: { name: string; value: number; meaning: string }[];
}

/** @internal Starts a worker, and opens its device. */
export async function connect({ onLog, onProgress, ...options }: OpenOptions): Promise<[Channel, DeviceInfo]> {
    const channel = await Channel.start({ onLog, onProgress });
    try {
        return [channel, await channel.call<DeviceInfo>("open", () => ({ options: snapshot(options) }))];
    } catch (error) {
        channel.close();
        throw error;
    }
}
