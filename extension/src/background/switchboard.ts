import type { Shelf, Waiting } from "../link/outbox";
import { type LinkListener, type LinkState, ServerLink } from "../link/server-link";
import type { SettingsStore } from "./settings";

/** Chrome stops a worker after 30 s without an event or an API call. */
const HEARTBEAT_MS = 20_000;

/** Shares one link among all tabs, for as long as any of them needs it. */
export class Switchboard {
  private link: ServerLink | null = null;
  private heartbeat: ReturnType<typeof setInterval> | undefined;
  private readonly listeners = new Set<LinkListener>();

  private constructor(
    private readonly settings: SettingsStore,
    private readonly shelf: Shelf,
    private readonly onState: (state: LinkState | null) => void,
  ) {
    settings.watch((changes) => {
      if ("server" in changes) this.changeServer();
    });
    if (shelf.waiting.length > 0 && settings.current.server) this.use();
  }

  static async load(
    settings: SettingsStore,
    onState: (state: LinkState | null) => void,
  ): Promise<Switchboard> {
    const { outbox } = await chrome.storage.local.get<{ outbox: Waiting[] }>({ outbox: [] });
    const shelf: Shelf = {
      waiting: outbox,
      save(waiting) {
        shelf.waiting = waiting;
        void chrome.storage.local.set({ outbox: waiting });
      },
    };
    return new Switchboard(settings, shelf, onState);
  }

  get state(): LinkState | null {
    return this.link?.state ?? null;
  }

  use(): ServerLink {
    const { server } = this.settings.current;
    if (!server) throw new Error("Tonedown is not connected to a server.");
    this.link ??= this.open(server.address, server.token);
    return this.link;
  }

  listen(listener: LinkListener): () => void {
    this.listeners.add(listener);
    if (this.settings.current.server) {
      const { state } = this.use();
      if (state.connected || state.problem) listener.state(state);
    }
    return () => this.listeners.delete(listener);
  }

  private open(address: string, token: string): ServerLink {
    const link = new ServerLink(address, () => ({ token }), {
      waiting: this.shelf.waiting,
      save: (waiting) => {
        if (this.link === link) this.shelf.save(waiting);
      },
    });
    link.listen({
      state: (state) => {
        if (this.link !== link) return;
        this.onState(state);
        for (const listener of this.listeners) listener.state(state);
      },
      suggestions: (message) => {
        for (const listener of this.listeners) listener.suggestions(message);
      },
    });
    this.heartbeat = setInterval(() => {
      const owed = link.owesEvents && !link.state.problem?.refused;
      if (this.listeners.size > 0 || owed) void chrome.runtime.getPlatformInfo();
      else this.close();
    }, HEARTBEAT_MS);
    return link;
  }

  private close(): void {
    const link = this.link;
    this.link = null;
    clearInterval(this.heartbeat);
    link?.close();
    this.onState(null);
  }

  private changeServer(): void {
    this.close();
    // These were meant for the last server.
    this.shelf.save([]);
    if (this.listeners.size > 0 && this.settings.current.server) this.use();
  }
}
