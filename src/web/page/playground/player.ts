// Keeps the picture in step with the sketch. One loop makes all the calls, so nothing can cross.
import type { HostArray, Uniform } from "fragmill";

import { nextFrame } from "../dom.js";
import { hasStatus, isOldNews, Session } from "../session.js";
import { Run } from "./run.js";
import type { Sketch } from "./sketch.js";

export interface Audience {
    /** A new run has made its first frame. */
    started(run: Run): void;
    show(run: Run): Promise<void>;
    failed(error: unknown): void;
    warned(message: string): void;
    /** `isPaused`, `isSlow` or the run has changed. */
    update(): void;
}

/** After so long in one call, an edit ends it and does not wait. */
const patienceMilliseconds = 1200;

export class Player {
    run: Run | undefined;
    isPaused = matchMedia("(prefers-reduced-motion: reduce)").matches;
    isSlow = false;
    readonly #session: Session;
    readonly #lastUniforms = new WeakMap<Sketch, readonly Uniform[]>();
    #needs = { start: false, frame: false, look: false };
    #isLooping = false;
    #hasFailed = false;

    constructor(
        private readonly current: () => { sketch: Sketch; files: ReadonlyMap<string, HostArray> },
        private readonly audience: Audience,
    ) {
        const onLog = (level: string, message: string): void =>
            level === "warning" ? audience.warned(message) : undefined;
        this.#session = new Session({ onLog }, () => this.restart());
    }

    get isPlaying(): boolean {
        return !this.isPaused && !!this.run?.moves && !this.#hasFailed;
    }

    /** From step 0, with the sketch as it now is. If that has a mistake, the last run goes on. */
    restart(): void {
        this.#needs.start = true;
        if (this.isSlow) this.#abandon();
        void this.#loop();
    }

    /** After a uniform has moved. A run that moves takes it up in its next step. */
    recompute(): void {
        if (this.#hasFailed || !this.run || this.isSlow) return this.restart();
        this.#needs.frame ||= !this.run.moves;
        void this.#loop();
    }

    redraw(): void {
        this.#needs.look = true;
        void this.#loop();
    }

    toggle(): void {
        if (this.isSlow) {
            this.#needs = { start: false, frame: false, look: false };
            this.#abandon();
        } else if (this.isPlaying) {
            this.isPaused = true;
        } else {
            this.isPaused = false;
            this.#needs.start = !this.run?.moves || this.#hasFailed;
        }
        this.audience.update();
        void this.#loop();
    }

    #abandon(): void {
        this.#session.stop();
        this.run = undefined;
    }

    /** A value that is typed into the text takes the place of its slider's. */
    #followInitialisers(sketch: Sketch, { kernel }: Run): void {
        for (const { name, initial } of this.#lastUniforms.get(sketch) ?? [])
            if (kernel.uniforms.some((now) => now.name === name && String(now.initial) !== String(initial)))
                delete sketch.uniforms[name];
        this.#lastUniforms.set(sketch, kernel.uniforms);
    }

    async #start(): Promise<void> {
        const { sketch, files } = this.current();
        const profile = sketch.profile || undefined;
        if (profile !== this.#session.options.profile) {
            this.#abandon();
            this.#session.options.profile = profile;
        }
        this.audience.warned("");
        const run = await Run.start(await this.#session.device(), sketch, files);
        this.#followInitialisers(sketch, run);
        try {
            await run.advance(1, sketch.uniforms);
        } catch (error) {
            run.dispose();
            throw error;
        }
        this.run?.dispose();
        this.run = run;
        this.#hasFailed = false;
        this.audience.started(run);
    }

    async #turn(): Promise<void> {
        const { start, frame } = this.#needs;
        this.#needs = { start: false, frame: false, look: false };
        const { stepsPerFrame, uniforms } = this.current().sketch;
        try {
            if (start) await this.#start();
            else if (frame || this.isPlaying) await this.run?.advance(stepsPerFrame, uniforms);
            if (this.run) await this.audience.show(this.run);
        } catch (error) {
            if (hasStatus(error, "FM_E_LOST")) this.run = undefined;
            if (isOldNews(error)) return;
            this.#hasFailed ||= !start;
            this.audience.failed(error);
        }
    }

    async #loop(): Promise<void> {
        if (this.#isLooping) return;
        this.#isLooping = true;
        while (this.isPlaying || Object.values(this.#needs).some(Boolean)) {
            const timer = setTimeout(() => {
                this.isSlow = true;
                this.audience.update();
            }, patienceMilliseconds);
            const frameTime = nextFrame();
            await this.#turn();
            clearTimeout(timer);
            this.isSlow = false;
            this.audience.update();
            await frameTime;
        }
        this.#isLooping = false;
    }
}
