export type Child = Node | string | false | null | undefined;

/** Builds an element. Strings become text nodes, so nothing that a writer types is ever markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const built = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) built.setAttribute(name, value);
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
  const focused = panel.querySelector(":focus")?.textContent;
  fill(panel, ...children);
  if (focused === undefined) return;
  const same = [...panel.querySelectorAll("button")].find((b) => b.textContent === focused);
  (same ?? panel).focus({ preventScroll: true });
}

export function place(box: HTMLElement, { x, y, width, height }: DOMRect): void {
  box.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
}
