// Sends the core what the user types, pastes and uploads, and groups keystrokes for Undo.
import type { UiAction } from "../generated/core.js";
import type { WithCore } from "../platform/core.js";
import { bindings } from "../platform/wasm.js";

export type Field = HTMLInputElement | HTMLTextAreaElement;

/** Milliseconds without input that end one change. */
const PAUSE_DURATION = 600;
/** A longer insertion goes straight to the core, which decides how much of it the text box lays out. */
const MAX_NATIVE_INSERTION = 2000;

export class InputHandler {
  /** The field being typed in, which the view must not overwrite. */
  activeField?: Field;
  #pauseTimer = 0;

  constructor(
    private withCore: WithCore,
    private invalidate: () => void,
    /** Brings the text box up to date before the next key can reach it. */
    private renderNow: () => void,
    /** Gets each text before the core does, in case the core traps on it. */
    private keepText: (text: string) => void,
  ) {}

  dispatchAction(action: UiAction): void {
    this.withCore((core) => core.dispatchAction(action));
    this.invalidate();
  }

  /** Input that is undone together with its neighbours, up to a pause. */
  dispatchInput(action: UiAction): void {
    this.dispatchAction(action);
    this.awaitPause();
  }

  awaitPause = (): void => {
    clearTimeout(this.#pauseTimer);
    this.#pauseTimer = setTimeout(() => this.withCore((core) => core.dispatchAction("endInput")), PAUSE_DURATION);
  };

  /** A field that is not `live` is only checked until the user has finished. */
  handleTyping(event: Event, live: boolean): void {
    const field = (this.activeField = event.target as Field);
    const isData = field instanceof HTMLTextAreaElement;
    if (isData) this.keepText(field.value);
    if (isData && (event as InputEvent).inputType?.startsWith("insertFrom"))
      this.dispatchAction({ paste: field.value });
    else if (live) this.dispatchInput({ type: [field.name, field.value] });
    else this.dispatchAction({ validate: [field.name, field.value] });
  }

  finishTyping = (): void => {
    const field = this.activeField;
    this.activeField = undefined;
    // The core has had every keystroke in the text box, and a link may since have replaced its text.
    if (field instanceof HTMLTextAreaElement) this.dispatchAction("endInput");
    else if (field) this.dispatchAction({ submit: [field.name, field.value] });
  };

  /** Takes `beforeinput`, or `paste` into a read-only excerpt, which it replaces. */
  interceptInsertion(event: Event): void {
    const { value, selectionStart, selectionEnd, readOnly } = event.target as HTMLTextAreaElement;
    const pasted = (event as ClipboardEvent).clipboardData?.getData("text/plain");
    // Chromium reports keys in a read-only box too.
    const inserted = pasted ?? (readOnly ? "" : (event as InputEvent).data);
    if (!inserted || (!readOnly && inserted.length <= MAX_NATIVE_INSERTION)) return;
    event.preventDefault();
    const text = readOnly ? inserted : value.slice(0, selectionStart) + inserted + value.slice(selectionEnd);
    this.#replaceText(text, { paste: text });
  }

  #replaceText(text: string, action: UiAction): void {
    this.activeField = undefined;
    this.keepText(text);
    this.dispatchAction(action);
    this.renderNow();
  }

  readFile(file: File): void {
    if (bindings?.checkTextSize(file.size)) return this.dispatchAction({ checkUpload: file.size });
    const reader = new FileReader();
    reader.addEventListener("error", () => this.dispatchAction({ failUpload: file.name }));
    reader.addEventListener("load", () => {
      const text = reader.result as string;
      this.#replaceText(text, { upload: text });
    });
    reader.readAsText(file);
  }

  /** Takes the keys for Undo and Redo from the browser, whose own history covers one field only. */
  handleShortcut = (event: KeyboardEvent): void => {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !(key === "z" || (key === "y" && event.ctrlKey))) return;
    event.preventDefault();
    event.stopPropagation();
    this.finishTyping();
    this.dispatchAction(key === "y" || event.shiftKey ? "redo" : "undo");
    this.renderNow();
  };
}
