import { parseWebAddress } from "../link/address";
import { isOn, knownSites, type Switches, siteName, siteOf } from "../sites";
import { attempt, byId, create, onSubmit } from "../ui/dom";
import { hasAccess, switchSite } from "../ui/extension-page";

/** Sets up the list of sites, and returns its updater. */
export function siteList(): (switches: Switches) => void {
  const outcome = byId("site-outcome");
  const typed = byId<HTMLInputElement>("new-site");
  // Rows are kept across updates, so that the keyboard's focus stays where it is.
  const rows = new Map<string, HTMLInputElement>();
  let latest: Switches = {};

  function addRow(site: string): HTMLInputElement {
    const control = create("input", { type: "checkbox", role: "switch" });
    control.onchange = () =>
      attempt(outcome, () => switchSite(site, control.checked).finally(show));
    const label = create("label", { className: "spread" }, siteName(site), control);
    byId("sites").append(create("li", {}, label));
    rows.set(site, control);
    return control;
  }

  async function show(): Promise<void> {
    await Promise.all(
      knownSites(latest).map(async (site) => {
        const control = rows.get(site) ?? addRow(site);
        control.checked = (await hasAccess(site)) && isOn(site, latest);
      }),
    );
  }

  onSubmit(byId("site-form"), () =>
    attempt(outcome, async () => {
      const { origin } = parseWebAddress(typed.value);
      const site = siteOf(origin) ?? origin;
      await switchSite(site, true).finally(show);
      typed.value = "";
      return `Tonedown is on for ${siteName(site)}.`;
    }),
  );

  return (switches) => {
    latest = switches;
    void show();
  };
}
