// Copies and downloads. The text comes from the core.
import type { WithCore } from "./core.js";
import { formatLinkTemplate, STATE_PLACEHOLDER } from "./link.js";
import page from "./page.html";

const FILE_NAMES: Record<string, string> = {
  html: "mle-explorer-view.html",
  csv: "mle-data.csv",
  svg: "mle-plots.svg",
  png: "mle-plots.png",
};
const IFRAME_PAGE = "mle-explorer.html";

// Known only while the script first runs.
const script = globalThis.document?.currentScript as HTMLScriptElement | null | undefined;

/** Whether another computer could open `address`. */
function isPublic(address: string): boolean {
  if (!/^https?:/.test(address)) return false;
  return !/(^|\.)localhost\.?$|^(127|0)(\.\d+){3}$|^\[::(1|ffff:7f.*)?\]$/.test(new URL(address).hostname);
}

function getScriptAddress(): string {
  return script && isPublic(script.src) ? script.src : "mle-explorer.js";
}

const isIframePage = (): boolean => location.pathname.endsWith(`/${IFRAME_PAGE}`);

/** The query of the iframe page holds attributes, which can hold more of the data than is plotted. */
const getPageAddress = (): string => (isIframePage() ? location.href.replace(/[?#].*/s, "") : location.href);

/** A page that is known to exist, since a host may publish the script alone; or "". */
function formatIframeTemplate(element: HTMLElement): string {
  if (isIframePage() || script?.hasAttribute("data-iframe-page")) {
    const base = isIframePage() ? location.href : (script?.src ?? "");
    return `${isPublic(base) ? new URL(IFRAME_PAGE, base).href : IFRAME_PAGE}#mle-1=${STATE_PLACEHOLDER}`;
  }
  return isPublic(location.href) ? formatLinkTemplate(element, location.href) : "";
}

export function downloadFile(fileName: string | undefined, file: Blob | null): void {
  if (!file) return;
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: fileName });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export async function exportView(element: HTMLElement, withCore: WithCore, name: string): Promise<void> {
  if (name === "png") {
    const canvas = document.createElement("canvas");
    if (withCore((core) => core.exportImage(canvas))) canvas.toBlob((image) => downloadFile(FILE_NAMES[name], image));
    return;
  }
  const addresses = [
    formatLinkTemplate(element, getPageAddress()),
    getScriptAddress(),
    formatIframeTemplate(element),
  ] as const;
  let text = withCore((core) => core.exportText(name, ...addresses));
  if (text === undefined) return;
  if (name === "html") {
    text = page.replace("{{widget}}", ` state="${text}"`).replace("{{script}}", () => `(${mleExplorerSource})()`);
  }
  if (name in FILE_NAMES) return downloadFile(FILE_NAMES[name], new Blob([text], { type: "application/octet-stream" }));
  const isCopied = await copyText(text);
  withCore((core) => core.dispatchAction({ reportCopy: isCopied }));
}
