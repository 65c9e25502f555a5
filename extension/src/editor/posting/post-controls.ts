/** Recognises the buttons and keys that post a field's draft. */
import { attributeWords, lineage } from "../fields/flat-tree";

const BUTTON = "button, [role=button], input[type=submit], input[type=button], input[type=image]";
const POST_LABEL =
  /^(add |post |submit )?(post( all)?|reply|comment|send( message)?|submit|publish|tweet|toot|share|save|भेजें|पोस्ट करें)!?$/;
const OTHER_LABEL = /\b(cancel|preview|discard|delete|draft|close|attach|upload)\b/;
/** Further from the field than this, a "Reply" button belongs to some other post. */
const REACH_PX = 240;

/** The post button that a click landed on, if any. */
export function clickedPostButton(click: Event): HTMLElement | undefined {
  const button = click.composedPath().find((n) => n instanceof HTMLElement && n.matches(BUTTON));
  return button instanceof HTMLElement && isPostButton(button) ? button : undefined;
}

export function postsField(button: HTMLElement, field: HTMLElement): boolean {
  const form = formOf(field);
  if (form && formOf(button) === form) return true;
  const around = lineage(button);
  // The button must be in the smallest box that holds the field and any post button.
  const composer = lineage(field).find((box) => around.includes(box) || postButtons(box).length);
  return Boolean(composer && around.includes(composer)) && isNear(button, field);
}

export function formOf(element: HTMLElement): HTMLFormElement | null {
  return (element as HTMLInputElement).form ?? element.closest("form");
}

/** Whether a key can post at all, as Enter does in some fields and not in others. */
export function mayPost(key: KeyboardEvent): boolean {
  return key.key === "Enter" && !key.shiftKey && !key.isComposing && key.keyCode !== 229;
}

/** Whether Enter will post, judged beforehand. Without a worded button, it is the way to send. */
export function willPost(key: KeyboardEvent, field: HTMLElement): boolean {
  if (key.ctrlKey || key.metaKey) return true;
  if (
    field.matches("[aria-expanded=true], [aria-activedescendant]:not([aria-activedescendant=''])")
  ) {
    return false;
  }
  if (field.matches("input, [enterkeyhint=send], [aria-multiline=false]")) return true;
  const form = formOf(field);
  const composer = lineage(field).find((box) => postButtons(box).length);
  return !(composer ? postButtons(composer) : []).some(
    (button) =>
      /\p{L}/u.test(wording(button)) &&
      ((form && formOf(button) === form) || isNear(button, field)),
  );
}

function postButtons(box: Element): HTMLElement[] {
  return [...box.querySelectorAll<HTMLElement>(BUTTON)].filter(isPostButton);
}

function isPostButton(button: HTMLElement): boolean {
  const labels = [wording(button), attributeWords(button, ["aria-label"])];
  if (labels.some((label) => POST_LABEL.test(label))) return true;
  return button.matches("[type=submit]") && !isSideAction(button);
}

/** A submit button such as "Preview", which sends the form without posting it. */
export function isSideAction(button: HTMLElement): boolean {
  return OTHER_LABEL.test(`${wording(button)} ${attributeWords(button, ["aria-label"])}`);
}

function wording(button: HTMLElement): string {
  const text =
    button instanceof HTMLInputElement ? button.value || button.type : button.textContent;
  return (text ?? "").trim().toLowerCase();
}

function isNear(button: Element, field: Element): boolean {
  const [a, b] = [button.getBoundingClientRect(), field.getBoundingClientRect()];
  return (
    Math.max(a.top - b.bottom, b.top - a.bottom, a.left - b.right, b.left - a.right) < REACH_PX
  );
}
