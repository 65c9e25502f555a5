import { lineage } from "./flat-tree";

/** The elements that cut a field off: itself, and the scrolling boxes that it lies in. */
export function clippers(field: HTMLElement): Element[] {
  const found: Element[] = [];
  let position = "static";
  for (const element of lineage(field)) {
    if (element.matches("html, body")) break;
    const style = getComputedStyle(element);
    // A positioned box escapes everything up to its containing block.
    const contains =
      style.transform !== "none" ||
      (position !== "fixed" && (position !== "absolute" || style.position !== "static"));
    if (!contains) continue;
    const isBox = !["inline", "contents"].includes(style.display);
    if (isBox && (element === field || style.overflow !== "visible")) found.push(element);
    if (element.matches(":modal, :popover-open")) break;
    position = style.position;
  }
  return found;
}

/** The part of the viewport that lies inside the borders and scroll bars of all these boxes. */
export function visibleArea(boxes: Element[]): DOMRect {
  let [left, top, right, bottom] = [0, 0, innerWidth, innerHeight];
  for (const box of boxes) {
    const outer = box.getBoundingClientRect();
    const scale = outer.width / ((box as HTMLElement).offsetWidth || 1);
    const [x, y] = [outer.left + box.clientLeft * scale, outer.top + box.clientTop * scale];
    left = Math.max(left, x);
    top = Math.max(top, y);
    right = Math.min(right, x + box.clientWidth * scale);
    bottom = Math.min(bottom, y + box.clientHeight * scale);
  }
  return new DOMRect(left, top, Math.max(0, right - left), Math.max(0, bottom - top));
}
