import type { LinkState } from "../link/server-link";
import type { Settings } from "./settings";

function describe(settings: Settings, link: LinkState | null): [mark: string, title: string] {
  if (!settings.server) return ["!", "Tonedown: not connected to a server"];
  if (settings.paused) return ["off", "Tonedown: paused"];
  if (link?.problem) return ["!", `Tonedown: not checking. ${link.problem.message}`];
  if (link?.config?.measuring && !settings.experimentSeen) {
    return ["i", "Tonedown: your server is running an experiment"];
  }
  return ["", "Tonedown"];
}

export function showBadge(settings: Settings, link: LinkState | null): void {
  const [text, title] = describe(settings, link);
  void chrome.action.setBadgeText({ text });
  void chrome.action.setBadgeBackgroundColor({ color: text === "!" ? "#b3261e" : "#4b5563" });
  void chrome.action.setTitle({ title });
}
