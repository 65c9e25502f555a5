/** The messages of docs/protocol.md. Offsets count UTF-16 units, and ends are exclusive. */

export type Status = "checked" | "unsupported_language" | "too_long" | "busy";
export type Kind = "insult" | "hate" | "threat" | "profanity";
export type Mode = "off" | "underline" | "rewrite" | "prompt";
export type Sensitivity = "low" | "normal" | "high";

export interface Span {
  start: number;
  end: number;
  text: string;
  kind: Kind;
  score: number;
}

export interface Edit {
  start: number;
  end: number;
  replacement: string;
}

export interface Suggestion {
  /** The whole draft with the edits applied. */
  text: string;
  intensity: number;
  similarity: number;
  edits: Edit[];
}

/** Names one state of one field. */
export interface Revision {
  field: string;
  revision: number;
}

export interface Draft extends Revision {
  text: string;
  /** A random id for one draft's life, from its first letter until it is posted or abandoned. */
  draft: string;
  parent?: string;
  sensitivity?: Sensitivity;
  /** A private message, which stays out of experiments. */
  private?: boolean;
}

/** Unless `status` is `checked`, `flagged` and `intensity` are null. */
export interface Verdict extends Revision {
  status: Status;
  flagged: boolean | null;
  intensity: number | null;
  language: string | null;
  spans: Span[];
  suggestions: Suggestion[];
  advice: string | null;
}

export interface Failure {
  error: { code: string; message: string };
}

export type DraftReply = Verdict | { superseded: true } | Failure;

export interface Suggestions extends Revision {
  suggestions: Suggestion[];
  advice: string | null;
}

export interface Config {
  mode: Mode;
  threshold: number;
  /** The wording of the prompt before posting. */
  prompt: string;
  /** In an experiment: drafts and events are sent even when the mode is `off`. */
  measuring: boolean;
  opted_out: boolean;
  max_characters: number;
}

export type EventType =
  | "shown"
  | "accepted"
  | "dismissed"
  | "edited"
  | "abandoned"
  | "posted"
  | "switched_off";

/** What the writer did. Only `switched_off` belongs to no draft. */
export interface NudgeEvent extends Partial<Revision> {
  id: string;
  type: EventType;
  draft?: string;
  /** On `posted` alone: the server scores the final text and discards it. Never stored. */
  text?: string;
  parent?: string;
}

export type Acknowledgement = { ok: true } | Failure;
