import type { Extent } from "../text/changes";

/** A stretch of the text: part of a text node, or an atom such as a mention chip or emoji image. */
interface Piece extends Extent {
  node: Text | Element;
  /** Where in a text node the piece begins. */
  offset: number;
}

const BLOCK = /^(P|DIV|LI|UL|OL|H\d|BLOCKQUOTE|PRE|TR|TD|TH|DD|DT|SECTION|FIGURE|FIGCAPTION|HR)$/;
const NOT_TEXT = "style, script, [hidden], [data-slate-placeholder], .ProseMirror-widget";
/** Editors park the caret on these zero-width characters, which are not in their own state. */
const VISIBLE_RUN = /[^\ufeff\u2060]+/g;

/** A rich editor's text, with one newline for each block, and the way back to its nodes. */
export class TextMap {
  text = "";
  readonly #pieces: Piece[] = [];
  readonly #keepsNewlines: boolean;
  #lineOpen = false;
  #newlinesOwed = 0;

  constructor(private readonly root: HTMLElement) {
    this.#keepsNewlines = getComputedStyle(root).whiteSpaceCollapse !== "collapse";
    this.#readChildren(root, this.#keepsNewlines);
  }

  /** The range of an extent. An atom is taken whole. */
  range({ start, end }: Extent): Range {
    const range = new Range();
    const last = this.#pieces.findLast((piece) => piece.start < end) ?? this.#pieces[0];
    const first = start === end ? last : this.#pieces.find((piece) => piece.end > start);
    if (!first || !last) range.selectNodeContents(this.root);
    else if (start === end && start > last.end) {
      const next = this.#pieces.find((piece) => piece.start >= start);
      range.setStart(...(next ? pointIn(next, start, 0) : pointIn(last, start, 1)));
    } else {
      range.setStart(...pointIn(first, start, start < first.end ? 0 : 1));
      if (start < end) range.setEnd(...pointIn(last, end, 1));
    }
    return range;
  }

  /** One range for each piece of an extent, so that no box of a whole element is measured. */
  ranges({ start, end }: Extent): Range[] {
    return this.#pieces
      .filter((piece) => piece.start < end && start < piece.end)
      .map((piece) => {
        const range = new Range();
        range.setStart(...pointIn(piece, start, 0));
        range.setEnd(...pointIn(piece, end, 1));
        return range;
      });
  }

  splitsAtom(offset: number): boolean {
    return this.#pieces.some(
      (piece) => piece.node instanceof Element && piece.start < offset && offset < piece.end,
    );
  }

  offsetOf(node: Node, offset: number): number {
    const caret = new Range();
    caret.setStart(node, offset);
    const piece = this.#pieces.findLast((p) => caret.comparePoint(...pointIn(p, p.start, 0)) <= 0);
    if (piece?.node !== node) return piece?.end ?? 0;
    return Math.min(piece.start + offset - piece.offset, piece.end);
  }

  #readChildren(parent: Element, keepsNewlines: boolean): void {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) this.#readText(node as Text, keepsNewlines);
      else if (node.nodeType === Node.ELEMENT_NODE) this.#read(node as HTMLElement, keepsNewlines);
    }
  }

  #read(element: HTMLElement, keepsNewlines: boolean): void {
    const name = element.tagName;
    if (name === "BR") {
      this.#endLine();
      return;
    }
    if (element.matches(NOT_TEXT)) return;
    const block = BLOCK.test(name);
    if (block && this.#lineOpen) this.#endLine();
    if (name === "IMG") this.#add(element, 0, element.getAttribute("alt") ?? "");
    else if (element.contentEditable === "false") {
      this.#add(element, 0, element.textContent?.match(VISIBLE_RUN)?.join("") ?? "");
    } else {
      const own = element.style?.whiteSpace.startsWith("pre") || name === "PRE";
      this.#readChildren(element, keepsNewlines || own);
    }
    if (block && this.#lineOpen) this.#endLine();
  }

  #readText(node: Text, keepsNewlines: boolean): void {
    const { data } = node;
    // Indentation between blocks in the page's source is not rendered.
    if (!keepsNewlines && !this.#lineOpen && /^[ \t\n]*$/.test(data)) return;
    for (const { index, 0: run } of data.matchAll(VISIBLE_RUN)) {
      this.#add(node, index, keepsNewlines ? run : run.replace(/[\t\n]/g, " "));
    }
  }

  #add(node: Text | Element, offset: number, text: string): void {
    if (!text) return;
    this.text += "\n".repeat(this.#newlinesOwed);
    const start = this.text.length;
    // Browsers write a no-break space wherever a typed space would collapse.
    this.text += text.replaceAll("\u00a0", " ");
    this.#pieces.push({ node, offset, start, end: this.text.length });
    this.#newlinesOwed = 0;
    this.#lineOpen = true;
  }

  #endLine(): void {
    this.#newlinesOwed++;
    this.#lineOpen = false;
  }
}

/** The DOM position of an offset. `side` picks before (0) or after (1) an atom. */
function pointIn({ node, offset, start, end }: Piece, at: number, side: 0 | 1): [Node, number] {
  if (node instanceof Text) return [node, offset + Math.min(Math.max(at, start), end) - start];
  const parent = node.parentNode as ParentNode;
  return [parent, [...parent.childNodes].indexOf(node) + side];
}
