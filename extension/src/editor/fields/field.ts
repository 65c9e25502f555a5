import type { Edit } from "../../protocol";
import type { Extent } from "../text/changes";

/** One text box, as plain text with offsets, whatever editor is behind it. */
export interface Field {
  readonly element: HTMLElement;
  /** How long after a keystroke the editor still joins a change to the same undo step. */
  readonly undoMergeMs: number;
  read(): string;
  /** For each extent, its boxes in the viewport. `workshop` is where hidden helpers may live. */
  measure(extents: Extent[], workshop: HTMLElement): DOMRect[][];
  caret(): number | undefined;
  /** Resolves when the editor has heard of the selection; false when it cannot be made. */
  select(extent: Extent): Promise<boolean>;
  /** The edits in the order and the pieces in which this field should receive them. */
  steps(edits: Edit[]): Edit[];
  /** Asks the editor to put text in place of the selection. It may do so later, or never. */
  insert(text: string): void;
}
