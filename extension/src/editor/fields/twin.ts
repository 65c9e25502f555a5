import { changeBetween, type Extent, overlaps } from "../text/changes";
import { setStyle } from "../ui/elements";

/** Everything that decides where a glyph lands. */
const COPIED = `font-family font-size font-style font-weight font-stretch font-variant font-kerning
  font-feature-settings font-variation-settings font-optical-sizing font-size-adjust line-height
  letter-spacing word-spacing text-align text-align-last text-indent text-transform text-rendering
  direction unicode-bidi tab-size white-space-collapse text-wrap word-break overflow-wrap line-break
  hyphens padding-top padding-right padding-bottom padding-left`.split(/\s+/);

const RESTYLE_MS = 500;

interface Paragraph extends Extent {
  node: Text;
  text: string;
}

/** An invisible copy of a textarea or input, whose own text has no Range to measure. */
export class Twin {
  readonly #box = document.createElement("div");
  /** A block for each paragraph, so that a key makes the browser lay out only one of them. */
  readonly #paragraphs: Paragraph[] = [];
  readonly #range = new Range();
  #styleKey = "";
  /** Only a ResizeObserver tells the width beside a scroll bar unrounded, and it does so late. */
  #contentWidth = 0;

  constructor(private readonly control: HTMLTextAreaElement | HTMLInputElement) {
    new ResizeObserver(([entry]) => {
      this.#contentWidth = entry?.contentRect.width ?? 0;
    }).observe(control);
  }

  measure(extents: Extent[], workshop: HTMLElement): DOMRect[][] {
    const { control } = this;
    const outer = control.getBoundingClientRect();
    const zoom = control.currentCSSZoom ?? 1;
    // offsetWidth is rounded, so a difference of under a pixel is no transform.
    const unscaled = Math.abs(outer.width / zoom - control.offsetWidth) < 1;
    const scale = unscaled ? 1 : outer.width / zoom / control.offsetWidth;
    this.#copyStyle(outer.width / zoom / scale, zoom);
    this.#copyText(Math.max(...extents.map((extent) => extent.end)));
    if (this.#box.parentNode !== workshop) workshop.replaceChildren(this.#box);

    const origin = this.#box.getBoundingClientRect();
    const left = outer.left + (control.clientLeft - control.scrollLeft) * zoom * scale;
    const top = outer.top + (control.clientTop - control.scrollTop) * zoom * scale;
    return extents.map((extent) =>
      this.#rectangles(extent).map(({ x, y, width, height }) => {
        const [dx, dy] = [(x - origin.x) * scale, (y - origin.y) * scale];
        return new DOMRect(left + dx, top + dy, width * scale, height * scale);
      }),
    );
  }

  #rectangles(extent: Extent): DOMRect[] {
    return this.#paragraphs
      .filter((paragraph) => overlaps(paragraph, extent))
      .flatMap(({ node, start, end }) => {
        this.#range.setStart(node, Math.max(extent.start, start) - start);
        this.#range.setEnd(node, Math.min(extent.end, end) - start);
        return [...this.#range.getClientRects()];
      });
  }

  #copyStyle(outerWidth: number, zoom: number): void {
    const { control } = this;
    // Reading every property at every key is slow. Any other cause is caught a moment later.
    const causes = [outerWidth, this.#contentWidth, control.clientHeight, zoom, devicePixelRatio];
    const moment = Math.floor(performance.now() / RESTYLE_MS);
    const key = [...causes, control.dir, control.className, control.style.cssText, moment].join();
    if (key === this.#styleKey) return;
    this.#styleKey = key;
    const style = getComputedStyle(control);
    const pixels = (name: string): number => Number.parseFloat(style.getPropertyValue(name));
    const borders = pixels("border-left-width") + pixels("border-right-width");
    const scrollbar = control.offsetWidth - control.clientWidth - borders;
    let css = COPIED.map((name) => `${name}:${style.getPropertyValue(name)};`).join("");
    const estimate = outerWidth - borders - (scrollbar < 2 ? 0 : scrollbar);
    const exact = this.#contentWidth + pixels("padding-left") + pixels("padding-right");
    css += `zoom:${zoom};width:${Math.abs(exact - estimate) < 2 ? exact : estimate}px;`;
    if (control instanceof HTMLInputElement) {
      // An input centres its one line. Firefox leaves the side padding out of its clientWidth.
      const height = control.clientHeight - pixels("padding-top") - pixels("padding-bottom");
      css += `white-space:pre;line-height:${height}px;width:${outerWidth - borders}px`;
    }
    setStyle(this.#box, css);
  }

  /** Paragraphs after the last word that is needed cannot move it, and are left out. */
  #copyText(needed: number): void {
    const { value } = this.control;
    let count = 0;
    for (let start = 0; start < Math.min(needed, value.length); count++) {
      // Each keeps its newline, which gives an empty one its height.
      const end = value.indexOf("\n", start) + 1 || value.length;
      const text = value.slice(start, end);
      const known = this.#paragraphs[count];
      const node = known?.node ?? this.#addBlock(count);
      if (text !== known?.text) {
        const change = changeBetween(known?.text ?? "", text);
        node.replaceData(change.start, change.end - change.start, change.replacement);
      }
      this.#paragraphs[count] = { node, text, start, end };
      start = end;
    }
    for (const { node } of this.#paragraphs.splice(count)) node.parentElement?.remove();
  }

  #addBlock(index: number): Text {
    const block = this.#box.appendChild(document.createElement("div"));
    // The field is one block, in which only the very first line is indented.
    block.style.cssText = `unicode-bidi:inherit;${index ? "text-indent:0" : ""}`;
    return block.appendChild(new Text());
  }
}
