// The page's small change. Text only ever goes in as text, so markup in a kernel or a name stays what it is.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
    return document.getElementById(id) as T;
}

type Properties<K extends keyof HTMLElementTagNameMap> = Partial<
    Omit<HTMLElementTagNameMap[K], "innerHTML" | "outerHTML">
>;

export function element<K extends keyof HTMLElementTagNameMap>(
    tag: K,
    properties: Properties<K> = {},
    ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

export function save(name: string, contents: Blob): void {
    const link = element("a", { href: URL.createObjectURL(contents), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function nextFrame(): Promise<number> {
    return new Promise(requestAnimationFrame);
}

export function brief(number: number, digits = 4): string {
    const size = Math.abs(number);
    if (!Number.isFinite(number) || (Number.isInteger(number) && size < 1e8)) return String(number);
    return size < 1e-3 || size >= 1e6 ? number.toExponential(digits - 3) : String(Number(number.toPrecision(digits)));
}

export function messageOf(error: unknown): string {
    return error instanceof Error ? error.message : String(error);
}

export function asSentence(words: string): string {
    return words.charAt(0).toUpperCase() + words.slice(1) + (/[.?]$/.test(words) ? "" : ".");
}

/** A line above the page. With no remedy, its button just removes it. */
export function notify(
    words: string,
    { isMild = false, remedy }: { isMild?: boolean; remedy?: () => void } = {},
): void {
    const onclick = (): void => {
        clearNotice();
        remedy?.();
    };
    byId("notice").replaceChildren(
        element(
            "div",
            { className: isMild ? "notice mild" : "notice" },
            element("span", {}, words),
            element("button", { onclick }, remedy ? "Start again" : "OK"),
        ),
    );
}

export function clearNotice(): void {
    byId("notice").replaceChildren();
}

/** A browser may have no storage, or no room in it. The page then works on, and says so once. */
let hasWarnedOfStorage = false;

export function remember(key: string, text: string | null): void {
    try {
        if (text === null) localStorage.removeItem(`fragmill/1/${key}`);
        else localStorage.setItem(`fragmill/1/${key}`, text);
    } catch {
        if (!hasWarnedOfStorage)
            notify("This browser does not let the page store your edits, so a reload will lose them.");
        hasWarnedOfStorage = true;
    }
}

export function recall(key: string): string | null {
    try {
        return localStorage.getItem(`fragmill/1/${key}`);
    } catch {
        return null;
    }
}
