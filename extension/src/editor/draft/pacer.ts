/** Keeps a held key well under the server's 50 messages a second. */
const MIN_GAP_MS = 40;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 15_000;

/** Decides when a check goes out: at once if it can, and ever later after failures. */
export class Pacer {
  #timer: ReturnType<typeof setTimeout> | undefined;
  #sentAt = Number.NEGATIVE_INFINITY;
  #retryMs = FIRST_RETRY_MS;

  constructor(private readonly send: () => void) {}

  soon(): void {
    this.#retryMs = FIRST_RETRY_MS;
    this.#after(this.#sentAt + MIN_GAP_MS - performance.now());
  }

  retry(): void {
    this.#after(this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
  }

  cancel(): void {
    clearTimeout(this.#timer);
  }

  #after(ms: number): void {
    this.cancel();
    const send = (): void => {
      this.#sentAt = performance.now();
      this.send();
    };
    if (ms > 0) this.#timer = setTimeout(send, ms);
    else send();
  }
}
