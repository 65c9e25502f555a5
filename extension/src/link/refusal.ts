import type { Failure } from "../protocol";

const PASSING = ["busy", "rate_limited", "too_many_connections", "unavailable"];

/** The server understood, and said no. */
export class Refusal extends Error {
  readonly code: string;

  constructor({ code, message }: Failure["error"]) {
    super(message);
    this.code = code;
  }

  /** Whether the same request may succeed later. */
  get passing(): boolean {
    return PASSING.includes(this.code);
  }
}

export function unlessRefused<Reply extends object>(reply: Reply | Failure): Reply {
  if ("error" in reply) throw new Refusal(reply.error);
  return reply;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
