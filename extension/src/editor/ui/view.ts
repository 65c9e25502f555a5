import type { Draft, Warning } from "../draft/draft";
import type { Fix } from "../draft/fixes";
import type { EditorOptions } from "../options";
import type { Session } from "../session";
import { Card } from "./card";
import { aboutDraft, aboutFailure, aboutWarning, type CardActions } from "./card-contents";
import { setAttributes } from "./elements";
import { Layer } from "./layer";
import { Meter } from "./meter";
import { Overlay } from "./overlay";
import { Prompt } from "./prompt";
import { announcement, progress } from "./signals";

/** What the open card is about. It closes when the text is no longer this one. */
interface Topic {
  text: string;
  start?: number;
  failed?: Fix;
}

/** Shows the session that has focus, and turns the writer's clicks and keys into its actions. */
export class View {
  #session: Session | undefined;
  #topic: Topic | undefined;
  #rewrites: Draft["rewrites"] = null;
  readonly #layer = new Layer();
  readonly #card = new Card();
  readonly #prompt: Prompt;
  readonly #overlay: Overlay;
  readonly #actions: CardActions = {
    accept: (fix) => void this.#accept(fix),
    answer: (warning, answer) => {
      this.#close();
      this.#session?.answer(warning, answer);
    },
    select: (warning) => this.#open(warning),
    askForPrivate: () => this.options.privateMessages?.ask(),
  };

  constructor(private readonly options: EditorOptions) {
    const meter = new Meter(options.intensity, (click) => {
      if (this.#topic) this.#close();
      else this.#open(undefined, click.detail === 0);
    });
    this.#overlay = new Overlay(this.#layer, meter, this.#card, () => {
      if (this.#session?.field.element.isConnected === false) this.#session.end();
      this.#signal();
    });
    this.#prompt = new Prompt(options.intensity);
    this.#layer.surface.append(this.#prompt.element);
  }

  show(session: Session): void {
    if (session !== this.#session) this.#topic = undefined;
    this.#session = session;
    this.#layer.attach(session.field.element);
    this.update();
  }

  update(): void {
    const session = this.#session;
    const draft = session?.mode === "off" ? undefined : session?.draft;
    if (!draft) this.#prompt.close();
    this.#prompt.update();
    if (session?.attended && draft) {
      if (draft.text !== this.#topic?.text) this.#topic = undefined;
      const selected = this.#fillCard(session, draft);
      if (!this.#layer.host.isConnected) this.#layer.attach(session.field.element);
      this.#overlay.show({ field: session.field, draft, selected });
      if (draft.underlined().length) session.shown();
      if (draft.status !== "checking") this.#layer.announce(announcement(draft));
    } else {
      this.#topic = undefined;
      this.#card.hide();
      this.#overlay.clear();
    }
    this.#signal();
  }

  prompt(session: Session, post: () => void): void {
    if (!session.draft) return;
    this.#topic = undefined;
    this.show(session);
    session.shown();
    this.#prompt.ask(session.draft, session.question, {
      edit: () => session.field.element.focus({ preventScroll: true }),
      accept: this.#actions.accept,
      post,
    });
  }

  /** A click on the page opens the card if it was on an underline, and closes it otherwise. */
  click(event: MouseEvent): void {
    const inField = event.composedPath().includes(this.#session?.field.element as EventTarget);
    const warning = this.#overlay.underlines.at(event.clientX, event.clientY);
    if (inField && warning && event.detail === 1) this.#open(warning);
    else if (this.#topic) this.#close();
  }

  /** Takes the keys that are ours, and says whether this was one. */
  key(event: KeyboardEvent): boolean {
    const session = this.#session;
    if (this.#prompt.open || event.isComposing || !session?.attended) return false;
    if (!session.draft || session.mode === "off") return false;
    const { key, code, altKey, shiftKey, ctrlKey } = event;
    if (code === "KeyR" && altKey && shiftKey && !ctrlKey) this.#open(undefined, true);
    else if (key === "Escape" && this.#topic) this.#close();
    else if (this.#card.focused && ["Tab", "ArrowDown", "ArrowUp"].includes(key)) {
      this.#card.step(shiftKey || key === "ArrowUp" ? -1 : 1);
    } else return false;
    event.preventDefault();
    event.stopImmediatePropagation();
    return true;
  }

  contains(node: Node | null): boolean {
    return this.#layer.contains(node);
  }

  remove(): void {
    this.#session = undefined;
    this.update();
    this.#layer.host.remove();
  }

  #fillCard(session: Session, draft: Draft): Warning | undefined {
    const [card, topic, scale] = [this.#card, this.#topic, this.options.intensity];
    if (!topic) {
      if (card.focused) session.field.element.focus({ preventScroll: true });
      card.hide();
      return undefined;
    }
    const warning = draft.warnings.find(({ start }) => start === topic.start) ?? draft.warnings[0];
    if (!card.aimedAt) this.#rewrites = draft.rewrites;
    const waiting = draft.rewriting && !this.#rewrites?.suggestions.length;
    card.show([topic, warning, draft.status, session.mode, this.#rewrites, waiting], () => {
      if (topic.failed) return aboutFailure(topic.failed);
      if (!warning) return aboutDraft(draft, scale, this.#actions);
      return aboutWarning(draft, warning, session.mode !== "underline", scale, this.#actions);
    });
    return warning;
  }

  /** With no warning given, opens on the one at or after the caret. */
  #open(warning?: Warning, byKey = false): void {
    const session = this.#session;
    session?.read();
    if (!session?.draft || session.input.composing) return;
    const caret = session.field.caret() ?? 0;
    const underlined = session.draft.underlined();
    const chosen = warning ?? underlined.find(({ end }) => end >= caret) ?? underlined[0];
    this.#topic = { text: session.draft.text, start: chosen?.start };
    this.update();
    if (byKey) this.#card.step(1);
  }

  #close(): void {
    this.#topic = undefined;
    this.update();
  }

  async #accept(fix: Fix): Promise<void> {
    const session = this.#session;
    if (!session) return;
    const byKey = this.#card.focused;
    this.#topic = undefined;
    if (await session.accept(fix)) this.#layer.announce("Changed. Undo brings your words back.");
    else if (session === this.#session && session.draft?.text === fix.text) {
      this.#topic = { text: fix.text, failed: fix };
      this.update();
      this.#layer.announce("This box did not take the change. The card offers to copy it.");
      if (byKey) this.#card.step(1);
    }
  }

  #signal(): void {
    const { host } = this.#layer;
    const state = progress(
      this.#session,
      this.#overlay.pending && host.dataset.state !== "settled",
    );
    const revision = String(this.#session?.checker.revision ?? 0);
    setAttributes(host, { "data-state": state, "data-revision": revision });
  }
}
