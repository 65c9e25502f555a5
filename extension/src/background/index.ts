/** The worker. Browsers wake it only for listeners that were added before the first await. */

import { messageOf } from "../link/refusal";
import {
  EDITOR_PORT,
  type FromEditor,
  OVERVIEW_PORT,
  type Request,
  type Response,
} from "../messages";
import { EditorPort } from "./editor-port";
import { injectEverywhere, injectNow, registerAddedSites } from "./injection";
import { sendOverviews } from "./overview-port";
import { frameHandlers, pageHandlers } from "./requests";
import type { Sender } from "./standing";
import { wake } from "./worker";

const awake = wake();

function isOwnPage(sender: Sender | undefined): boolean {
  return sender?.origin === location.origin;
}

async function answer({ name, values }: Request, sender: Sender): Promise<unknown> {
  const worker = await awake;
  const handlers = isOwnPage(sender) ? pageHandlers(worker) : frameHandlers(worker, sender);
  if (!Object.hasOwn(handlers, name)) throw new Error(`"${name}" cannot be asked from here.`);
  return Reflect.get(handlers, name)(...values);
}

chrome.runtime.onMessage.addListener((request, sender, respond: (response: Response) => void) => {
  answer(request, sender).then(
    (value) => respond({ value: value ?? null }),
    (error) => respond({ error: messageOf(error) }),
  );
  return true;
});

chrome.runtime.onConnect.addListener((port) => {
  let running: Promise<() => void>;
  if (port.name === EDITOR_PORT) {
    const relay = awake.then((worker) => new EditorPort(port, worker));
    running = relay.then((editor) => editor.start());
    port.onMessage.addListener(async (message: FromEditor) => (await relay).receive(message));
  } else if (port.name === OVERVIEW_PORT && isOwnPage(port.sender)) {
    running = awake.then((worker) => sendOverviews(port, worker));
  } else {
    return port.disconnect();
  }
  port.onDisconnect.addListener(async () => {
    void chrome.runtime.lastError; // Set, harmlessly, when a page enters the back/forward cache.
    (await running)();
  });
});

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  const { server, sites } = (await awake).settings.current;
  await injectEverywhere(sites);
  if (reason === "install" && !server) await chrome.tabs.create({ url: "/options.html" });
});

// The browser's permission prompt closes the popup that asked, so the worker finishes the job.
chrome.permissions.onAdded.addListener(async ({ origins = [] }) => {
  await registerAddedSites((await awake).settings.current.sites);
  await injectNow(origins);
});

// Waking at start-up restores the badge and delivers any events left from last time.
chrome.runtime.onStartup.addListener(() => {});
