// Puts the core's view into the shadow root, and connects the user's input to it.
import { html, render } from "lit-html";
import type { WithCore } from "../platform/core.js";
import type { Core } from "../generated/core.js";
import { InputHandler } from "./input.js";
import { type ViewActions, buildTemplate } from "./templates.js";
import { PlotCanvases } from "../canvas/plots.js";
import { exportView } from "../platform/share.js";
import { Theme } from "./theme.js";

/** Milliseconds without a change, after which a result has settled. */
const ANNOUNCEMENT_DELAY = 300;

export class ViewHost implements ViewActions {
  readonly input: InputHandler;
  readonly plots: PlotCanvases;
  #widget = document.createElement("div");
  #theme: Theme;
  #needsStyle = true;
  #announcement = 0;
  #motion = matchMedia("(prefers-reduced-motion: reduce)");

  constructor(
    private element: HTMLElement,
    private root: ShadowRoot,
    private withCore: WithCore,
    private invalidate: () => void,
    renderNow: () => void,
    keepText: (text: string) => void,
  ) {
    // A click anywhere then focuses the widget, so that it gets the keys for Undo.
    Object.assign(this.#widget, { className: "frame", tabIndex: -1 });
    const input = (this.input = new InputHandler(withCore, invalidate, renderNow, keepText));
    this.#theme = new Theme(element, this.#widget, this.invalidateStyle);
    this.plots = new PlotCanvases(
      this.#widget,
      withCore,
      invalidate,
      this.invalidateStyle,
      input.finishTyping,
      input.awaitPause,
    );
    root.append(this.#widget, this.#theme.probes);
    for (const type of ["keydown", "keyup", "keypress"]) root.addEventListener(type, stopShortcutPropagation);
    this.#widget.addEventListener("keydown", input.handleShortcut);
    this.#widget.addEventListener("keydown", (event) => event.key === "Escape" && this.#closeSettings(event));
    this.#widget.addEventListener("pointerdown", (event) => this.#closeSettings(event));
    // A press on a label focuses the frame first.
    this.#widget.addEventListener("focusin", (event) => event.target !== this.#widget && this.#closeSettings(event));
    this.#widget.addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
    );
    this.#widget.addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (file) event.preventDefault();
      if (file) input.readFile(file);
    });
  }

  connect(): void {
    // A window's size changes with its pixel ratio, and with the scale of a slide.
    addEventListener("resize", this.invalidateStyle);
    this.#motion.addEventListener("change", this.invalidateStyle);
    document.fonts.addEventListener("loadingdone", this.invalidateStyle);
    this.plots.observeWidget();
    this.#needsStyle = true;
  }

  /** On Escape, or when the user goes elsewhere in the widget. */
  #closeSettings(event: Event): void {
    const settings = this.#widget.querySelector<HTMLDetailsElement>("details[open]");
    if (!settings || (event.type !== "keydown" && settings.contains(event.target as Node))) return;
    // A refused value must stay in view.
    settings.open = event.type !== "keydown" && settings.querySelector("[role=alert]") !== null;
    if (event.type !== "keydown") return;
    event.stopPropagation();
    settings.querySelector("summary")?.focus();
  }

  disconnect(): void {
    document.fonts.removeEventListener("loadingdone", this.invalidateStyle);
    removeEventListener("resize", this.invalidateStyle);
    this.#motion.removeEventListener("change", this.invalidateStyle);
    this.plots.releaseCanvases();
  }

  invalidateStyle = (): void => {
    this.#needsStyle = true;
    this.invalidate();
  };

  /** Tells the core about its surroundings, if they may have changed. */
  sendEnvironment(core: Core): void {
    if (!this.#needsStyle) return;
    // The border is included, so that a column of a round width is on the wide side of a limit.
    const width = this.#widget.offsetWidth / this.#theme.getZoom() || 1000;
    core.dispatchAction({ setEnvironment: [width, this.#motion.matches] });
  }

  renderView(core: Core): void {
    const view = core.buildViewDiff();
    // Setting a canvas's font restyles whatever has changed, so the plots that exist are painted first.
    if (!this.#needsStyle) this.plots.draw(core, false, false, this.#theme.getZoom);
    this.renderContent(buildTemplate(view, this));
    const isThemeChanged = view.value !== undefined && this.#theme.applyChoice(view.value);
    const isRestyled = (this.#needsStyle || isThemeChanged) && this.#theme.applyColors(core);
    this.plots.draw(core, this.#needsStyle, isRestyled, this.#theme.getZoom);
    this.#needsStyle = false;
  }

  renderContent(content: unknown): void {
    const focused = this.root.activeElement as HTMLElement | null;
    const part = focused?.closest(".pane")?.getAttribute("part");
    render(content, this.#widget);
    if (!focused || focused.isConnected) return;
    // The focus must not fall back to the page: it goes to the control's twin, or else stays in its view.
    const selectors = [`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`, `[part="${part}"] [tabindex]`];
    const successor = selectors.map((selector) => this.#widget.querySelector<HTMLElement>(selector)).find(Boolean);
    (successor ?? this.#widget).focus({ preventScroll: true });
  }

  showError(message: string): void {
    this.renderContent(html`<p role="alert">${message}</p>`);
  }

  /** Waits, so that a held key or a run of presses is announced once. */
  scheduleAnnouncement(text: string): void {
    clearTimeout(this.#announcement);
    this.#announcement = setTimeout(
      () => this.#widget.querySelector(".announcement")?.replaceChildren(text),
      ANNOUNCEMENT_DELAY,
    );
  }

  startExport(name: string): void {
    void exportView(this.element, this.withCore, name).then(this.invalidate);
    this.invalidate();
  }

  revealPrompt(): void {
    requestAnimationFrame(() => this.#widget.querySelector(".notices")?.scrollIntoView({ block: "nearest" }));
  }

  toggleFullscreen(): void {
    void (this.#widget.matches(":fullscreen") ? document.exitFullscreen() : this.#widget.requestFullscreen());
  }
}

/** Hosts use plain keys as shortcuts, and cannot see that a field in a shadow root has the focus. */
function stopShortcutPropagation(event: Event): void {
  const { key, target } = event as KeyboardEvent;
  const { localName } = target as Element;
  if (localName === "div") return;
  const isUsed =
    localName === "button" || localName === "summary"
      ? key === " " || key === "Enter"
      : localName === "canvas"
        ? key.startsWith("Arrow")
        : key !== "Escape";
  if (isUsed) event.stopPropagation();
}
