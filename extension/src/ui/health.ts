import type { LinkState } from "../link/server-link";

export type Health = [level: "good" | "bad" | "neutral", words: string];

export function healthOf(link: LinkState | null): Health {
  if (link?.problem) return ["bad", `Not checking. ${link.problem.message}`];
  return link?.connected ? ["good", "Connected"] : ["neutral", "Connecting…"];
}

export function showHealth(element: HTMLElement, [level, words]: Health): void {
  element.dataset.health = level;
  // A live region repeats itself whenever its text is set.
  if (element.textContent !== words) element.textContent = words;
}
