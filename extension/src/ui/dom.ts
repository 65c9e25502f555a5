import { messageOf } from "../link/refusal";

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found as Found;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Runs an action, and says in `outcome` how it went: the text that it returns, or its error. */
export async function attempt(outcome: HTMLElement, action: () => Promise<unknown>): Promise<void> {
  outcome.textContent = "";
  delete outcome.dataset.failed;
  try {
    const said = await action();
    if (typeof said === "string") outcome.textContent = said;
  } catch (error) {
    outcome.dataset.failed = "";
    outcome.textContent = messageOf(error);
  }
}

export function onSubmit(form: HTMLElement, action: () => void): void {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}
