import type { Edit } from "../../protocol";
import type { Extent } from "../text/changes";
import { wordEdits } from "../text/word-edits";
import type { Field } from "./field";
import { announceInput, paste, pressKey, typeNatively } from "./synthetic-input";
import { TextMap } from "./text-map";
import { nextEvent, pause } from "./waiting";

/** Just over the default grouping delays of the editors whose undo history goes by the clock. */
const UNDO_MERGE_MS = { ".ql-editor": 1050, ".ProseMirror": 550 };
/** Slate reads the selection at most once in 100 ms. */
const SLATE_SELECTION_MS = 120;

/** A contenteditable, plain or run by an editor that keeps its own state. */
export class RichText implements Field {
  readonly undoMergeMs: number;
  #range = new Range();
  #map: TextMap | undefined;
  readonly #changes = new MutationObserver(() => this.#forgetMap());

  constructor(readonly element: HTMLElement) {
    const known = Object.entries(UNDO_MERGE_MS).find(([editor]) => element.matches(editor));
    this.undoMergeMs = known?.[1] ?? 0;
  }

  read(): string {
    return this.#textMap().text;
  }

  measure(extents: Extent[]): DOMRect[][] {
    const map = this.#textMap();
    return extents.map((extent) => map.ranges(extent).flatMap((r) => [...r.getClientRects()]));
  }

  caret(): number | undefined {
    const { focusNode, focusOffset } = this.#selection();
    if (!focusNode || !this.element.contains(focusNode)) return undefined;
    return this.#textMap().offsetOf(focusNode, focusOffset);
  }

  async select(extent: Extent): Promise<boolean> {
    const map = this.#textMap();
    if (map.splitsAtom(extent.start) || map.splitsAtom(extent.end)) return false;
    this.#range = map.range(extent);
    const { startContainer, startOffset, endContainer, endOffset } = this.#range;
    this.#selection().setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
    await nextEvent(document, "selectionchange", 100);
    await pause(this.element.matches("[data-slate-editor]") ? SLATE_SELECTION_MS : 0);
    return true;
  }

  /** Last first, so that the offsets of the others hold. */
  steps(edits: Edit[]): Edit[] {
    return wordEdits(this.read(), edits).reverse();
  }

  insert(text: string): void {
    if (this.element.matches(".public-DraftEditor-content")) {
      // Draft.js ignores beforeinput, and loses track of a DOM that the browser edited.
      if (text) paste(this.element, text);
      else pressKey(this.element, { key: "Backspace", keyCode: 8 });
      return;
    }
    // As for real input, the browser edits only if no editor has claimed the event.
    const inputType = text ? "insertReplacementText" : "deleteContentBackward";
    if (announceInput(this.element, inputType, text, this.#range)) typeNatively(text);
  }

  /** One walk serves everything that is asked between two changes. */
  #textMap(): TextMap {
    if (this.#changes.takeRecords().length) this.#forgetMap();
    if (!this.#map) {
      this.#map = new TextMap(this.element);
      this.#changes.observe(this.element, { childList: true, characterData: true, subtree: true });
    }
    return this.#map;
  }

  #forgetMap(): void {
    this.#map = undefined;
    this.#changes.disconnect();
  }

  /** Chromium shows a selection inside a shadow root only to that root. */
  #selection(): Selection {
    const root = this.element.getRootNode() as Partial<Pick<Document, "getSelection">>;
    return (root.getSelection?.() ?? document.getSelection()) as Selection;
  }
}
