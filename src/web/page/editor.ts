import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

export interface Mistake {
    message: string;
    line?: number;
    column?: number;
}

/** Tab is left to move the focus, so that a keyboard can get past it. */
export class Editor {
    readonly #view: EditorView;
    readonly #stateFor: (text: string) => EditorState;

    constructor(parent: HTMLElement, label: string, onEdit: (text: string) => void, onSubmit?: () => void) {
        const submit = (): boolean => {
            onSubmit?.();
            return true;
        };
        const extensions = [
            lineNumbers(),
            history(),
            bracketMatching(),
            indentOnInput(),
            indentUnit.of("    "),
            keymap.of([{ key: "Mod-Enter", run: submit }, ...defaultKeymap, ...historyKeymap]),
            StreamLanguage.define(shader),
            syntaxHighlighting(classHighlighter),
            EditorView.lineWrapping,
            EditorView.contentAttributes.of({ "aria-label": label }),
            EditorView.updateListener.of((update) => update.docChanged && onEdit(update.state.doc.toString())),
        ];
        this.#stateFor = (doc) => EditorState.create({ doc, extensions });
        this.#view = new EditorView({ parent });
    }

    get text(): string {
        return this.#view.state.doc.toString();
    }

    /** Another text altogether, with a history of its own. */
    load(text: string): void {
        this.#view.setState(this.#stateFor(text));
    }

    /** As an edit, which can be undone. */
    replace(text: string): void {
        this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
    }

    mark(mistake?: Mistake): void {
        const { state } = this.#view;
        if (!mistake?.line || mistake.line > state.doc.lines) return this.#view.dispatch(setDiagnostics(state, []));
        const line = state.doc.line(mistake.line);
        const from = Math.min(line.from + (mistake.column ?? 1) - 1, line.to);
        const to = Math.min(state.wordAt(from)?.to ?? from + 1, line.to);
        this.#view.dispatch(setDiagnostics(state, [{ from, to, severity: "error", message: mistake.message }]));
    }
}
