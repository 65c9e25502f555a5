import type { Connection, ConnectionListener, ConnectionState } from "../editor";
import { EDITOR_PORT, type FromEditor, type ToEditor } from "../messages";
import type { Draft, DraftReply, NudgeEvent } from "../protocol";
import { orphaned } from "./orphaned";

interface Pending {
  resolve(reply: DraftReply): void;
  reject(error: Error): void;
}

/** A frame's line to the worker, which the browser may stop at any time. */
export class PortConnection implements Connection {
  private port: chrome.runtime.Port | null = null;
  private state: ConnectionState | null = null;
  private readonly listeners = new Set<ConnectionListener>();
  private readonly pending = new Map<number, Pending>();
  private tickets = 0;

  check(draft: Draft): Promise<DraftReply> {
    const ticket = this.tickets++;
    return new Promise((resolve, reject) => {
      this.pending.set(ticket, { resolve, reject });
      this.post({ type: "check", ticket, draft });
    });
  }

  report(event: NudgeEvent): void {
    this.post({ type: "report", event });
  }

  listen(listener: ConnectionListener): () => void {
    this.listeners.add(listener);
    if (this.state) listener.state(this.state);
    this.resume();
    return () => this.listeners.delete(listener);
  }

  /** Opens the port again if anyone is listening. */
  resume(): void {
    if (this.listeners.size > 0) this.post();
  }

  close(): void {
    if (!this.port) return;
    if (!orphaned()) this.port.disconnect();
    this.lose();
  }

  private post(message?: FromEditor): void {
    try {
      this.port ??= this.open();
      if (message) this.port.postMessage(message);
    } catch {
      // The extension was updated, disabled or removed.
      this.lose();
    }
  }

  private open(): chrome.runtime.Port {
    const port = chrome.runtime.connect({ name: EDITOR_PORT });
    let answered = false;
    port.onMessage.addListener((message: ToEditor) => {
      answered = true;
      this.receive(message);
    });
    port.onDisconnect.addListener(() => {
      void chrome.runtime?.lastError;
      if (this.port !== port) return;
      this.lose();
      // Other tabs wait for their next focus or keystroke, and let the worker rest.
      if (answered && document.hasFocus()) this.resume();
    });
    return port;
  }

  private receive(message: ToEditor): void {
    if (message.type === "state") {
      this.publish(message.state);
    } else if (message.type === "suggestions") {
      for (const listener of this.listeners) listener.suggestions(message.message);
    } else {
      const pending = this.pending.get(message.ticket);
      this.pending.delete(message.ticket);
      if (message.type === "reply") pending?.resolve(message.reply);
      else pending?.reject(new Error(message.message));
    }
  }

  private lose(): void {
    this.port = null;
    for (const { reject } of this.pending.values()) reject(new Error("The worker stopped."));
    this.pending.clear();
    this.publish({ connected: false, config: null });
  }

  /** A worker that has just woken knows no config, so the last one stands. */
  private publish({ connected, config }: ConnectionState): void {
    this.state = { connected, config: config ?? this.state?.config ?? null };
    for (const listener of this.listeners) listener.state(this.state);
  }
}
