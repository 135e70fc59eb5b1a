import type { FitResult, RepeatResult } from "./generated/core.js";

export type Result = FitResult;

/** null, undefined and NaN are missing values. */
export type Observation = number | string | boolean | null | undefined;

export interface FitOptions {
  model: string;
  /** Text as in the `data` attribute, values, or `[x, y]` pairs. */
  data: string | ArrayLike<Observation> | ArrayLike<ArrayLike<Observation>>;
  known?: Record<string, number>;
  prior?: string;
  /** For text with several columns: a name, or a number from 1. */
  column?: string | number;
  xColumn?: string | number;
  /** The column that says how often each row occurred, or "none". */
  countColumn?: string | number;
  /** A column that marks censoring, which is refused; or "none". */
  eventColumn?: string | number;
  /** The line number of the header, or "none". */
  header?: string | number;
  decimal?: "point" | "comma";
  /** Further codes for a missing value, or "none". */
  missing?: string | number | (string | number)[];
  /** Line numbers to leave out, or "none". */
  exclude?: string | number | number[];
  /** The words for 1 and for 0, as in "cat, dog". */
  labels?: string;
}

export interface RepeatOptions {
  model: string;
  params?: Record<string, number>;
  known?: Record<string, number>;
  size: number;
  replicates: number;
  seed?: number;
}

export function fit(options: FitOptions): Promise<Result>;
export function repeat(options: RepeatOptions): Promise<RepeatResult>;

export interface MleExplorerElement extends HTMLElement {
  /** Settles once the widget can be used. Reading `sample`, `result` or `state` before then throws. */
  readonly ready: Promise<void>;
  /** Settles when its batch has landed or was stopped. */
  estimate(): Promise<void>;
  stop(): void;
  refresh(): void;
  readonly sample: number[] | [number, number][];
  readonly result: Result;
  state: string;
}

declare global {
  var MleExplorer: { fit: typeof fit; repeat: typeof repeat };
  interface HTMLElementTagNameMap {
    "mle-explorer": MleExplorerElement;
  }
  interface GlobalEventHandlersEventMap {
    "mle-change": CustomEvent<Result>;
  }
}
