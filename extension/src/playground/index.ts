import { claimForPage } from "../claim";
import { type Editor, startEditor } from "../editor";
import { post } from "../link/http";
import { messageOf, Refusal } from "../link/refusal";
import { ServerLink } from "../link/server-link";
import type { Mode } from "../protocol";
import { byId } from "../ui/dom";
import { healthOf, showHealth } from "../ui/health";
import { storedAllowances } from "../ui/page-storage";
import { takeInvite } from "./invite";
import { offerPairing } from "./pairing";
import { runThread } from "./thread";
import { TrialConnection } from "./trial";

const health = byId("health");
const modes = byId("mode");
let editor: Editor | undefined;

function lock(reason: string): void {
  showHealth(health, ["bad", `Not checking. ${reason}`]);
  byId("locked").hidden = false;
}

async function enter(invite: string): Promise<void> {
  const admit = () => post(location.origin, "/v1/playground", { invite });
  let admission = await admit();
  if (admission.setup_url) {
    Object.assign(byId("console"), { href: admission.setup_url, text: "Set up the console" });
  }

  const link: ServerLink = new ServerLink(location.origin, async () => {
    // The token is short-lived, and the page may have been open for days.
    if (link.state.problem) admission = await admit().catch(() => admission);
    return { token: admission.token };
  });
  const connection = new TrialConnection(link);
  modes.onchange = ({ target }) => connection.choose((target as HTMLInputElement).value as Mode);
  editor = startEditor({
    connection,
    allowances: storedAllowances(),
    intensity: "scores",
    covers: (field) => field.id === "reply",
  });
  // Something may have been written while the server was admitting us.
  editor.adopt();
  connection.listen({
    state(state) {
      modes.hidden = !connection.offersChoice;
      for (const choice of modes.querySelectorAll("input")) {
        choice.checked = choice.value === state.config?.mode;
      }
      const off = state.connected && state.config?.mode === "off";
      showHealth(
        health,
        off ? ["neutral", "The operator has switched nudges off."] : healthOf(state),
      );
    },
    suggestions() {},
  });
}

claimForPage();
const invite = takeInvite();
runThread(() => editor?.adopt());
offerPairing(invite);
// Pasting an invite over this page's address changes only the fragment.
addEventListener("hashchange", () => location.hash.startsWith("#invite=") && location.reload());
if (!invite) lock("This page needs an invite.");
else {
  enter(invite).catch((error) => {
    if (error instanceof Refusal && !error.passing) lock(error.message);
    else showHealth(health, ["bad", `Not checking. ${messageOf(error)} Reload to try again.`]);
  });
}
