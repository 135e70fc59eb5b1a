// One widget's object in the core, behind a guard that contains any trap.
import type { Core } from "../generated/core.js";
import { bindings, retireBindings } from "./wasm.js";

/** Runs `use` on the core. Gives undefined if the core traps, or has trapped before. */
export type WithCore = <T>(use: (core: Core) => T) => T | undefined;

export class GuardedCore {
  #bindings = bindings;
  #core?: Core;
  isTrapped = false;

  constructor(private onTrap: (error: unknown) => void) {}

  run: WithCore = (use) => {
    if (this.isTrapped || !this.#bindings) return undefined;
    try {
      return use((this.#core ??= new this.#bindings.Core()));
    } catch (error) {
      // An exception that passes through Rust leaves the object borrowed for good, so none is recoverable.
      if (!this.isTrapped) {
        this.isTrapped = true;
        retireBindings(this.#bindings);
        this.onTrap(error);
      }
      return undefined;
    }
  };

  freeMemory(): void {
    this.run((core) => core.free());
    this.#bindings = undefined;
  }
}
