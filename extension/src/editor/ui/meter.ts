import type { Draft } from "../draft/draft";
import { button, element } from "./elements";
import { bars, type Scale, spoken, written } from "./gauge";
import { level, SHORTCUT } from "./wording";

const HEIGHT = 24;
const MARGIN = 6;

/** The small button in the field's corner that shows the draft's intensity and opens the card. */
export class Meter {
  readonly element: HTMLButtonElement;
  readonly #label = element("span");
  /** While a verdict is awaited the last one stays up, so that typing does not flicker. */
  #reading = { name: "Checking", label: "", level: "0" };
  #draft: Draft | undefined;

  constructor(
    private readonly scale: Scale,
    open: (click: MouseEvent) => void,
  ) {
    const attributes = { class: "meter", "aria-haspopup": "dialog", "aria-keyshortcuts": SHORTCUT };
    this.element = button(attributes, open, bars(), this.#label);
    this.element.hidden = true;
  }

  show(draft: Draft, area: DOMRect, rightToLeft: boolean, textBottom: number): void {
    if (draft !== this.#draft) this.#reading = { name: "Checking", label: "", level: "0" };
    this.#draft = draft;
    if (draft.status !== "checking") this.#reading = this.#read(draft);
    const meter = this.element;
    const name = `Tonedown: ${this.#reading.name}`;
    if (meter.title !== name) {
      meter.title = name;
      meter.setAttribute("aria-label", name);
    }
    meter.dataset.level = this.#reading.level;
    const top = Math.max(area.bottom - MARGIN - HEIGHT, area.top + (area.height - HEIGHT) / 2);
    // Words would cover the line being typed, once the draft reaches down to the meter.
    const label = textBottom > top ? "" : this.#reading.label;
    if (this.#label.textContent !== label) this.#label.textContent = label;
    meter.hidden = area.width < 2 * HEIGHT || area.height < HEIGHT / 2;
    const side = rightToLeft ? area.left + MARGIN : area.right - MARGIN;
    meter.style.cssText = `top:${top}px;left:${side}px;translate:${rightToLeft ? 0 : -100}%`;
  }

  #read({ intensity, warnings, excused }: Draft): { name: string; label: string; level: string } {
    if (intensity === null) return { name: "Not checked", label: "Not checked", level: "none" };
    if (excused) return { name: "Marked as not hateful", label: "", level: "0" };
    return {
      name: spoken(intensity, this.scale),
      label: warnings.length ? written(intensity, this.scale) : "",
      level: String(level(intensity)),
    };
  }
}
