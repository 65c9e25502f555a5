import type { Draft, Warning } from "../draft/draft";
import type { Field } from "../fields/field";
import { clippers, visibleArea } from "../fields/visible-area";
import type { Card } from "./card";
import { setAttributes } from "./elements";
import type { Layer } from "./layer";
import type { Meter } from "./meter";
import { trackLayout } from "./tracker";
import { Underlines } from "./underlines";

/** A draft this long is taken to reach the meter, which saves laying all of it out again. */
const FILLS_FIELD = 1000;

interface Scene {
  field: Field;
  draft: Draft;
  selected: Warning | undefined;
}

/** Keeps the underlines, the meter and the card on their field, drawing at most once a frame. */
export class Overlay {
  readonly underlines = new Underlines();
  #scene: Scene | undefined;
  #clippers: Element[] = [];
  #stopTracking: (() => void) | undefined;
  #frame = 0;
  #look = "";
  #text = "";

  constructor(
    private readonly layer: Layer,
    private readonly meter: Meter,
    private readonly card: Card,
    private readonly drawn: () => void,
  ) {
    layer.surface.append(this.underlines.element, meter.element, card.element);
  }

  get pending(): boolean {
    return this.#frame !== 0;
  }

  show(scene: Scene): void {
    const { element } = scene.field;
    if (scene.field !== this.#scene?.field) {
      this.clear();
      this.#clippers = clippers(element);
      this.#stopTracking = trackLayout(element, this.card.element, this.#redraw);
    }
    // Most verdicts confirm what is on the screen, and need no frame of their own.
    const { draft } = scene;
    const marks = draft.warnings.map(({ start, end, kind, dismissed }) => [
      start,
      end,
      kind,
      dismissed,
    ]);
    const look = JSON.stringify([marks, this.meter.read(draft), this.card.open]);
    const same = this.#scene && look === this.#look && draft.text === this.#text;
    [this.#scene, this.#look, this.#text] = [scene, look, draft.text];
    if (!same || this.card.open) this.#redraw();
  }

  clear(): void {
    if (!this.#scene) return;
    this.#scene = undefined;
    this.#stopTracking?.();
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.underlines.draw([], [], new DOMRect());
    this.meter.element.hidden = true;
    this.layer.workshop.replaceChildren();
  }

  readonly #redraw = (): void => {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.#scene) this.#draw(this.#scene);
      this.drawn();
    });
  };

  #draw({ field, draft, selected }: Scene): void {
    const { layer, meter, card, underlines } = this;
    layer.unzoom();
    const warnings = draft.underlined();
    const area = visibleArea(this.#clippers);
    const rightToLeft = getComputedStyle(field.element).direction === "rtl";
    const { length } = draft.text;
    const worded = draft.warnings.length > 0 || draft.intensity === null;
    const ending = worded && length < FILLS_FIELD ? [{ start: length - 1, end: length }] : [];
    const extents = [...warnings, ...ending];
    const boxes = extents.length ? field.measure(extents, layer.workshop) : [];
    const textBottom = boxes[warnings.length]?.at(-1)?.bottom ?? Number.POSITIVE_INFINITY;
    underlines.draw(warnings, boxes, area, selected);
    meter.show(area, rightToLeft, textBottom);
    setAttributes(meter.element, { "aria-expanded": String(card.open) });
    if (!card.open) return;
    const underline = selected && underlines.boxOf(selected);
    if (underline || meter.element.hidden) card.moveTo(underline ?? area, "left");
    else card.moveTo(meter.element.getBoundingClientRect(), rightToLeft ? "left" : "right");
  }
}
