import { fit, repeat } from "./element/api.js";
import { defineElement } from "./element/element.js";

// Some hosts run a script again on each navigation, and a server has no elements at all.
globalThis.MleExplorer ??= { fit, repeat };
if (globalThis.customElements && !customElements.get("mle-explorer")) defineElement();
