import type { Edit } from "../../protocol";
import { applyEdits, changeBetween, type Extent } from "../text/changes";
import type { Field } from "./field";
import { typeNatively } from "./synthetic-input";
import { Twin } from "./twin";

/** A textarea or a one-line input. */
export class TextControl implements Field {
  readonly undoMergeMs = 0;
  readonly #twin: Twin;

  constructor(readonly element: HTMLTextAreaElement | HTMLInputElement) {
    this.#twin = new Twin(element);
  }

  read(): string {
    return this.element.value;
  }

  measure(extents: Extent[], workshop: HTMLElement): DOMRect[][] {
    return this.#twin.measure(extents, workshop);
  }

  caret(): number | undefined {
    return this.element.selectionEnd ?? undefined;
  }

  async select({ start, end }: Extent): Promise<boolean> {
    this.element.setSelectionRange(start, end);
    return true;
  }

  /** Plain text has no formatting to lose, so all the edits become one, and one undo step. */
  steps(edits: Edit[]): Edit[] {
    return [changeBetween(this.read(), applyEdits(this.read(), edits))];
  }

  insert(text: string): void {
    typeNatively(text);
  }
}
