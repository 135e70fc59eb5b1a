// The HTML for each kind of node in the core's view. Text is only ever bound as text; MathML comes
// from the core, which escapes it.
import { html, noChange, nothing } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { live } from "lit-html/directives/live.js";
import { ref } from "lit-html/directives/ref.js";
import { unsafeMathML } from "lit-html/directives/unsafe-mathml.js";
import type { ViewNode } from "../generated/core.js";
import type { InputHandler } from "./input.js";

export interface ViewActions {
  readonly input: InputHandler;
  scheduleAnnouncement(text: string): void;
  startExport(name: string): void;
  toggleFullscreen(): void;
  revealPrompt(): void;
}

const ICON_PATHS: Record<string, string> = {
  undo: "M5.5 2.5l-3 3 3 3M2.5 5.5H10a4 4 0 010 8H6",
  settings: "M1 4.5h7M12 4.5h3M1 11.5h3M8 11.5h7M8 4.5a2 2 0 104 0 2 2 0 10-4 0M4 11.5a2 2 0 104 0 2 2 0 10-4 0",
  redo: "M10.5 2.5l3 3-3 3M13.5 5.5H6a4 4 0 000 8h4",
};

function selectText(element?: Element): void {
  // The element is not in the document until rendering ends.
  if (element instanceof HTMLTextAreaElement) queueMicrotask(() => [element.focus(), element.select()]);
}

function openDisclosure(element?: Element): void {
  element?.setAttribute("open", "");
}

/** On a phone the tabs scroll. Only the row moves, never the page. */
function scrollToTab(element?: Element): void {
  requestAnimationFrame(() => {
    const row = element?.closest(".tab-scroller");
    if (row && element instanceof HTMLElement)
      row.scrollLeft = element.offsetLeft + (element.offsetWidth - row.clientWidth) / 2;
  });
}

const getInput = (event: Event) => event.target as HTMLInputElement;

/** Room for the text, where the browser cannot size a field to its content. */
const countColumns = (text: string) => Math.min(18, Math.max(3, text.length));

function buildOptions(nodes: ViewNode[]): unknown {
  const buildOption = ({ value = "", label, active = false }: ViewNode) =>
    html`<option value=${value} .selected=${live(active)}>${label}</option>`;
  return [...new Set(nodes.map((node) => node.note))].map((group) => {
    const members = nodes.filter((node) => node.note === group).map(buildOption);
    return group ? html`<optgroup label=${group}>${members}</optgroup>` : members;
  });
}

export function buildTemplate(node: ViewNode, actions: ViewActions): unknown {
  // A control that takes another's place must not inherit its focus or half-typed text.
  return node.kind === "same" ? noChange : keyed(node.kind === "reading" ? "" : node.name, buildContent(node, actions));
}

// prettier-ignore
function buildContent(node: ViewNode, actions: ViewActions): unknown {
  const { name = "", label = "", value = "", note = "", error, className = "", active = false, disabled = false, children = [] } = node;
  const buildChildren = (nodes: ViewNode[]) => nodes.map((child) => buildTemplate(child, actions));
  const submitText = (text: string) => actions.input.dispatchAction({ submit: [name, text] });
  // A button is disabled only in name, so that it keeps the focus.
  const pressButton = () => disabled || submitText(value);
  const key = `${name}=${value}`;
  const finishTyping = actions.input.finishTyping;
  const fieldValue = error || actions.input.activeField?.name === name ? noChange : live(value);
  const caption = html`<span class="caption">${label}</span>`;
  const message = error ? html`<span role="alert" id="${name}-error">${error}</span>` : nothing;
  switch (node.kind) {
    case "group":
      return html`<div class=${className} role=${label ? "group" : nothing} aria-label=${label || nothing}>${buildChildren(children)}</div>`;
    case "heading":
      return html`<p class="heading">${label}</p>`;
    case "text":
      return html`<p class=${className}>${label}</p>`;
    case "pane":
      return html`<div class="pane" part="view ${name}-view" role="group" aria-label=${label}>${buildChildren(children)}</div>`;
    case "disclosure":
      return html`<details class="settings" ${ref(active ? openDisclosure : undefined)}><summary class="button quiet" title=${label} aria-label=${value ? `${value}: ${label}` : label}>${value}<svg viewBox="0 0 16 16"><path d=${ICON_PATHS.settings}/></svg></summary><div class="popup">${buildChildren(children)}</div></details>`;
    case "preview":
      return html`<div class="preview ${className}"><p class="heading">${label}</p><div class="viewport" inert aria-hidden="true">${buildChildren(children)}</div></div>`;
    case "prompt":
      return html`<slot name="prompt">${label ? html`<p class="prompt">${label}${note ? html`<small>${note}</small>` : nothing}</p>` : nothing}</slot>`;
    case "math":
      return html`<math>${unsafeMathML(value)}</math>`;
    case "alert":
      return html`<p role="alert">${label}</p>`;
    case "status":
      actions.scheduleAnnouncement(label);
      return html`<p role="status" class="unseen announcement"></p>`;
    case "plot":
      return html`<canvas part="${name}-plot" data-plot=${name} class=${className} tabindex=${active ? 0 : nothing} role=${active ? "application" : "img"} aria-roledescription="plot" aria-label=${label}></canvas>`;
    case "reading":
      return html`<math class="reading ${className}">${unsafeMathML(name)}<mo>${label}</mo><mn>${value}</mn></math>`;
    case "chip": {
      const highlightRow = () => actions.input.dispatchAction({ highlight: Number(value) });
      const clearHighlight = () => actions.input.dispatchAction({ highlight: undefined });
      return html`<button class="chip ${active ? "lit" : ""}" title=${note} @pointerenter=${highlightRow} @focus=${highlightRow} @pointerleave=${clearHighlight} @blur=${clearHighlight}><math><mn>${label}</mn></math></button>`;
    }
    case "scroller":
      return html`<div class="scroller" tabindex="0" role="region" aria-label=${label}>${buildChildren(children)}</div>`;
    case "table": {
      const [head, ...rows] = children;
      const columnCount = Math.max(...children.map((row) => row.children?.length ?? 0));
      const getSpan = (cells: ViewNode[], index: number) => (index + 1 === cells.length && columnCount > index + 1 ? columnCount - index : nothing);
      const buildHeading = (cell: ViewNode, index: number, cells: ViewNode[]) => html`<th scope="col" colspan=${getSpan(cells, index)}>${cell.kind === "text" ? html`<span>${cell.label}</span>` : buildTemplate(cell, actions)}</th>`;
      const buildCell = (cell: ViewNode, index: number, cells: ViewNode[]) => html`<td colspan=${getSpan(cells, index)}>${buildTemplate(cell, actions)}</td>`;
      const buildRow = (row: ViewNode) => html`<tr class=${row.active ? "best" : (row.className ?? "")}>${row.children?.map(buildCell)}</tr>`;
      return html`<table class=${className} aria-label=${label}><tr>${head?.children?.map(buildHeading)}</tr>${rows.map(buildRow)}</table>`;
    }
    case "meter":
      return html`<label class="meter ${className}">${label}<progress max="1000" value=${value}></progress></label>`;
    case "button":
      return html`<button class="button ${className}" data-key=${key} aria-label=${note || nothing} aria-disabled=${disabled} @click=${pressButton}>${label}</button>`;
    case "icon":
      return html`<button class="button quiet icon" title=${label} aria-label=${label} aria-disabled=${disabled} @click=${pressButton}><svg viewBox="0 0 16 16"><path d=${ICON_PATHS[name]}/></svg></button>`;
    case "toggle":
      return html`<button class="toggle" aria-label=${note} aria-pressed=${active} @click=${pressButton}>${label}</button>`;
    case "tab":
      return html`<button class="tab" data-key=${key} aria-current=${active} ${ref(active ? scrollToTab : undefined)} @click=${pressButton}>${label}</button>`;
    case "export":
      return html`<button class="button ${name === "link" ? "primary" : ""}" aria-label=${note} @click=${() => actions.startExport(name)}>${label}</button>`;
    case "fullscreen":
      return html`<button class="button quiet icon fullscreen" title=${label} aria-label=${label} ?hidden=${!document.fullscreenEnabled} @click=${() => actions.toggleFullscreen()}><svg viewBox="0 0 16 16"><path d="M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4"/></svg></button>`;
    case "select":
      return html`<label class="control select ${className}">${caption}<select aria-label=${label} @change=${(event: Event) => submitText(getInput(event).value)}>${buildOptions(children)}</select></label>`;
    case "menu":
      return html`<label class="menu select"><span class="tab" aria-hidden="true">${label}</span><select aria-label=${label} @change=${(event: Event) => [submitText(getInput(event).value), actions.revealPrompt()]}>${buildOptions(children)}</select></label>`;
    case "segments":
      return html`<div class="control ${className}" role="group" aria-label=${label}>${caption}<div class="segments">${children.map((option) => html`<button data-key="${name}=${option.value ?? ""}" aria-pressed=${option.active ?? false} @click=${() => submitText(option.value ?? "")}>${option.label}</button>`)}</div></div>`;
    case "checkbox":
      return html`<label class="check"><input type="checkbox" aria-label=${note || nothing} ?disabled=${disabled} .checked=${live(active)} @change=${(event: Event) => actions.input.dispatchAction({ toggle: [name, getInput(event).checked] })}>${label}</label>`;
    case "slider": {
      const { min, max, step, value: position } = node.range ?? {};
      return html`<label class="control slider ${className}">${caption}<input type="range" aria-label=${label} aria-valuetext=${note || nothing} min=${min} max=${max} step=${step} .value=${live(String(position))} @input=${(event: Event) => actions.input.dispatchInput({ slide: [name, getInput(event).valueAsNumber] })}>${note ? html`<b aria-hidden="true">${note}</b>` : nothing}</label>`;
    }
    case "field":
      return html`<div class="field ${className} ${note ? "unlabelled" : ""}"><label class="control">${caption}<span class="entry">${note ? html`<math aria-hidden="true">${unsafeMathML(note)}</math>` : ""}<input name=${name} aria-label=${label} size=${countColumns(value)} autocomplete="off" spellcheck="false" inputmode=${className.includes("count") ? "numeric" : nothing} placeholder=${children[0]?.label ?? nothing} aria-invalid=${Boolean(error)} aria-describedby=${error ? `${name}-error` : nothing} ?disabled=${disabled} .value=${fieldValue} @input=${(event: Event) => actions.input.handleTyping(event, active)} @change=${finishTyping} @blur=${finishTyping}></span></label>${message}</div>`;
    case "area": {
      const intercept = (event: Event) => actions.input.interceptInsertion(event);
      // The core holds blank text as no text.
      const isBlank = !value && actions.input.activeField?.value.trim() === "";
      return html`<label class="control area">${caption}<textarea name=${name} rows="4" spellcheck="false" autocapitalize="off" placeholder=${note} aria-invalid=${active} ?readonly=${disabled} .value=${error || isBlank ? noChange : live(value)} @beforeinput=${intercept} @paste=${intercept} @input=${(event: Event) => actions.input.handleTyping(event, true)} @blur=${finishTyping}></textarea></label>${message}`;
    }
    case "file": {
      const applyChoice = (event: Event) => {
        const file = getInput(event).files?.[0];
        if (file) actions.input.readFile(file);
        // So that the same file, once mended, can be chosen again.
        getInput(event).value = "";
      };
      return html`<label class="button file">${label}<input type="file" class="unseen" accept=".csv,.tsv,.txt,.dat,text/*" @change=${applyChoice}></label>${message}`;
    }
    case "output":
      return html`<div class="output"><label class="control area unlabelled">${caption}<textarea readonly rows="2" .value=${value} ${ref(active ? selectText : undefined)} @focus=${(event: Event) => getInput(event).select()}></textarea></label><p role="status" class=${active ? "failure" : "success"}>${note}</p></div>`;
    default:
      return nothing;
  }
}
