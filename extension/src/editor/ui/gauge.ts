import type { EditorOptions } from "../options";
import { element } from "./elements";
import { band, level, score } from "./wording";

export type Scale = EditorOptions["intensity"];

/** Five rising bars, filled up to the `data-level` of the element around them. */
export function bars(): HTMLElement {
  const five = Array.from({ length: 5 }, () => element("i"));
  return element("span", { class: "bars", "aria-hidden": "true" }, ...five);
}

export function spoken(intensity: number, scale: Scale): string {
  return scale === "scores" ? `${band(intensity)}, ${score(intensity)} of 10` : band(intensity);
}

export function written(intensity: number, scale: Scale): string {
  return scale === "scores" ? `${band(intensity)} ${score(intensity)}` : band(intensity);
}

export function gauge(intensity: number, scale: Scale): HTMLElement {
  const attributes = { class: "gauge", "data-level": String(level(intensity)) };
  return element("span", attributes, bars(), written(intensity, scale));
}
