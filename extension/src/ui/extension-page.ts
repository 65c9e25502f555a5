/** What the popup and the options page both do. */

import { OVERVIEW_PORT, type Overview, request } from "../messages";
import { matchPattern } from "../sites";
import { byId } from "./dom";
import { experimentControls } from "./experiment-controls";
import { type Health, healthOf } from "./health";

export function watchOverview(show: (overview: Overview) => void): void {
  const port = chrome.runtime.connect({ name: OVERVIEW_PORT });
  port.onMessage.addListener(show);
  port.onDisconnect.addListener(() => {
    if (!chrome.runtime.lastError) watchOverview(show);
  });
}

export function overallHealth({ paused, link }: Overview): Health {
  if (paused) return ["neutral", "Paused. Nothing is being checked."];
  if (link?.connected && link.config?.mode === "off" && !link.config.measuring) {
    return ["neutral", "Not checking. The server has switched nudges off."];
  }
  return healthOf(link);
}

/** Call it straight from a click: browsers ask for a permission only then. */
export async function switchSite(site: string, on: boolean): Promise<void> {
  const permitted = !on || chrome.permissions.request({ origins: [matchPattern(site)] });
  // Saved before the answer, because the browser's prompt may close the popup.
  await request("switchSite", site, on);
  if (!(await permitted)) throw new Error("The browser did not give access to that site.");
}

export function hasAccess(site: string): Promise<boolean> {
  return chrome.permissions.contains({ origins: [matchPattern(site)] });
}

export function experimentSection(): (overview: Overview) => void {
  const update = experimentControls(byId("experiment"), {
    optOut: (optedOut) => request("optOut", optedOut),
    forget: () => request("forget"),
  });
  return ({ link, experimentSeen }) => {
    update(link?.config ?? null);
    if (link?.config?.measuring && !experimentSeen && !document.hidden) {
      void request("prefer", { experimentSeen: true });
    }
  };
}
