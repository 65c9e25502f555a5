import type { Draft } from "../draft/draft";
import { type Fix, removalOf, rewriteOfAll } from "../draft/fixes";
import { diff } from "./diff";
import { button, element, refill } from "./elements";
import { gauge, type Scale } from "./gauge";
import { explain } from "./wording";

export interface PromptActions {
  edit(): void;
  accept(fix: Fix): void;
  post(): void;
}

/** The question before a flagged draft is posted. */
export class Prompt {
  readonly element = element("dialog", {
    class: "panel prompt",
    role: "alertdialog",
    "aria-labelledby": "question",
    "aria-describedby": "reason",
    tabindex: "-1",
  });
  #asked: { draft: Draft; question: string; actions: PromptActions } | undefined;
  #shown: unknown;

  constructor(private readonly scale: Scale) {
    this.element.addEventListener("cancel", (event) => {
      event.preventDefault();
      this.#choose((actions) => actions.edit());
    });
    // The Enter that was held back must not answer the question by repeating.
    this.element.addEventListener("keydown", (key) => key.repeat && key.preventDefault());
  }

  get open(): boolean {
    return this.#asked !== undefined;
  }

  ask(draft: Draft, question: string, actions: PromptActions): void {
    this.#asked = { draft, question, actions };
    this.#shown = undefined;
    this.update();
    this.element.showModal();
  }

  /** Rewrites may arrive after the question. Once one is offered, it stays as it is. */
  update(): void {
    const [warning] = this.#asked?.draft.warnings ?? [];
    if (!this.#asked || !warning) return;
    const { draft, question } = this.#asked;
    const rewrite = rewriteOfAll(draft, draft.warnings);
    const waiting = !rewrite && (draft.rewriting || draft.status === "checking");
    const stage = rewrite ? "rewrite" : waiting;
    if (this.#shown === stage || this.#shown === "rewrite") return;
    this.#shown = stage;
    const fix = rewrite ?? removalOf(draft, draft.warnings);
    const advice = !rewrite && draft.rewrites?.advice;
    const choice = (label: string, style: string, act: (actions: PromptActions) => void): Node =>
      button({ class: style }, () => this.#choose(act), label);
    refill(
      this.element,
      element(
        "div",
        { class: "heading" },
        element("strong", { id: "question" }, question),
        draft.intensity !== null && gauge(draft.intensity, this.scale),
      ),
      element("p", { id: "reason" }, explain(warning).join(". ")),
      advice && element("p", { class: "advice" }, advice),
      waiting
        ? element("p", { class: "waiting" }, "Looking for a milder way to say it…")
        : element("div", { class: "preview" }, diff(fix)),
      element(
        "div",
        { class: "actions" },
        choice("Edit", "outlined", (actions) => actions.edit()),
        !waiting &&
          choice(rewrite ? "Use the rewrite" : "Remove the sentence", "primary", (actions) =>
            actions.accept(fix),
          ),
        choice("Post anyway", "outlined", (actions) => actions.post()),
      ),
    );
  }

  close(): void {
    this.#asked = undefined;
    this.element.close();
  }

  /** Only the first answer counts, so a post goes exactly once. */
  #choose(act: (actions: PromptActions) => void): void {
    const actions = this.#asked?.actions;
    this.close();
    if (actions) act(actions);
  }
}
