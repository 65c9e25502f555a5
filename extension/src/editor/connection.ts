import type { Config, Draft, DraftReply, Failure, NudgeEvent, Suggestions } from "../protocol";

/** What the server last told this client, and whether it can be reached now. */
export interface ConnectionState {
  connected: boolean;
  /** The latest config, kept while disconnected. Null until the first one arrives. */
  config: Config | null;
}

export interface ConnectionListener {
  state(state: ConnectionState): void;
  suggestions(message: Suggestions): void;
}

/** The editor's only way to a server: a socket in a page, or a port to the extension's worker. */
export interface Connection {
  /**
   * The verdict on a draft. Reconnects if need be, and rejects when there is no answer in time or
   * the answer is an error. Field ids are random, so they are unique across tabs and frames.
   */
  check(draft: Draft): Promise<Exclude<DraftReply, Failure>>;
  /** Takes an event over for delivery, retrying until it is acknowledged. */
  report(event: NudgeEvent): void;
  /**
   * Tells the listener the state as soon as it is known, then every change and every rewrite.
   * First called when a field gets focus, so a page without one needs no connection.
   * Returns the function that stops it.
   */
  listen(listener: ConnectionListener): () => void;
}
