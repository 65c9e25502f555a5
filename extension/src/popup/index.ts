import { pairingCode, serverAddress } from "../link/address";
import { type Overview, request } from "../messages";
import { openPairing } from "../options/routes";
import type { Sensitivity } from "../protocol";
import { isOn, siteName, siteOf } from "../sites";
import { attempt, byId } from "../ui/dom";
import {
  experimentSection,
  hasAccess,
  overallHealth,
  switchSite,
  watchOverview,
} from "../ui/extension-page";
import { showHealth } from "../ui/health";

const HINTS: Record<Sensitivity, string> = {
  low: "Speaks up only about harsher attacks.",
  normal: "Speaks up about insults, hate and threats.",
  high: "Also speaks up about rudeness.",
};

const outcome = byId("outcome");
const siteSwitch = byId<HTMLInputElement>("site");
const pause = byId<HTMLInputElement>("pause");
const showExperiment = experimentSection();

function show(overview: Overview): void {
  const config = overview.link?.config;
  byId("unpaired").hidden = overview.address !== null;
  byId("paired").hidden = overview.address === null;
  showHealth(byId("health"), overallHealth(overview));
  byId("address").textContent = `Drafts go to ${overview.address}`;
  pause.checked = overview.paused;
  for (const choice of byId("sensitivity").querySelectorAll("input")) {
    choice.checked = choice.value === overview.sensitivity;
  }
  byId("sensitivity-hint").textContent = HINTS[overview.sensitivity];
  byId("experiment").hidden = !config?.measuring && !config?.opted_out;
  showExperiment(overview);
}

/** A server on another computer has no script of ours in its page, so its offer is read here. */
function showOffer(page: string): void {
  const code = pairingCode(page);
  if (!code) return;
  byId("offer").hidden = false;
  byId("review-offer").onclick = () =>
    attempt(outcome, async () => openPairing(serverAddress(page), code));
}

async function start(): Promise<void> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const site = siteOf(tab?.url);
  byId(site ? "site-row" : "no-site").hidden = false;
  if (site) {
    byId("site-name").textContent = siteName(site);
    siteSwitch.onchange = () =>
      attempt(outcome, () =>
        switchSite(site, siteSwitch.checked).catch((error) => {
          siteSwitch.checked = false;
          throw error;
        }),
      );
    showOffer(tab?.url ?? "");
  }
  watchOverview(async (overview) => {
    const accessible = site !== null && (await hasAccess(site));
    siteSwitch.checked = accessible && isOn(site, overview.sites);
    show(overview);
  });
}

pause.onchange = () => request("prefer", { paused: pause.checked });
byId("sensitivity").onchange = ({ target }) =>
  request("prefer", { sensitivity: (target as HTMLInputElement).value as Sensitivity });
for (const id of ["settings", "set-up"]) byId(id).onclick = () => chrome.runtime.openOptionsPage();
chrome.permissions.onAdded.addListener(() => location.reload());
void start();
