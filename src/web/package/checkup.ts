// "fragmill/checkup": the self-test and the benchmark. Each opens a device of its own.
import { connect, type OpenOptions } from "./connect.js";

export type Verdict = "ok" | "unsupported" | "failed";

/** What `fragmill selftest --report` prints. */
export interface SelfTestReport {
    jobs: Record<string, Verdict>;
    parts: Record<string, Verdict>;
    /** The one that each job uses. */
    variants: Record<string, string | null>;
    checks: Record<string, Record<string, Verdict>>;
    /** By "job/variant". */
    reasons: Record<string, string>;
}

export interface CheckupOptions extends OpenOptions {
    /** Gets what the command would print. */
    onText?: (text: string) => void;
    signal?: AbortSignal;
}

export interface BenchmarkOptions extends CheckupOptions {
    jobs?: readonly ("run" | "matmul" | "reduce" | "scan" | "sort" | "blur" | "lbm" | "nbody" | "pic")[];
    /** As `fragmill bench --size`. */
    size?: number;
}

async function run<T>(name: string, { onText, signal, ...options }: CheckupOptions, settings = {}): Promise<T> {
    const [channel] = await connect(options);
    const stop = (): void => channel.close();
    channel.onPrint = onText;
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    try {
        return await channel.call<T>(name, () => ({ options: settings }));
    } finally {
        signal?.removeEventListener("abort", stop);
        stop();
    }
}

/** Checks every variant of every job against a known answer. */
export function selfTest(options: CheckupOptions = {}): Promise<SelfTestReport> {
    return run("selfTest", options);
}

/** Gives what `fragmill bench --json` would. */
export function benchmark({ jobs, size, ...options }: BenchmarkOptions = {}): Promise<Record<string, unknown>> {
    return run("benchmark", options, { jobs, size });
}
