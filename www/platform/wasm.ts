// Compiles the core once for the page. Widgets share one instance of it until that instance traps.
import { type Bindings, createBindings } from "../generated/bindings.js";
import compressedCore from "../generated/core.wasm.gz";

let compiling: Promise<WebAssembly.Module> | undefined;
let instantiating: Promise<void> | undefined;
/** The instance for new widgets and requests; undefined until `loadBindings` has settled. */
export let bindings: Bindings | undefined;

async function unpackAndCompile(): Promise<WebAssembly.Module> {
  const text = atob(compressedCore);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const wasm = await new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return WebAssembly.compile(wasm);
}

async function instantiateCore(): Promise<void> {
  try {
    const created = createBindings();
    await created.default({ module_or_path: await (compiling ??= unpackAndCompile()) });
    bindings = created;
  } catch (cause) {
    const advice = "If this site has a Content-Security-Policy, its script-src must include 'wasm-unsafe-eval'.";
    throw new Error(`MLE Explorer could not start WebAssembly. ${advice}`, { cause });
  }
}

export async function loadBindings(): Promise<Bindings> {
  await (instantiating ??= instantiateCore());
  return bindings as Bindings;
}

/** A trap leaks the memory and stack of the call that it ended, so later work gets a new instance. */
export function retireBindings(trapped: Bindings | undefined): void {
  if (trapped === bindings) instantiating = undefined;
}
