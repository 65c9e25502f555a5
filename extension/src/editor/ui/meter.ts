import type { Draft } from "../draft/draft";
import { button, element, setAttributes, setStyle } from "./elements";
import { bars, type Scale, spoken, written } from "./gauge";
import { level, SHORTCUT } from "./wording";

const HEIGHT = 24;
const MARGIN = 6;
const FIRST_CHECK = { name: "Checking", label: "", level: "0" };

interface Reading {
  name: string;
  label: string;
  level: string;
}

/** The small button in the field's corner that shows the draft's intensity and opens the card. */
export class Meter {
  readonly element: HTMLButtonElement;
  readonly #label = element("span");
  /** While a verdict is awaited the last one stays up, so that typing does not flicker. */
  #reading = FIRST_CHECK;
  #draft: Draft | undefined;

  constructor(
    private readonly scale: Scale,
    open: (click: MouseEvent) => void,
  ) {
    const attributes = { class: "meter", "aria-haspopup": "dialog", "aria-keyshortcuts": SHORTCUT };
    this.element = button(attributes, open, bars(), this.#label);
    this.element.hidden = true;
  }

  /** Takes the reading that `show` will draw. */
  read(draft: Draft): Reading {
    if (draft.status !== "checking") this.#reading = this.#readingOf(draft);
    else if (draft !== this.#draft) this.#reading = FIRST_CHECK;
    this.#draft = draft;
    return this.#reading;
  }

  show(area: DOMRect, rightToLeft: boolean, textBottom: number): void {
    const meter = this.element;
    const name = `Tonedown: ${this.#reading.name}`;
    setAttributes(meter, { title: name, "aria-label": name, "data-level": this.#reading.level });
    const top = Math.max(area.bottom - MARGIN - HEIGHT, area.top + (area.height - HEIGHT) / 2);
    // Words would cover the line being typed, once the draft reaches down to the meter.
    const label = textBottom > top ? "" : this.#reading.label;
    if (this.#label.textContent !== label) this.#label.textContent = label;
    meter.toggleAttribute("hidden", area.width < 2 * HEIGHT || area.height < HEIGHT / 2);
    const side = rightToLeft ? area.left + MARGIN : area.right - MARGIN;
    setStyle(meter, `top:${top}px;left:${side}px;translate:${rightToLeft ? 0 : -100}%`);
  }

  #readingOf({ intensity, warnings, excused }: Draft): Reading {
    if (intensity === null) return { name: "Not checked", label: "Not checked", level: "none" };
    if (excused) return { name: "Marked as not hateful", label: "", level: "0" };
    return {
      name: spoken(intensity, this.scale),
      label: warnings.length ? written(intensity, this.scale) : "",
      level: String(level(intensity)),
    };
  }
}
