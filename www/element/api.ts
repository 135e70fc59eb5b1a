// `MleExplorer.fit` and `MleExplorer.repeat`: turns their options into what the core reads.
import type { Job, RepeatResult, Request } from "../generated/core.js";
import type { FitOptions, Observation, RepeatOptions, Result } from "../public.js";
import { loadBindings, retireBindings } from "../platform/wasm.js";

/** Milliseconds of work between chances for the page to respond. */
const SLICE_DURATION = 12;

function formatAssignments(name: string, values: Record<string, number> | undefined): string {
  if (values != null && (typeof values !== "object" || Array.isArray(values))) {
    throw new Error(`${name} must be an object, such as {sigma: 1}.`);
  }
  return Object.entries(values ?? {}).reduce((text, [key, value]) => `${text} ${key}=${value}`, "");
}

/** A message, unlike a timer, is neither delayed by 4 ms nor slowed in a background tab. */
const yieldToEventLoop = () =>
  new Promise<void>((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", () => resolve(port1.close()));
    port1.start();
    port2.postMessage(0);
  });

/** Runs the job in slices, and gives its result. */
async function runJob<T>(
  { model, params, known }: Pick<RepeatOptions, "model" | "params" | "known">,
  settings: Record<string, unknown>,
  startJob: (request: Request) => Job,
): Promise<T> {
  const bindings = await loadBindings();
  const request = new bindings.Request(
    String(model),
    formatAssignments("params", params),
    formatAssignments("known", known),
  );
  let job: Job | undefined;
  let isTrapped = false;
  try {
    for (const [name, value] of Object.entries(settings)) if (value != null) request.applySetting(name, String(value));
    job = startJob(request);
    let result;
    while (!(result = job.pollResult(SLICE_DURATION))) await yieldToEventLoop();
    return result as T;
  } catch (error) {
    isTrapped = error instanceof WebAssembly.RuntimeError;
    throw error;
  } finally {
    // A trap leaves them borrowed, so they cannot be freed.
    if (isTrapped) retireBindings(bindings);
    else for (const object of [request, job]) object?.free();
  }
}

const isList = (value: unknown): value is ArrayLike<Observation> => Array.isArray(value) || ArrayBuffer.isView(value);

/** Text, or else numbers; and whether the rows of an array are pairs. Options on rows and labels need text. */
function describeData(data: FitOptions["data"], needsText: boolean): [string | undefined, Float64Array, boolean] {
  if (typeof data === "string") return [data, new Float64Array(), false];
  if (!isList(data)) throw new Error("data must be text, an array or a typed array.");
  if (ArrayBuffer.isView(data) && !needsText) return [undefined, new Float64Array(data as ArrayLike<number>), false];
  const rows = data as unknown[];
  const isPaired = rows.some(isList);
  const invalidIndex = isPaired ? rows.findIndex((row) => !isList(row) || row.length !== 2) : -1;
  if (invalidIndex >= 0) throw new Error(`Item ${invalidIndex + 1} is not an [x, y] pair.`);
  const width = isPaired ? 2 : 1;
  const getCell = (index: number) => (isPaired ? (rows[index >> 1] as unknown[])[index & 1] : rows[index]);
  const numbers = new Float64Array(rows.length * width);
  for (let index = 0; index < numbers.length; index++) {
    const value = getCell(index) ?? NaN;
    if (needsText || (typeof value !== "number" && typeof value !== "boolean")) {
      const quoteCell = (cell: number) => `"${String(getCell(cell) ?? "NA").replaceAll('"', '""') || "NA"}"`;
      const formatRow = (_: unknown, row: number) =>
        isPaired ? `${quoteCell(2 * row)}\t${quoteCell(2 * row + 1)}` : quoteCell(row);
      return [Array.from(rows, formatRow).join("\n"), new Float64Array(), isPaired];
    }
    numbers[index] = Number(value);
  }
  return [undefined, numbers, isPaired];
}

export async function fit(options: FitOptions): Promise<Result> {
  const { data, prior, column, xColumn, countColumn, eventColumn, header, decimal, missing, exclude, labels } = options;
  const [text, numbers, isPaired] = describeData(data, (labels ?? missing ?? exclude ?? countColumn) != null);
  const columns = { column, "x-column": xColumn, "count-column": countColumn, "event-column": eventColumn };
  const settings = { prior, header, decimal, missing, exclude, labels, ...columns };
  // Every item of an array is an observation, so the reader has nothing to ask about one.
  if (text !== undefined && typeof data !== "string") {
    Object.assign(settings, { header: "none", missing: `${missing ?? ""}, only`, exclude: `${exclude ?? ""}, only` });
  }
  return runJob(options, settings, (request) => request.startFit(text, numbers, isPaired));
}

export async function repeat(options: RepeatOptions): Promise<RepeatResult> {
  const { seed, size, replicates } = options;
  return runJob(options, { seed }, (request) => request.startSimulation(String(size), String(replicates)));
}
