// The custom element: its life cycle, its public members, and when frames happen.
import { GuardedCore, type WithCore } from "../platform/core.js";
import type { Core, UiAction } from "../generated/core.js";
import { ATTRIBUTES } from "../generated/names.js";
import { Persistence } from "./persistence.js";
import type { MleExplorerElement, Result } from "../public.js";
import { buildRecoveryView } from "./recovery.js";
import { installMathFont } from "../view/font.js";
import { ViewHost } from "../view/host.js";
import css from "../styles/index.css";
import { bindings, loadBindings } from "../platform/wasm.js";

/** Animation frames stop in a background tab, but a batch must still land. */
const MAX_FRAME_DELAY = 250;

export function defineElement(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  installMathFont();

  class Explorer extends HTMLElement implements MleExplorerElement {
    static observedAttributes = ATTRIBUTES;
    readonly ready: Promise<void>;
    #viewHost: ViewHost;
    #persistence: Persistence;
    #core?: GuardedCore;
    /** What a removed element showed, in case it is put back. */
    #savedState?: string;
    #attributesChanged = false;
    #isStale = true;
    #frameRequest = 0;
    #timer = 0;
    #batches: { size: number; resolve: () => void }[] = [];

    constructor() {
      super();
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [sheet];
      this.#persistence = new Persistence(this, (use) => this.#core && this.#withCore(use), this.#invalidate);
      this.#viewHost = new ViewHost(
        this,
        root,
        this.#withCore,
        this.#invalidate,
        () => this.#updateView(),
        this.#persistence.keepText,
      );
      this.ready = loadBindings().then(() => this.#updateView());
      this.ready.catch((error: Error) => this.#viewHost.showError(error.message));
    }

    connectedCallback(): void {
      // JupyterLab and reveal.js would otherwise take keys and swipes for themselves.
      for (const name of ["data-lm-suppress-shortcuts", "data-prevent-swipe"]) this.setAttribute(name, "true");
      this.#viewHost.connect();
      this.#persistence.connect();
      this.#invalidate();
    }

    disconnectedCallback(): void {
      this.#viewHost.disconnect();
      this.#persistence.disconnect();
      // A move is a removal and an insertion in the same task.
      setTimeout(() => {
        if (this.isConnected || !this.#core || this.#core.isTrapped) return;
        this.stop();
        this.#persistence.saveNow();
        this.#savedState = this.#withCore((core) => core.encodeState());
        this.#core.freeMemory();
        this.#core = undefined;
      });
    }

    attributeChangedCallback(name: string, _: string | null, value: string | null): void {
      if (!this.#core && !this.#savedState) return;
      (this.#core ?? this.#createCore()).run((core) => core.setAttribute(name, value));
      this.#attributesChanged = true;
      this.#invalidate();
    }

    #createCore(): GuardedCore {
      const guarded = (this.#core = new GuardedCore(this.#showRecovery));
      guarded.run((core) => {
        for (const { name, value } of this.attributes) core.setAttribute(name, value);
        core.applyAttributes();
        this.#persistence.restoreCore(core, this.#savedState);
      });
      [this.#savedState, this.#attributesChanged] = [undefined, false];
      this.#viewHost.invalidateStyle();
      return guarded;
    }

    /** Applies every attribute first. Attributes set together are applied together. */
    #withCore: WithCore = (use) =>
      (this.#core ?? this.#createCore()).run((core) => {
        if (this.#attributesChanged) {
          this.#attributesChanged = false;
          core.applyAttributes();
          this.#persistence.restoreStored(core);
        }
        return use(core);
      });

    /** For members that must give a value. */
    #readCore<T>(read: (core: Core) => T): T {
      if (!bindings) throw new Error("The widget is still loading. Wait for element.ready.");
      const value = this.#withCore(read);
      if (this.#core?.isTrapped) throw new Error("The widget stopped after an internal error. Press Restart.");
      return value as T;
    }

    #showRecovery = (error: unknown): void => {
      console.error(error);
      for (const { resolve } of this.#batches.splice(0)) resolve();
      const restart = async (text: string) => {
        await loadBindings();
        this.#persistence.prepareRestart(text);
        this.#createCore();
      };
      const text = this.#persistence.text ?? "";
      this.#persistence.scheduleSave();
      // The trap can come in the middle of a render.
      queueMicrotask(() => this.#viewHost.renderContent(buildRecoveryView(text, (kept) => void restart(kept))));
    };

    #invalidate = (): void => {
      this.#isStale = true;
      this.#requestFrame();
    };

    #requestFrame(): void {
      if (!bindings) return;
      this.#frameRequest ||= requestAnimationFrame(this.#frame);
      if (this.#batches.length > 0) this.#timer ||= setTimeout(this.#frame, MAX_FRAME_DELAY);
    }

    #frame = (): void => {
      cancelAnimationFrame(this.#frameRequest);
      clearTimeout(this.#timer);
      this.#frameRequest = this.#timer = 0;
      if (!this.#core && !this.isConnected) return;
      if (this.#isStale) this.#updateView();
      const result = this.#withCore((core) => core.takeChange() && core.computeResult());
      if (result) this.dispatchEvent(new CustomEvent("mle-change", { bubbles: true, composed: true, detail: result }));
    };

    #updateView(): void {
      if (!this.#core && !this.isConnected) return;
      this.#withCore((core) => {
        if (this.isConnected) this.#viewHost.sendEnvironment(core);
        this.#isStale = core.advanceFrame();
        if (this.isConnected) this.#viewHost.renderView(core);
        this.#batches = this.#batches.filter(({ size, resolve }) => !core.isBatchComplete(size) || resolve());
        if (this.#isStale || core.hasChange()) this.#requestFrame();
        this.#persistence.scheduleSave();
      });
    }

    /** Dispatches now, or as soon as the widget has loaded. */
    #dispatchAction(action: UiAction): void {
      if (!bindings) return void this.ready.then(() => this.#dispatchAction(action));
      this.#withCore((core) => core.dispatchAction(action));
      this.#updateView();
    }

    async estimate(): Promise<void> {
      if (!bindings) await this.ready;
      this.#viewHost.input.finishTyping();
      const size = this.#readCore((core) => core.startEstimate());
      return new Promise((resolve) => {
        this.#batches.push({ size, resolve });
        this.#updateView();
      });
    }

    stop(): void {
      this.#dispatchAction("stop");
    }

    refresh(): void {
      this.#dispatchAction("refresh");
    }

    get sample(): number[] | [number, number][] {
      const [numbers, hasPredictors] = this.#readCore(
        (core) => [core.listObservations(), core.hasPredictors()] as const,
      );
      if (!numbers)
        throw new RangeError("sample lists at most 1,000,000 observations, and this frequency table has more.");
      if (!hasPredictors) return Array.from(numbers);
      const getPair = (_: unknown, index: number) => [numbers[2 * index], numbers[2 * index + 1]] as [number, number];
      return Array.from({ length: numbers.length / 2 }, getPair);
    }

    get result(): Result {
      return this.#readCore((core) => core.computeResult());
    }

    get state(): string {
      return this.#readCore((core) => core.encodeState());
    }

    set state(state: string) {
      this.setAttribute("state", state);
    }
  }

  customElements.define("mle-explorer", Explorer);
}
