import { showBadge } from "./badge";
import { announceStanding } from "./injection";
import { type Settings, SettingsStore } from "./settings";
import { Switchboard } from "./switchboard";

/** All that the worker holds. It is rebuilt from storage each time the browser wakes it. */
export interface Worker {
  settings: SettingsStore;
  switchboard: Switchboard;
}

const UNSEEN_BY_FRAMES: (keyof Settings)[] = ["tally", "experimentSeen"];

export async function wake(): Promise<Worker> {
  const settings = await SettingsStore.load();
  const switchboard = await Switchboard.load(settings, (link) => {
    showBadge(settings.current, link);
    // The next experiment gets a notice of its own.
    if (link?.config?.measuring === false && settings.current.experimentSeen) {
      void settings.update({ experimentSeen: false });
    }
  });
  settings.watch((changes) => {
    showBadge(settings.current, switchboard.state);
    if (!UNSEEN_BY_FRAMES.some((key) => key in changes)) void announceStanding();
  });
  showBadge(settings.current, null);
  return { settings, switchboard };
}
