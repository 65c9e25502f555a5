import { changeBetween, type Extent } from "../text/changes";

/** Everything that decides where a glyph lands. */
const COPIED = `font-family font-size font-style font-weight font-stretch font-variant font-kerning
  font-feature-settings font-variation-settings font-optical-sizing font-size-adjust line-height
  letter-spacing word-spacing text-align text-align-last text-indent text-transform text-rendering
  direction unicode-bidi tab-size white-space-collapse text-wrap word-break overflow-wrap line-break
  hyphens padding-top padding-right padding-bottom padding-left`.split(/\s+/);

/** An invisible copy of a textarea or input, whose own text has no Range to measure. */
export class Twin {
  readonly #box = document.createElement("div");
  readonly #text = this.#box.appendChild(new Text());
  #css = "";

  constructor(private readonly control: HTMLTextAreaElement | HTMLInputElement) {}

  measure(extents: Extent[], workshop: HTMLElement): DOMRect[][] {
    const { control } = this;
    const outer = control.getBoundingClientRect();
    const style = getComputedStyle(control);
    const zoom = control.currentCSSZoom ?? 1;
    // offsetWidth is rounded, so a difference of under a pixel is no transform.
    const unscaled = Math.abs(outer.width / zoom - control.offsetWidth) < 1;
    const scale = unscaled ? 1 : outer.width / zoom / control.offsetWidth;
    this.#copyStyle(style, outer.width / zoom / scale, zoom);
    this.#copyText(Math.max(...extents.map((extent) => extent.end)));
    if (this.#box.parentNode !== workshop) workshop.replaceChildren(this.#box);

    const origin = this.#box.getBoundingClientRect();
    const left = outer.left + (control.clientLeft - control.scrollLeft) * zoom * scale;
    const top = outer.top + (control.clientTop - control.scrollTop) * zoom * scale;
    const range = new Range();
    return extents.map(({ start, end }) => {
      range.setStart(this.#text, Math.min(start, this.#text.length));
      range.setEnd(this.#text, Math.min(end, this.#text.length));
      return Array.from(range.getClientRects(), ({ x, y, width, height }) => {
        const [dx, dy] = [(x - origin.x) * scale, (y - origin.y) * scale];
        return new DOMRect(left + dx, top + dy, width * scale, height * scale);
      });
    });
  }

  #copyStyle(style: CSSStyleDeclaration, outerWidth: number, zoom: number): void {
    const { control } = this;
    const pixels = (name: string): number => Number.parseFloat(style.getPropertyValue(name));
    const borders = pixels("border-left-width") + pixels("border-right-width");
    const scrollbar = control.offsetWidth - control.clientWidth - borders;
    let css = COPIED.map((name) => `${name}:${style.getPropertyValue(name)};`).join("");
    css += `zoom:${zoom};width:${outerWidth - borders - (scrollbar < 2 ? 0 : scrollbar)}px;`;
    if (control instanceof HTMLInputElement) {
      // An input centres its one line. Firefox leaves the side padding out of its clientWidth.
      const height = control.clientHeight - pixels("padding-top") - pixels("padding-bottom");
      css += `white-space:pre;line-height:${height}px;width:${outerWidth - borders}px`;
    }
    if (css !== this.#css) this.#box.style.cssText = css;
    this.#css = css;
  }

  /** Later paragraphs cannot move a word, and an unchanged twin needs no new layout. */
  #copyText(needed: number): void {
    const { value } = this.control;
    const paragraphEnd = value.indexOf("\n", needed);
    const text = paragraphEnd < 0 ? value : value.slice(0, paragraphEnd);
    if (text === this.#text.data) return;
    const { start, end, replacement } = changeBetween(this.#text.data, text);
    this.#text.replaceData(start, end - start, replacement);
  }
}
