/** Puts the content scripts where the writer has switched Tonedown on. */

import { STANDING_CHANGED } from "../messages";
import { isDefault, matchPattern, type Switches } from "../sites";

const ID = "added-sites";
const EDITOR_SCRIPT = "content.js";

let turn: Promise<unknown> = Promise.resolve();

/** Covers future pages of the sites that the writer added, and returns their patterns. */
export function registerAddedSites(switches: Switches): Promise<string[]> {
  const registration = turn.then(async () => {
    const matches = await permittedPatterns(switches);
    await chrome.scripting.unregisterContentScripts();
    if (matches.length === 0) return matches;
    await chrome.scripting.registerContentScripts([
      {
        id: ID,
        js: [EDITOR_SCRIPT],
        matches,
        allFrames: true,
        matchOriginAsFallback: true,
        runAt: "document_start",
      },
    ]);
    return matches;
  });
  // Two registrations at once would collide on the id.
  turn = registration.catch(() => {});
  return registration;
}

async function permittedPatterns(switches: Switches): Promise<string[]> {
  const added = Object.keys(switches).filter((site) => switches[site] && !isDefault(site));
  const patterns = [...new Set(added.map(matchPattern))];
  const permitted = await Promise.all(
    patterns.map((pattern) => chrome.permissions.contains({ origins: [pattern] })),
  );
  return patterns.filter((_, index) => permitted[index]);
}

/** Reaches pages that are open already, so that nobody reloads and loses a draft. */
export async function injectNow(patterns: string[], files = [EDITOR_SCRIPT]): Promise<void> {
  if (patterns.length === 0) return;
  // Not awaited: a frozen tab answers only once it is shown again.
  for (const { id: tabId } of await chrome.tabs.query({ url: patterns })) {
    if (tabId === undefined) continue;
    chrome.scripting.executeScript({ target: { tabId, allFrames: true }, files }).catch(() => {});
  }
}

/** After an update, open tabs hold scripts that can no longer reach the worker. */
export async function injectEverywhere(switches: Switches): Promise<void> {
  for (const { matches = [], js } of chrome.runtime.getManifest().content_scripts ?? []) {
    // Firefox reports these files as full addresses.
    await injectNow(
      matches,
      js?.map((file) => new URL(file, location.href).pathname),
    );
  }
  await injectNow(await registerAddedSites(switches));
}

export async function announceStanding(): Promise<void> {
  for (const { id } of await chrome.tabs.query({})) {
    // Most tabs have no script of ours to hear it.
    if (id !== undefined) chrome.tabs.sendMessage(id, STANDING_CHANGED).catch(() => {});
  }
}
