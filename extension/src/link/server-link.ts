import { io, type Socket } from "socket.io-client";
import type { Connection, ConnectionListener, ConnectionState } from "../editor";
import type { Config, Credentials, Draft, DraftReply, Failure, NudgeEvent } from "../protocol";
import { Outbox, type Shelf } from "./outbox";
import { Refusal, unlessRefused } from "./refusal";

const ANSWER_MS = 10_000;
const RECONNECT_MS = 3_000;

export interface LinkState extends ConnectionState {
  /** Why there is no connection. Null while the first attempt is under way. */
  problem: { refused: boolean; message: string } | null;
}

export interface LinkListener extends ConnectionListener {
  state(state: LinkState): void;
}

/** The one socket to a server. It opens on first use and comes back by itself. */
export class ServerLink implements Connection {
  state: LinkState = { connected: false, config: null, problem: null };
  private readonly socket: Socket;
  private readonly outbox: Outbox;
  private readonly listeners = new Set<LinkListener>();
  private packets = 0;
  private retry: ReturnType<typeof setTimeout> | undefined;

  /** `credentials` is asked on each attempt, because signed users expire. */
  constructor(
    address: string,
    credentials: () => Credentials | Promise<Credentials>,
    shelf: Shelf = { waiting: [], save() {} },
  ) {
    this.socket = io(address, {
      transports: ["websocket"],
      autoConnect: false,
      forceNew: true,
      timeout: ANSWER_MS,
      reconnectionDelay: 500,
      reconnectionDelayMax: RECONNECT_MS,
      auth: async (present) => present(await credentials()),
    });
    this.outbox = new Outbox(
      { ready: () => this.state.connected, deliver: (event) => this.ask("event", event) },
      shelf,
    );
    this.watchSocket();
    if (!this.outbox.empty) this.open();
  }

  /** Whether closing now would leave an event undelivered. */
  get owesEvents(): boolean {
    return !this.outbox.empty;
  }

  check(draft: Draft): Promise<DraftReply> {
    return this.ask("draft", draft);
  }

  report(event: NudgeEvent): void {
    this.open();
    this.outbox.add(event);
  }

  listen(listener: LinkListener): () => void {
    this.listeners.add(listener);
    if (this.state.connected || this.state.problem) listener.state(this.state);
    this.open();
    return () => this.listeners.delete(listener);
  }

  async optOut(optedOut: boolean): Promise<void> {
    if (optedOut) this.outbox.clear();
    await this.ask("opt_out", { opted_out: optedOut });
  }

  /** Deletes what experiments hold on this writer. */
  async forget(): Promise<void> {
    this.outbox.clear();
    await this.ask("forget", {});
  }

  close(): void {
    clearTimeout(this.retry);
    this.socket.disconnect();
  }

  private open(): void {
    if (!this.socket.active) this.socket.connect();
  }

  private async ask<Reply extends object>(name: string, message: object): Promise<Reply> {
    this.open();
    if (this.state.problem) throw new Error(this.state.problem.message);
    const packets = this.packets;
    const reply: Reply | Failure = await this.socket
      .timeout(ANSWER_MS)
      .emitWithAck(name, message)
      .catch(() => {
        // Total silence is how a socket looks after the computer has slept.
        if (this.socket.connected && this.packets === packets) this.socket.io.engine.close();
        throw new Error("The server did not answer.");
      });
    return unlessRefused(reply);
  }

  private watchSocket(): void {
    this.socket.io.on("packet", () => this.packets++);
    this.socket.on("config", (config: Config) => {
      this.publish({ connected: true, config, problem: null });
      this.outbox.flush();
    });
    this.socket.on("suggestions", (message) => {
      for (const listener of this.listeners) listener.suggestions(message);
    });
    this.socket.on("disconnect", (reason) => {
      this.fail(false, "The connection to the server was lost.");
      // Socket.IO stays down after this one. Asking again either works or tells us why not.
      if (reason === "io server disconnect") this.openLater(0);
    });
    this.socket.on("connect_error", ({ data }: Error & { data?: Failure["error"] }) => {
      const refusal = data?.code ? new Refusal(data) : null;
      if (refusal?.passing) this.openLater(RECONNECT_MS);
      this.fail(refusal?.passing === false, refusal?.message ?? "The server cannot be reached.");
    });
  }

  private openLater(delay: number): void {
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.open(), delay);
  }

  private fail(refused: boolean, message: string): void {
    if (this.state.problem?.message === message) return;
    this.publish({ connected: false, config: this.state.config, problem: { refused, message } });
  }

  private publish(state: LinkState): void {
    this.state = state;
    for (const listener of this.listeners) listener.state(state);
  }
}
