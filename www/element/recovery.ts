// What a widget shows after its core has trapped. Nothing here calls the core.
import { html } from "lit-html";
import { downloadFile } from "../platform/share.js";

/** A text box lays out more than this too slowly. */
const MAX_EDITABLE_LENGTH = 100_000;

/** `restart` gets the text, with any change that the user has made to it here. */
export function buildRecoveryView(text: string, restart: (text: string) => void): unknown {
  const editText = (event: Event) => (text = (event.target as HTMLTextAreaElement).value);
  const editor = html`<label class="control area">
    <span class="caption">Your data</span>
    <textarea rows="7" spellcheck="false" .value=${text} @input=${editText}></textarea>
  </label>`;
  const downloadText = () => downloadFile("mle-data.txt", new Blob([text]));
  return html`<div class="recovery">
    <p role="alert">MLE Explorer stopped after an internal error.${text ? " Your data are kept." : ""}</p>
    ${text && text.length <= MAX_EDITABLE_LENGTH ? editor : ""}
    <div class="controls">
      <button class="button primary" @click=${() => restart(text)}>Restart</button>
      <button class="button" ?hidden=${!text} @click=${downloadText}>Download my data</button>
      <button class="button" ?hidden=${!text} @click=${() => restart("")}>Restart without them</button>
    </div>
  </div>`;
}
