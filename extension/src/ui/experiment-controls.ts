import type { Config } from "../protocol";
import { attempt, create } from "./dom";

export interface ExperimentActions {
  optOut(optedOut: boolean): Promise<void>;
  forget(): Promise<void>;
}

function standingIn(config: Config | null): string {
  if (!config) return "The server has not said whether it is running an experiment.";
  if (config.opted_out) return "You have opted out of this server's experiments.";
  return config.measuring
    ? "This server is running an experiment on nudges, so you may see them differently or not at " +
        "all. It stores counts, never your text."
    : "You are not in an experiment now.";
}

/** Fills `root` with the notice and its controls, the same in every arm. Returns its updater. */
export function experimentControls(
  root: HTMLElement,
  actions: ExperimentActions,
): (config: Config | null) => void {
  let optedOut = false;
  const notice = create("p", {});
  const outcome = create("p", { className: "outcome", role: "status" });
  const toggle = create("button", {
    type: "button",
    onclick: () => attempt(outcome, () => actions.optOut(!optedOut)),
  });
  const forget = create("button", {
    type: "button",
    textContent: "Delete my data",
    onclick: () =>
      attempt(outcome, () => actions.forget().then(() => "Your experiment data is deleted.")),
  });
  root.append(notice, create("div", { className: "row" }, toggle, forget), outcome);
  return (config) => {
    optedOut = config?.opted_out ?? false;
    notice.textContent = standingIn(config);
    toggle.textContent = optedOut ? "Opt back in" : "Opt out";
  };
}
