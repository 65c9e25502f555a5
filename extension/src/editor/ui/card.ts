import { type Child, element, refill } from "./elements";

const GAP = 8;

/** The panel next to an underline or the meter. */
export class Card {
  readonly element = element("div", {
    class: "panel card",
    role: "dialog",
    "aria-label": "Tonedown suggestions",
    tabindex: "-1",
    hidden: "",
  });
  #subject: unknown[] = [];

  get open(): boolean {
    return !this.element.hidden;
  }

  get focused(): boolean {
    return this.element.matches(":focus-within");
  }

  /** A rewrite that the writer may be about to press must not be swapped for a better one. */
  get aimedAt(): boolean {
    return this.element.querySelector(".rewrite:is(:hover, :focus-within)") !== null;
  }

  /** Builds the contents again only when one of the things in `subject` has changed. */
  show(subject: unknown[], contents: () => Child[]): void {
    const same = this.open && subject.every((part, i) => part === this.#subject[i]);
    this.#subject = subject;
    if (!same) refill(this.element, ...contents());
    this.element.hidden = false;
  }

  /** Below the anchor, or above if only that fits. In a small frame it covers the field. */
  moveTo(anchor: DOMRect, align: "left" | "right"): void {
    const { offsetWidth: width, offsetHeight: height, style } = this.element;
    const within = (start: number, last: number): number => Math.max(GAP, Math.min(start, last));
    const [below, above] = [anchor.bottom + GAP, anchor.top - GAP - height];
    const lowest = innerHeight - GAP - height;
    const left = align === "left" ? anchor.left - 2 * GAP : anchor.right + GAP - width;
    style.left = `${within(left, innerWidth - 2 * GAP - width)}px`;
    style.top = `${within(below > lowest && above >= GAP ? above : below, lowest)}px`;
  }

  hide(): void {
    if (!this.open) return;
    this.element.hidden = true;
    this.element.replaceChildren();
  }

  /** Moves focus through the buttons, and round again at either end. */
  step(by: 1 | -1): void {
    const buttons = [...this.element.querySelectorAll("button")];
    const at = buttons.findIndex((button) => button.matches(":focus"));
    const next = buttons.at(at < 0 ? Math.min(by, 0) : (at + by) % buttons.length);
    (next ?? this.element).focus({ preventScroll: true });
  }
}
