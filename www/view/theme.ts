// Follows the host's light or dark theme, and reads the CSS colours for the canvases.
import type { Core } from "../generated/core.js";
import { COLORS } from "../generated/names.js";

/** The type size, in pixels, that plots are laid out for. */
const BASE_FONT_SIZE = 14;

/** An element whose colour is `colour`, in sRGB however it was written. */
function createColorProbe(parent: Element, color: string): Element {
  const element = parent.appendChild(document.createElement("span"));
  element.style.color = `color-mix(in srgb, ${color}, ${color})`;
  return element;
}

/** Red, green and blue from 0 to 255. */
function readColorChannels(element: Element): number[] {
  for (const animation of element.getAnimations()) animation.finish();
  const { color } = getComputedStyle(element);
  const numbers = color.match(/-?[\d.]+(e-?\d+)?/g)?.slice(0, 3) ?? [];
  return numbers.map((text) =>
    Math.min(255, Math.max(0, Math.round(Number(text) * (color.startsWith("rgb") ? 1 : 255)))),
  );
}

export class Theme {
  /** Each has a brief transition, so any change of colour reports itself, whatever the host did to cause it. */
  readonly probes = document.createElement("div");
  #inherited = createColorProbe(this.probes, "currentcolor");
  #palette = this.probes.appendChild(document.createElement("div"));
  #colors = COLORS.map((name) => createColorProbe(this.#palette, `var(--${name})`));
  #choice = "auto";
  #applied: [Core?, string?] = [];

  constructor(
    private element: HTMLElement,
    private widget: HTMLElement,
    onChange: () => void,
  ) {
    this.probes.className = "probes unseen";
    this.#palette.className = "palette";
    this.probes.addEventListener("transitionend", onChange);
    widget.classList.add("palette");
  }

  getZoom = (): number => parseFloat(getComputedStyle(this.widget).fontSize) / BASE_FONT_SIZE || 1;

  /** Whether the choice is new. */
  applyChoice(choice: string): boolean {
    return this.#choice !== (this.#choice = choice);
  }

  /** Whether the plots must be drawn again. */
  applyColors(core: Core): boolean {
    const [red = 0, green = 0, blue = 0] = readColorChannels(this.#inherited);
    const isDark = this.#choice === "auto" ? 0.3 * red + 0.59 * green + 0.11 * blue > 140 : this.#choice === "dark";
    for (const element of [this.widget, this.#palette]) element.classList.toggle("dark", isDark);
    const colors = this.#colors.map((element) =>
      readColorChannels(element).reduce((packed, channel) => packed * 256 + channel, 0),
    );
    const font = getComputedStyle(this.element).fontFamily;
    const key = colors + font + document.fonts.status;
    if (this.#applied[0] === core && this.#applied[1] === key) return false;
    this.#applied = [core, key];
    core.setStyle(Uint32Array.from(colors), font);
    return true;
  }
}
