// JavaScript drops an argument or an option that a function does not know. Here that would give a wrong result.
import { badArgument } from "./errors.js";

export function optionsOf<T extends object>(given: T | undefined, ...keys: (keyof T & string)[]): Partial<T> {
    const list = keys.join(", ");
    if (given === undefined) return {};
    if (Object.prototype.toString.call(given) !== "[object Object]")
        throw badArgument(`this argument is an object of options, with any of: ${list}`);
    for (const key of Object.keys(given))
        if (!(keys as string[]).includes(key)) throw badArgument(`there is no option '${key}' here, only: ${list}`);
    return given;
}

/** A method's `length` leaves out parameters with defaults, so these classes have none. */
export function refuseExtraArguments({ prototype }: { prototype: object }, ...exempt: string[]): void {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
        if (typeof value !== "function" || name === "constructor" || exempt.includes(name)) continue;
        const method = value as (...values: unknown[]) => unknown;
        Object.defineProperty(prototype, name, {
            value(this: object, ...values: unknown[]): unknown {
                if (values.length > method.length)
                    throw badArgument(
                        `${name} takes at most ${method.length} argument(s), and was given ${values.length}`,
                    );
                return method.apply(this, values);
            },
        });
    }
}
