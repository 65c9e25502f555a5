import type { Config } from "../protocol";
import { create } from "../ui/dom";
import { type ExperimentActions, experimentControls } from "../ui/experiment-controls";
import { Stored } from "../ui/page-storage";
import css from "./notice.css";

/** Tells a site's writers of an experiment, in a corner of the page. Returns its updater. */
export function experimentNotice(actions: ExperimentActions): (config: Config | null) => void {
  const unfolded = new Stored("localStorage", "notice-unfolded", true);
  const body = create("div", { className: "stack" });
  const update = experimentControls(body, actions);
  const summary = create("summary", {}, "Writing assistant experiment");
  const details = create("details", { className: "card", open: unfolded.value }, summary, body);
  details.ontoggle = () => {
    unfolded.value = details.open;
  };

  const host = create("aside", { ariaLabel: "Tonedown experiment" });
  const root = host.attachShadow({ mode: "open" });
  // A constructed sheet passes a content policy that forbids inline styles.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [sheet];
  root.append(details);

  return (config) => {
    update(config);
    if (!config?.measuring && !config?.opted_out) host.remove();
    else if (!host.isConnected) document.body.append(host);
  };
}
