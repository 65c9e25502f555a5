/** The events that only a person can cause. `input` is not one: `execCommand` fires it as trusted. */
const EDITING = ["beforeinput", "keydown", "paste", "cut", "drop"];
/** How long an editor may take to apply an input. */
const APPLY_MS = 2000;

/** Tells the writer's changes to a field from those of the page's scripts. */
export class RealInput {
  typedAt = Number.NEGATIVE_INFINITY;
  composing = false;
  /** Whether the last input was an undo. */
  undoing = false;
  #deadline = 0;
  #used = false;

  constructor(field: HTMLElement, signal: AbortSignal) {
    const options = { capture: true, signal };
    for (const type of EDITING) {
      field.addEventListener(type, (event) => event.isTrusted && this.#hear(event), options);
    }
    // Chromium does not mark a real compositionend as trusted.
    for (const type of ["compositionstart", "compositionend", "blur"]) {
      const follow = (event: Event): void => {
        this.composing = type === "compositionstart" && event.isTrusted;
      };
      field.addEventListener(type, follow, options);
    }
  }

  /** Counts the next change as the writer's, such as an emoji that they picked from a menu. */
  expectChange(): void {
    this.#deadline = performance.now() + APPLY_MS;
    this.#used = false;
  }

  /** Whether the change just seen is the writer's. One input covers the changes of one frame. */
  causedChange(): boolean {
    if (performance.now() > this.#deadline) return false;
    this.#used = true;
    this.typedAt = performance.now();
    requestAnimationFrame(() => {
      if (this.#used) this.#deadline = 0;
    });
    return true;
  }

  #hear(event: Event): void {
    if (event instanceof KeyboardEvent) {
      const edits = /^(.|Enter|Backspace|Delete)$/u.test(event.key);
      if (!edits) return;
      this.undoing = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.keyCode === 90;
    } else this.undoing = (event as InputEvent).inputType === "historyUndo";
    this.typedAt = performance.now();
    this.expectChange();
  }
}
