// A lesson's exercises, each with an editor and its check.
import { element, recall, remember } from "../dom.js";
import { Editor } from "../editor.js";
import { mistakeOf } from "../mistake.js";
import { isOldNews, Session } from "../session.js";
import { check, type Exercise } from "./check.js";

const session = new Session({ onLog: () => undefined }, () => undefined);

function showExercise(place: HTMLElement, exercise: Exercise): void {
    const key = `exercise/${exercise.name}`;
    const verdict = element("p", { className: "verdict", role: "status" });
    const say = (words: string, className = ""): void =>
        void Object.assign(verdict, { textContent: words, className: `verdict ${className}` });

    async function submit(): Promise<void> {
        say("Checking…", "faint");
        editor.mark();
        try {
            await check(exercise, editor.text, () => session.device());
            say("Right.", "right");
        } catch (error) {
            const mistake = mistakeOf(error);
            say(
                `${isOldNews(error) ? "Not checked" : "Not yet"}: ${mistake.message.replace(/, or give .* an edge rule.*/, "")}`,
                "wrong",
            );
            editor.mark(mistake);
        }
    }

    const onEdit = (text: string): void => {
        remember(key, text === exercise.start ? null : text);
        say("");
    };
    const editor = new Editor(place, `Exercise ${exercise.name}`, onEdit, () => void submit());
    editor.load(recall(key) ?? exercise.start);
    place.append(
        element(
            "div",
            { className: "row" },
            element("button", { className: "primary", title: "Ctrl+Enter", onclick: () => void submit() }, "Check"),
            element("button", { onclick: () => editor.replace(exercise.start) }, "Start over"),
        ),
        verdict,
        element(
            "details",
            {},
            element("summary", {}, "Our solution"),
            element("pre", { tabIndex: 0 }, exercise.solution),
        ),
    );
}

for (const place of document.querySelectorAll<HTMLElement>(".exercise"))
    showExercise(place, JSON.parse(place.dataset.exercise ?? "") as Exercise);
