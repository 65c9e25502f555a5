import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

export function render(box, component) {
  flushSync(() => createRoot(box).render(component));
}
