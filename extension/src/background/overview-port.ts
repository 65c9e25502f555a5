import type { Overview } from "../messages";
import type { Worker } from "./worker";

/** Keeps an open popup or options page up to date. Returns the function that ends it. */
export function sendOverviews(port: chrome.runtime.Port, worker: Worker): () => void {
  const send = (): void => {
    const { server, allowances, ...rest } = worker.settings.current;
    port.postMessage({
      ...rest,
      address: server?.address ?? null,
      allowances: allowances.length,
      link: worker.switchboard.state,
    } satisfies Overview);
  };
  const stops = [
    worker.settings.watch(send),
    worker.switchboard.listen({ state: send, suggestions() {} }),
  ];
  send();
  return () => {
    for (const stop of stops) stop();
  };
}
