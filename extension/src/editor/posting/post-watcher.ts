import { pressKey } from "../fields/synthetic-input";
import type { Session } from "../session";
import {
  clickedPostButton,
  formOf,
  isSideAction,
  mayPost,
  postsField,
  willPost,
} from "./post-controls";

/** How long a site may take to empty or remove the field after a post. */
const CONFIRM_MS = 10_000;
const LOOK_EVERY_MS = 200;

/**
 * Notices a post in the same way in every mode. Only in the prompt mode does it hold one back, and
 * only on warnings that it already has: it never waits for the server.
 */
export class PostWatcher {
  readonly #timers = new Map<Session, ReturnType<typeof setInterval>>();

  constructor(
    /** The sessions that have a draft, the latest first. */
    private readonly drafting: () => Session[],
    private readonly prompt: (session: Session, postAnyway: () => void) => void,
  ) {}

  click(event: Event): void {
    const button = event.isTrusted && this.drafting().length ? clickedPostButton(event) : undefined;
    const session = button && this.drafting().find((s) => postsField(button, s.field.element));
    if (session) this.#attempt(session, event, () => button.click());
  }

  key(event: KeyboardEvent, session: Session): void {
    if (session.posting && /^(Backspace|Delete|x|z)$/.test(event.key)) {
      // If the field empties from here on, the writer did it. That Enter was only a new line.
      session.read();
      session.posting = false;
    }
    if (!session.draft || !mayPost(event)) return;
    const field = session.field.element;
    const holdable = session.mode === "prompt" && willPost(event, field);
    this.#attempt(session, event, holdable ? () => pressAgain(event, field) : undefined);
  }

  submit(event: SubmitEvent): void {
    const { target: form, submitter } = event;
    if (!event.isTrusted || !(form instanceof HTMLFormElement)) return;
    const sessions = this.drafting().filter((session) => formOf(session.field.element) === form);
    if (submitter && isSideAction(submitter)) return;
    const again = (): void => form.requestSubmit(submitter);
    if (sessions.some((session) => this.#hold(session, event, again))) return;
    // A form may leave the page at once, so this is the last chance to report.
    for (const session of sessions) {
      session.posting = true;
      session.end();
    }
  }

  stop(): void {
    for (const timer of this.#timers.values()) clearInterval(timer);
  }

  #attempt(session: Session, event: Event, again?: () => void): void {
    const postAnyway = (): void => {
      this.#awaitPost(session);
      again?.();
    };
    if (!(again && this.#hold(session, event, postAnyway))) this.#awaitPost(session);
  }

  #hold(session: Session, event: Event, postAnyway: () => void): boolean {
    session.read();
    const { draft } = session;
    // Once the page has seen the click or key, holding its submit could lose half a post.
    if (session.posting && event.type === "submit") return false;
    if (session.mode !== "prompt" || !draft?.warnings.length || draft.prompted) return false;
    draft.prompted = true;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.prompt(session, postAnyway);
    return true;
  }

  /** A post shows as the field emptying or leaving the page, which need not fire any event. */
  #awaitPost(session: Session): void {
    session.posting = true;
    const deadline = performance.now() + CONFIRM_MS;
    clearInterval(this.#timers.get(session));
    const timer = setInterval(() => {
      session.read();
      if (session.posting && !session.field.element.checkVisibility()) session.end();
      if (performance.now() > deadline) session.posting = false;
      if (session.posting) return;
      clearInterval(timer);
      this.#timers.delete(session);
    }, LOOK_EVERY_MS);
    this.#timers.set(session, timer);
  }
}

/** Repeats a held Enter. A synthetic key has no default action, so that is done here too. */
function pressAgain({ key, code, ctrlKey, metaKey }: KeyboardEvent, field: HTMLElement): void {
  const enter = { key, code, ctrlKey, metaKey, keyCode: 13 };
  field.focus({ preventScroll: true });
  const unclaimed =
    pressKey(field, enter) && pressKey(field, { ...enter, charCode: 13 }, "keypress");
  pressKey(field, enter, "keyup");
  if (unclaimed && field instanceof HTMLInputElement && field.value) {
    const button = field.form?.querySelector<HTMLElement>("[type=submit], button:not([type])");
    if (button) button.click();
    else field.form?.requestSubmit();
  }
}
