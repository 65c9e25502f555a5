import type { Warning } from "../draft/draft";
import { element, setAttributes, setStyle } from "./elements";

interface Line {
  warning: Warning;
  box: DOMRect;
}

/** The marks under flagged words. They take no clicks, so the field works as ever. */
export class Underlines {
  readonly element = element("div", { class: "underlines", "aria-hidden": "true" });
  #lines: Line[] = [];

  /** `boxes` holds each warning's rectangles, and `area` is what can be seen of the field. */
  draw(warnings: Warning[], boxes: DOMRect[][], area: DOMRect, selected?: Warning): void {
    this.#lines = warnings.flatMap((warning, i) =>
      joined(boxes[i] ?? [])
        .map((box) => ({ warning, box: clipped(box, area) }))
        .filter(({ box }) => box.width > 0 && box.height > 0),
    );
    const marks = this.element.children as HTMLCollectionOf<HTMLElement>;
    while (marks.length > this.#lines.length) this.element.lastChild?.remove();
    this.#lines.forEach(({ warning, box }, i) => {
      const mark = marks[i] ?? this.element.appendChild(element("div", { class: "underline" }));
      setAttributes(mark, { "data-text": warning.text, "data-kind": warning.kind });
      mark.classList.toggle("selected", warning.start === selected?.start);
      setStyle(mark, `left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px`);
    });
  }

  at(x: number, y: number): Warning | undefined {
    return this.#lines.find(
      ({ box }) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom + 2,
    )?.warning;
  }

  /** The last line of a warning that can be seen. */
  boxOf(warning: Warning): DOMRect | undefined {
    return this.#lines.findLast((line) => line.warning.start === warning.start)?.box;
  }
}

/** Makes one box of the neighbours on a line, such as a bold word and the plain one after it. */
function joined(boxes: DOMRect[]): DOMRect[] {
  const lines: DOMRect[] = [];
  for (const box of boxes.filter(({ width }) => width > 0)) {
    const last = lines.at(-1);
    const sameLine = last && Math.abs(last.bottom - box.bottom) < box.height / 2;
    if (sameLine && box.left <= last.right + 1 && last.left <= box.right + 1) {
      const left = Math.min(last.left, box.left);
      last.width = Math.max(last.right, box.right) - left;
      last.x = left;
    } else lines.push(DOMRect.fromRect(box));
  }
  return lines;
}

/** A tight one-line box lifts the mark into view; a line mostly scrolled away loses it. */
function clipped(box: DOMRect, area: DOMRect): DOMRect {
  const [left, top] = [Math.max(box.left, area.left), Math.max(box.top, area.top)];
  const [right, bottom] = [Math.min(box.right, area.right), Math.min(box.bottom, area.bottom)];
  const footShows = box.bottom - bottom < box.height / 4;
  return new DOMRect(left, top, right - left, footShows ? bottom - top : 0);
}
