// Decides when a widget's work is saved and restored: on reload, on a new link, and after a trap.
import type { WithCore } from "../platform/core.js";
import type { Core } from "../generated/core.js";
import { findInitialLink, parseLink } from "../platform/link.js";
import { StateStorage } from "../platform/storage.js";

const SAVE_DELAY = 300;

// Whether the last change of address was Back or Forward, in browsers that say.
let isTraversal = false;
(globalThis as { navigation?: EventTarget }).navigation?.addEventListener("currententrychange", (event) => {
  isTraversal = "navigationType" in event && event.navigationType === "traverse";
});

export class Persistence {
  /** Copies of the last checkpoint, which survive a trap. Both are undefined until the user changes something. */
  #text?: string;
  #state?: string;
  /** Text that was sent to the core since then. */
  #pendingText?: string;
  #restartText?: string;
  #restartState?: string;
  #storage?: StateStorage;
  #link = "";
  #timer = 0;

  constructor(
    private element: HTMLElement,
    private withCore: WithCore,
    private invalidate: () => void,
  ) {}

  connect(): void {
    addEventListener("hashchange", this.#followLink);
    if (this.text !== undefined) this.scheduleSave();
  }

  disconnect(): void {
    removeEventListener("hashchange", this.#followLink);
    removeEventListener("beforeunload", this.#saveOrWarn);
    removeEventListener("pagehide", this.saveNow);
  }

  keepText = (text: string): void => {
    this.#pendingText = text;
  };

  /** The newest text that the user gave. */
  get text(): string | undefined {
    return this.#pendingText ?? this.#text;
  }

  /** Gives a new `core` its link, and then `savedState` or the work that was kept. */
  restoreCore(core: Core, savedState?: string): void {
    const [state, text] = [savedState ?? this.#restartState, this.#restartText];
    this.#restartState = this.#restartText = undefined;
    if (this.#link) core.openLink(this.#link);
    if (state) core.restoreState(state, this.text !== undefined);
    else if (text === undefined) this.restoreStored(core);
    if (text !== undefined) core.dispatchAction({ paste: text });
  }

  /** The next core starts from the last checkpoint, with `text` in place of the user's text if there was one. */
  prepareRestart(text: string): void {
    this.#restartState = this.#state;
    this.#restartText = this.text === undefined ? undefined : text;
    this.#pendingText = this.#restartText;
    // If that state traps again, the restart after it does without.
    this.#state = undefined;
  }

  /** Looks for work that was saved under the present attributes, which a script may set after the page loads. */
  restoreStored(core: Core): void {
    if (!this.element.isConnected || this.text !== undefined) return;
    if (!this.#storage) {
      this.#storage = new StateStorage(this.element);
      const link = findInitialLink(this.element);
      if (link) requestAnimationFrame(this.#scrollIntoView);
      this.#link = link || this.#storage.loadLink();
      this.#storage.saveLink(this.#link);
      if (this.#link) core.openLink(this.#link);
    }
    this.#loadState(core);
  }

  #loadState(core: Core): void {
    const state = this.#storage?.loadState(this.#link);
    if (state) core.restoreState(state, true);
  }

  #scrollIntoView = (): void => {
    if (!this.element.closest(".reveal")) this.element.scrollIntoView({ block: "nearest" });
  };

  #followLink = ({ oldURL, newURL }: HashChangeEvent): void => {
    // Other fragments, such as those of a table of contents, leave the widget alone.
    const link = parseLink(this.element, newURL) || (isTraversal ? this.#storage?.loadEarlierLink(newURL) : null);
    if (link == null || link === this.#link || !this.#storage) return;
    this.saveNow();
    if (!parseLink(this.element, oldURL)) this.#storage.saveEarlierLink(oldURL, this.#link);
    this.#link = link;
    this.#storage.saveLink(link);
    this.withCore((core) => {
      core.openLink(link);
      this.#loadState(core);
    });
    this.#scrollIntoView();
    this.invalidate();
  };

  /** Saves once changes pause. Until then, leaving the page saves. */
  scheduleSave(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.saveNow, SAVE_DELAY);
    if (!this.element.isConnected) return;
    addEventListener("beforeunload", this.#saveOrWarn);
    addEventListener("pagehide", this.saveNow);
  }

  saveNow = (): void => {
    clearTimeout(this.#timer);
    const checkpoint = this.withCore((core) => core.takeCheckpoint());
    if (checkpoint) {
      [this.#state, this.#text] = [checkpoint.state, checkpoint.text ?? this.#text];
      this.#storage?.saveCheckpoint(this.#link, checkpoint);
    }
    // A trapped core gives undefined.
    if (checkpoint === undefined) return;
    this.#pendingText = undefined;
    // The listener can keep a page out of the back/forward cache.
    if (!this.#storage?.hasUnsavedText) removeEventListener("beforeunload", this.#saveOrWarn);
  };

  #saveOrWarn = (event: Event): void => {
    this.saveNow();
    const isTrapped = this.withCore(() => false) ?? true;
    if (this.#storage?.hasUnsavedText || (isTrapped && this.text)) event.preventDefault();
  };
}
