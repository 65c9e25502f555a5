/** What the card says, for each thing that it can be about. */
import type { Draft, Warning } from "../draft/draft";
import { type Fix, removalOf, rewriteOfAll, rewritesFor } from "../draft/fixes";
import { applyEdits } from "../text/changes";
import { diff, outcome } from "./diff";
import { button, type Child, element } from "./elements";
import { gauge, type Scale, spoken } from "./gauge";
import { explain, UNCHECKED } from "./wording";

export interface CardActions {
  accept(fix: Fix): void;
  answer(warning: Warning, answer: "dismissed" | "allowed"): void;
  select(warning: Warning): void;
  askForPrivate(): void;
}

export function aboutWarning(
  draft: Draft,
  warning: Warning,
  withFixes: boolean,
  scale: Scale,
  actions: CardActions,
): Child[] {
  const [title, detail] = explain(warning);
  const { warnings, intensity } = draft;
  const position = warnings.indexOf(warning);
  const next = warnings[position + 1] ?? warnings[0] ?? warning;
  const rewrites = withFixes ? rewritesFor(draft, warning) : [];
  const all = rewrites[0]?.partial ? rewriteOfAll(draft, draft.underlined()) : undefined;
  return [
    heading(title, intensity !== null && gauge(intensity, scale)),
    element("p", {}, detail),
    ...rewrites.map((fix) => rewrite(fix, scale, actions)),
    ...(withFixes && !rewrites.length ? withoutRewrite(draft, warning, actions) : []),
    element(
      "div",
      { class: "actions" },
      all && button({ class: "primary" }, () => actions.accept(all), "Fix all"),
      button({}, () => actions.answer(warning, "dismissed"), "Dismiss"),
      button({}, () => actions.answer(warning, "allowed"), "This is not hateful"),
      warnings.length > 1 &&
        button(
          {
            class: "next",
            "aria-label": `Warning ${position + 1}/${warnings.length}. Show the next`,
          },
          () => actions.select(next),
          `${position + 1}/${warnings.length} ›`,
        ),
    ),
  ];
}

export function aboutDraft(draft: Draft, scale: Scale, actions: CardActions): Child[] {
  const { status, intensity } = draft;
  if (status === "checking") return [heading("Checking…")];
  if (status !== "checked") {
    const ask = button({ class: "primary" }, actions.askForPrivate, "Check private messages…");
    return [
      heading("Not checked"),
      element("p", {}, UNCHECKED[status]),
      status === "private" && element("div", { class: "actions" }, ask),
    ];
  }
  if (draft.excused) {
    return [heading("Marked as not hateful"), element("p", {}, "This browser remembers that.")];
  }
  return [
    heading("Nothing to flag", intensity !== null && gauge(intensity, scale)),
    element("p", {}, "Tonedown looks for attacks on people and groups, and flags none here."),
  ];
}

/** For a field that would not take a fix. */
export function aboutFailure(fix: Fix): Child[] {
  const text = applyEdits(fix.text, fix.edits);
  const copyable = element("p", { class: "copyable", dir: "auto", tabindex: "0" }, text);
  const copy = button(
    { class: "primary" },
    async () => {
      try {
        await navigator.clipboard.writeText(text);
      } catch {
        // Pages on plain HTTP, and most frames, have no clipboard API.
        getSelection()?.selectAllChildren(copyable);
        if (!document.execCommand("copy")) return;
      }
      copy.textContent = "Copied";
    },
    "Copy the rewrite",
  );
  return [
    heading("This box did not take the change"),
    element("p", {}, "You can copy the rewrite and paste it in yourself."),
    copyable,
    element("div", { class: "actions" }, copy),
  ];
}

function heading(title: string, aside?: Child): HTMLElement {
  return element("div", { class: "heading" }, element("strong", {}, title), aside);
}

function rewrite(fix: Fix, scale: Scale, actions: CardActions): HTMLElement {
  const intensity = fix.intensity ?? 1;
  const when = fix.partial ? " with all fixed" : "";
  const name = `Use rewrite: ${outcome(fix) || "leave the sentence out"} (${spoken(intensity, scale)}${when})`;
  const accept = button({ "aria-label": name }, () => actions.accept(fix), "Use rewrite");
  return offer(fix, gauge(intensity, scale), when, accept);
}

/** A diff with its button, which the style sheet stretches over the whole box. */
function offer(fix: Fix, ...footer: Child[]): HTMLElement {
  return element(
    "div",
    { class: "rewrite" },
    diff(fix),
    element("div", { class: "after" }, ...footer),
  );
}

function withoutRewrite(draft: Draft, warning: Warning, actions: CardActions): Child[] {
  if (draft.rewriting || draft.status === "checking") {
    return [element("p", { class: "waiting" }, "Looking for a milder way to say it…")];
  }
  const fix = removalOf(draft, [warning]);
  const advice = draft.rewrites?.advice;
  return [
    advice && element("p", { class: "advice" }, advice),
    offer(
      fix,
      button({}, () => actions.accept(fix), "Remove the sentence"),
    ),
  ];
}
