// Keeps each canvas sharp at its size, and turns pointers and keys on it into the core's coordinates.
import type { WithCore } from "../platform/core.js";
import type { Core } from "../generated/core.js";

const PHASES = {
  pointerdown: "down",
  pointermove: "move",
  pointerup: "up",
  pointercancel: "cancel",
  pointerout: "leave",
} as const;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export class PlotCanvases {
  /** The size that the core lays each canvas out at. */
  #sizes = new Map<HTMLCanvasElement, [number, number]>();
  #canvases: HTMLCollectionOf<HTMLCanvasElement>;
  #observer: ResizeObserver;

  constructor(
    private widget: HTMLElement,
    withCore: WithCore,
    invalidate: () => void,
    onResize: () => void,
    finishTyping: () => void,
    awaitPause: () => void,
  ) {
    this.#canvases = widget.getElementsByTagName("canvas");
    this.#observer = new ResizeObserver(onResize);
    for (const [type, phase] of Object.entries(PHASES)) {
      widget.addEventListener(type, (plain) => {
        const event = plain as PointerEvent;
        const position = this.#getPlotPosition(event.target, event);
        if (!position || !event.isPrimary || event.button > 0) return;
        if (phase === "down") finishTyping();
        if (phase === "down" && event.isTrusted) (event.target as Element).setPointerCapture(event.pointerId);
        withCore((core) => core.dispatchAction({ pointer: [position[0], phase, position[1], position[2]] }));
        invalidate();
      });
    }
    // A restored context is blank. The event does not bubble.
    const forgetSize = (event: Event) => [this.#sizes.delete(event.target as HTMLCanvasElement), invalidate()];
    widget.addEventListener("contextrestored", forgetSize, { capture: true });
    // A touch scrolls the page unless it lands on something that can be dragged.
    const preventScroll = (event: TouchEvent) => {
      const position = event.touches[0] && this.#getPlotPosition(event.target, event.touches[0]);
      if (position && event.cancelable && withCore((core) => core.hitTest(...position))) event.preventDefault();
    };
    widget.addEventListener("touchstart", preventScroll, { passive: false });
    widget.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || !(event.target instanceof HTMLCanvasElement) || event.altKey || event.metaKey) return;
      event.preventDefault();
      const steps = event.shiftKey ? 10 : 1;
      const plot = event.target.dataset.plot ?? "";
      withCore((core) => core.dispatchAction({ nudge: [plot, arrow[0] * steps, arrow[1] * steps] }));
      awaitPause();
      invalidate();
    });
  }

  #getPlotPosition(
    target: EventTarget | null,
    { clientX, clientY }: Touch | PointerEvent,
  ): [string, number, number] | undefined {
    const canvas = target as HTMLCanvasElement;
    const size = this.#sizes.get(canvas);
    if (!size) return undefined;
    // The box is on screen, so this also undoes any scaling of a slide.
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [canvas.dataset.plot ?? "", ((clientX - left) / width) * size[0], ((clientY - top) / height) * size[1]];
  }

  /** Whether the canvas changed size, which also blanks it. */
  #measureCanvas(canvas: HTMLCanvasElement, zoom: number): boolean {
    const old = this.#sizes.get(canvas);
    const size: [number, number] = [canvas.clientWidth / zoom, canvas.clientHeight / zoom];
    const box = canvas.getBoundingClientRect();
    const [width, height] = [Math.round(box.width * devicePixelRatio), Math.round(box.height * devicePixelRatio)];
    if (!old) this.#observer.observe(canvas);
    this.#sizes.set(canvas, size);
    if (String(old) === String(size) && width === canvas.width && height === canvas.height) return false;
    Object.assign(canvas, { width, height });
    return true;
  }

  /** Measuring forces layout, so it is done only for new canvases, or if `remeasure`. */
  draw(core: Core, needsMeasurement: boolean, isRestyled: boolean, getZoom: () => number): void {
    for (const canvas of this.#sizes.keys()) {
      if (!canvas.isConnected && this.#sizes.delete(canvas)) this.#observer.unobserve(canvas);
    }
    for (const canvas of this.#canvases) {
      const isResized = (needsMeasurement || !this.#sizes.has(canvas)) && this.#measureCanvas(canvas, getZoom());
      const [width = 0, height = 0] = this.#sizes.get(canvas) ?? [];
      if (width > 0) core.drawPlot(canvas.dataset.plot ?? "", canvas, width, height, isResized || isRestyled);
    }
  }

  /** Its width decides the layout, even with no canvas on screen. */
  observeWidget(): void {
    this.#observer.observe(this.widget);
  }

  releaseCanvases(): void {
    this.#observer.disconnect();
    this.#sizes.clear();
  }
}
