export type Child = Node | string | false | null | undefined;

/** Builds an element. Strings become text nodes, so nothing that a writer types is ever markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const built = document.createElement(tag);
  setAttributes(built, attributes);
  fill(built, ...children);
  return built;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** A button that only a person can press: the page's scripts can reach into our shadow root. */
export function button(
  attributes: Record<string, string>,
  action: (click: MouseEvent) => void,
  ...children: Child[]
): HTMLButtonElement {
  const built = element("button", { type: "button", ...attributes }, ...children);
  built.addEventListener("click", (click) => {
    // The second half of a double click was aimed at whatever stood here before.
    if (click.isTrusted && click.detail < 2) action(click);
  });
  return built;
}

/** Replaces a panel's contents, and keeps keyboard focus on the button of the same name. */
export function refill(panel: HTMLElement, ...children: Child[]): void {
  const nameOf = (control: Element): string | null => control.ariaLabel ?? control.textContent;
  const focused = panel.querySelector(":focus");
  fill(panel, ...children);
  if (!focused) return;
  const same = [...panel.querySelectorAll("button")].find((b) => nameOf(b) === nameOf(focused));
  (same ?? panel).focus({ preventScroll: true });
}

/** Writes only what differs, because even an equal value makes the browser restyle. */
export function setAttributes(target: Element, attributes: Record<string, string>): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (target.getAttribute(name) !== value) target.setAttribute(name, value);
  }
}

const styles = new WeakMap<HTMLElement, string>();

/** The same for an inline style, which a strict content policy refuses as an attribute. */
export function setStyle(target: HTMLElement, css: string): void {
  if (styles.get(target) !== css) target.style.cssText = css;
  styles.set(target, css);
}
