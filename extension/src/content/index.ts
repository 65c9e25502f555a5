/** Runs in each frame of a permitted site, and reads nothing until the worker says that it is on. */

import { claimForExtension } from "../claim";
import { startEditor } from "../editor";
import { request, STANDING_CHANGED, type Standing } from "../messages";
import { orphaned } from "./orphaned";
import { PortConnection } from "./port-connection";

/** A request fails only when the extension is gone, and the meter shows that already. */
function ignore(): void {}

function assist(until: AbortSignal): void {
  const connection = new PortConnection();
  let standing: Standing | null = null;

  // Started at once, so that its submit listeners come before the page's.
  const editor = startEditor({
    connection,
    intensity: "scores",
    covers: () => standing?.on ?? false,
    allowances: {
      has: (fingerprint) => standing?.allowances.includes(fingerprint) ?? false,
      add(fingerprint) {
        standing?.allowances.push(fingerprint);
        request("allow", fingerprint).catch(ignore);
      },
    },
    privateMessages: {
      allowed: () => standing?.privateMessages ?? false,
      ask: () => void request("askAboutPrivateMessages").catch(ignore),
    },
    tally: (nudge) => void request("count", nudge).catch(ignore),
  });

  function adopt(latest: Standing): void {
    if (until.aborted || JSON.stringify(latest) === JSON.stringify(standing)) return;
    standing = latest;
    editor.recheck();
    if (standing.on) connection.resume();
    else connection.close();
  }

  const refresh = (): void => void request("standing").then(adopt, ignore);
  chrome.runtime.onMessage.addListener((message) => {
    if (message === STANDING_CHANGED && !until.aborted) refresh();
  });
  // A prerendered or cached page misses announcements, and the cache closes its port.
  document.addEventListener("prerenderingchange", refresh, { signal: until });
  addEventListener(
    "pageshow",
    ({ persisted }) => {
      if (!persisted) return;
      connection.close();
      standing = null;
      refresh();
    },
    { signal: until },
  );
  addEventListener("focus", () => standing?.on && connection.resume(), { signal: until });
  until.addEventListener("abort", () => {
    editor.stop();
    connection.close();
  });
  refresh();
}

const turn = claimForExtension(orphaned);
if (turn) assist(turn);
