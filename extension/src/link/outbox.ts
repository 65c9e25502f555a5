import type { NudgeEvent } from "../protocol";
import { Refusal } from "./refusal";

export const CAPACITY = 150; // Under the server's burst, so that a full outbox fits in one flush.
export const RETRY_MS = 3_000;

export interface Waiting {
  event: NudgeEvent;
  since: number;
}

/** Where waiting events outlive a stopped worker or a page load. */
export interface Shelf {
  waiting: Waiting[];
  save(waiting: Waiting[]): void;
}

export interface Courier {
  ready(): boolean;
  deliver(event: NudgeEvent & { age_ms: number }): Promise<unknown>;
}

/** Holds each event until the server acknowledges it. */
export class Outbox {
  private waiting: Waiting[];
  private readonly inFlight = new Set<Waiting>();
  private retry: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly courier: Courier,
    private readonly shelf: Shelf,
  ) {
    this.waiting = shelf.waiting;
  }

  get empty(): boolean {
    return this.waiting.length === 0;
  }

  add(event: NudgeEvent): void {
    this.keep([...this.waiting, { event, since: Date.now() }].slice(-CAPACITY));
    this.flush();
  }

  clear(): void {
    this.keep([]);
  }

  /** Sends without waiting for earlier acknowledgements: a page that posts is about to unload. */
  flush(): void {
    if (!this.courier.ready()) return;
    for (const entry of this.waiting) if (!this.inFlight.has(entry)) void this.send(entry);
  }

  private async send(entry: Waiting): Promise<void> {
    this.inFlight.add(entry);
    try {
      await this.courier.deliver({ ...entry.event, age_ms: Math.max(0, Date.now() - entry.since) });
    } catch (error) {
      if (!(error instanceof Refusal) || error.passing) return this.flushLater();
    } finally {
      this.inFlight.delete(entry);
    }
    if (this.waiting.includes(entry)) this.keep(this.waiting.filter((other) => other !== entry));
  }

  private flushLater(): void {
    this.retry ??= setTimeout(() => {
      this.retry = undefined;
      this.flush();
    }, RETRY_MS);
  }

  private keep(waiting: Waiting[]): void {
    this.waiting = waiting;
    // What was written waits in memory only. Without it, a post counts as unscored.
    this.shelf.save(
      waiting.map(({ event: { text, parent, ...event }, since }) => ({ event, since })),
    );
  }
}
