// This device: its limits, the self-test and the benchmark.
import type { CheckupOptions, SelfTestReport } from "fragmill/checkup";

import { asSentence, byId, element, messageOf, save } from "../dom.js";
import { isOldNews, Session } from "../session.js";

const button = (id: string): HTMLButtonElement => byId(id);
const apiMenu = byId<HTMLSelectElement>("api");
const session = new Session({}, () => void describe());
let report: SelfTestReport | undefined;

function row(...cells: (Node | string)[]): HTMLElement {
    return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

function allowTests(isAllowed: boolean): void {
    button("test").disabled = button("bench").disabled = apiMenu.disabled = !isAllowed;
}

async function describe(): Promise<void> {
    session.options.api = apiMenu.value ? "es2" : undefined;
    try {
        const { device, driver, software, profile, limits } = (await session.device()).info;
        byId("name").textContent = device.replace(/ via WebGL$/, "");
        byId("kind").textContent =
            `${driver}, with the profile ${profile}. ` +
            (software ? "It is a software renderer, so the shaders run on the CPU. " : "") +
            (profile === "rgba8"
                ? "It cannot draw into float textures, so numbers are packed into bytes, which is slower."
                : "");
        byId("limits").replaceChildren(
            ...limits.map(({ name, value, meaning }) => row(element("code", {}, name), String(value), meaning)),
        );
        allowTests(true);
    } catch (error) {
        byId("name").textContent = isOldNews(error) ? "None was found." : asSentence(messageOf(error));
        button("test").disabled = button("bench").disabled = true;
    }
    session.stop();
}

/** `work` gives its outcome in words. */
async function examine(
    doing: string,
    work: (checkup: typeof import("fragmill/checkup"), options: CheckupOptions) => Promise<string>,
): Promise<void> {
    const [log, stopper] = [byId("log"), new AbortController()];
    Object.assign(log, { textContent: "", hidden: false });
    Object.assign(button("stop"), { hidden: false, onclick: () => stopper.abort() });
    allowTests(false);
    byId("outcome").textContent = doing;
    const options = {
        api: session.options.api,
        signal: stopper.signal,
        onText: (text: string) => log.append(text),
        onLog: () => undefined,
    };
    byId("outcome").textContent = await import("fragmill/checkup")
        .then((checkup) => work(checkup, options))
        .catch((error: unknown) => (stopper.signal.aborted ? "Stopped." : asSentence(messageOf(error))));
    log.hidden ||= !log.textContent;
    button("stop").hidden = true;
    allowTests(true);
}

function showVerdicts({ jobs, parts, variants, checks, reasons }: SelfTestReport): string {
    const all = Object.entries({ ...jobs, ...parts });
    const detail = (job: string): string => {
        const several = Object.keys(checks[job] ?? {});
        return variants[job]
            ? several.length > 1
                ? `uses ${variants[job]}`
                : ""
            : (reasons[`${job}/${several.at(-1)}`] ?? "");
    };
    byId("verdicts").replaceChildren(
        ...all.map(([job, verdict]) => row(job, element("span", { className: verdict }, verdict), detail(job))),
    );
    byId("verdicts-part").hidden = button("save").disabled = false;
    byId("log").hidden = true;
    const count = (wanted: string): number => all.filter(([, verdict]) => verdict === wanted).length;
    return `${count("ok")} right, ${count("unsupported")} beyond this device, ${count("failed")} failed.`;
}

button("test").onclick = () =>
    void examine("Testing…", async ({ selfTest }, options) => showVerdicts((report = await selfTest(options))));
button("bench").onclick = () =>
    void examine("Measuring…", async ({ benchmark }, options) => {
        await benchmark(options);
        return "The benchmark is done.";
    });
button("save").onclick = () =>
    save("report.json", new Blob([`${JSON.stringify(report, null, 2)}\n`], { type: "application/json" }));
const invitation = byId("outcome").textContent;
apiMenu.onchange = () => {
    byId("verdicts-part").hidden = byId("log").hidden = button("save").disabled = true;
    byId("outcome").textContent = invitation;
    void describe();
};
await describe();
