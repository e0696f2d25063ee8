/** A failure, with the name that the C library has for it. */
export class FragmillError extends Error {
    override readonly name = "FragmillError";
    /** Such as "FM_E_INDEX" or "FM_E_LOST". */
    readonly status: string;
    /** Where in a kernel's text the fault lies, counted from 1. */
    line?: number;
    column?: number;

    constructor(status: string, message: string) {
        super(message);
        this.status = status;
    }
}

export function badArgument(message: string): FragmillError {
    return new FragmillError("FM_E_ARGUMENT", message);
}

export function noWebGL(cause: string): FragmillError {
    return new FragmillError(
        "FM_E_NO_DEVICE",
        `${cause}. Turn on graphics acceleration in the browser's settings, or use a current ` +
            "Chrome, Edge, Firefox or Safari",
    );
}

export function lostContext(): FragmillError {
    return new FragmillError(
        "FM_E_LOST",
        "the browser took the WebGL context away, and the device's data with it. Open a new device",
    );
}

/** The library's advice is for the command line. Later lines may quote a kernel, and stay. */
export function inBrowsersWords(message: string): string {
    const quote = /\n +\d+ \| /.exec(message)?.index ?? message.length;
    const advice = message
        .slice(0, quote)
        .replace(/Mesa's software renderer [^\n]*'software'/g, "Try another browser or computer")
        .replace(/(, or( use)?|; try|\.) the device 'software'( runs any kernel| will say)?/gi, "")
        .replace(/--size (\d+)x(\d+)x(\d+)/g, "shape: [$3, $2, $1]")
        .replace(/--re (?=\d)/g, "reynolds: ")
        .replace(/--size (\d+)x(\d+)/g, "shape: [$2, $1]")
        .replace(/--type (\w+)=(\w+)/g, 'dtypes: { $1: "$2" }')
        .replace(/--(precision|collision) (\w+)/g, '$1: "$2"')
        .replace(
            /--(dt|g|softening|fixed-step|lattice-speed|length|smagorinsky|max-iterations|fold)\b( (?=\d))?/g,
            (_, option: string, number?: string) => camelCase(option) + (number ? ": " : ""),
        );
    return advice + message.slice(quote);
}

function camelCase(words: string): string {
    return words.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
}
