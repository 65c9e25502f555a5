import type { Edit } from "../../protocol";
import { applyEdits, shiftCaret } from "../text/changes";
import type { Field } from "./field";
import { focusedElement } from "./flat-tree";
import { undo } from "./synthetic-input";
import { pause, until } from "./waiting";

/** Changes a field through its editor, checks the outcome, and makes it one step to undo. */
export class Replacer {
  busy = false;
  /** The texts that the last replacement went through, the original first. */
  #trail: string[] = [];

  /** `typedAt` gives the time of the writer's last input, which must never be undone. */
  constructor(
    private readonly field: Field,
    private readonly typedAt: () => number,
  ) {}

  /** Applies edits made for `text`. When it answers false, the draft is as the writer left it. */
  replace(text: string, edits: Edit[]): Promise<boolean> {
    return this.#exclusively(async () => {
      const { field } = this;
      const typedAt = this.typedAt();
      const caret = field.caret() ?? text.length;
      field.element.focus({ preventScroll: true });
      await pause(typedAt + field.undoMergeMs - performance.now());
      if (field.read() !== text) return false;
      this.#trail = [];
      let done = true;
      for (const step of field.steps(edits)) done &&= await this.#apply(step, typedAt);
      if (this.typedAt() !== typedAt) return done;
      if (!done) await this.#rewind(text);
      const at = Math.min(done ? shiftCaret(caret, edits) : caret, field.read().length);
      if (focusedElement() === field.element) await field.select({ start: at, end: at });
      return done;
    });
  }

  /** Whether an undo has stopped between two steps of a replacement. */
  isHalfUndone(text: string): boolean {
    return this.#trail.indexOf(text) > 0;
  }

  finishUndo(): Promise<void> {
    return this.#exclusively(() => this.#rewind(this.#trail[0] ?? ""));
  }

  async #apply(step: Edit, typedAt: number): Promise<boolean> {
    const { field } = this;
    const before = field.read();
    const undisturbed = (): boolean =>
      this.typedAt() === typedAt && focusedElement() === field.element && field.read() === before;
    if (!(undisturbed() && (await field.select(step)) && undisturbed())) return false;
    this.#trail.push(before);
    field.insert(step.replacement);
    // Some editors apply late, so a second attempt could put the text in twice.
    const expected = evenlySpaced(applyEdits(before, [step]));
    const arrived = (): boolean => evenlySpaced(field.read()) === expected;
    // Looking twice catches an editor that takes the change back.
    return (await until(arrived)) && (await until(arrived));
  }

  async #rewind(original: string): Promise<void> {
    const { field } = this;
    const typedAt = this.typedAt();
    for (let steps = this.#trail.length; steps > 0; steps--) {
      const before = field.read();
      if (before === original || this.typedAt() !== typedAt) return;
      undo(field.element);
      await until(() => field.read() !== before);
    }
  }

  async #exclusively<T>(work: () => Promise<T>): Promise<T> {
    this.busy = true;
    try {
      return await work();
    } finally {
      this.busy = false;
    }
  }
}

/** Browsers tidy the spaces next to an edit, and an emptied last line reads as no line. */
function evenlySpaced(text: string): string {
  return text
    .replace(/ +/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .trim();
}
