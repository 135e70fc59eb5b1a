// The page for iframes: query parameters become attributes, and the parent is told how tall the widget is.
import { ATTRIBUTES } from "../generated/names.js";

const element = document.querySelector("mle-explorer");
for (const [name, value] of new URLSearchParams(location.search)) {
  if (ATTRIBUTES.includes(name)) element?.setAttribute(name, value);
}

// Canvas LMS acts on this message; any other parent may.
new ResizeObserver(() => {
  const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
  if (parent !== window) parent.postMessage({ subject: "lti.frameResize", height }, "*");
}).observe(document.documentElement);
