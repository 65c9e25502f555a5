import type { Span, Status, Suggestions, Verdict } from "../../protocol";
import type { Allowances } from "../options";
import { randomId } from "../random-id";
import { changeBetween, shiftSpans } from "../text/changes";
import { fingerprint } from "../text/fingerprint";
import { sentenceAround } from "../text/sentences";
import { FlaggedWords } from "./flagged-words";

/** Why a text has no verdict. `untyped` means that the page changed it, not the writer. */
export type Unchecked = Exclude<Status, "checked"> | "offline" | "private" | "untyped";

/** Words that the writer is warned about. */
export interface Warning extends Span {
  dismissed: boolean;
  /** A flagged word in a new spelling. */
  disguised: boolean;
}

/** What is known of one draft, from its first letter until it is posted or abandoned. */
export class Draft {
  readonly id = randomId();
  text = "";
  status: "checking" | "checked" | Unchecked = "checking";
  /** From the last verdict; it stays up while the next is awaited. */
  intensity: number | null = null;
  warnings: Warning[] = [];
  /** The last verdict was flagged, but only for words that the writer says are not hateful. */
  excused = false;
  rewrites: Pick<Suggestions, "suggestions" | "advice"> | null = null;
  rewriting = false;
  prompted = false;
  readonly #flaggedWords = new FlaggedWords();
  readonly #answered = new Map<string, "dismissed" | "allowed">();

  constructor(private readonly allowances: Allowances) {}

  /** Takes a new text, and says whether the change went through underlined words. */
  revise(text: string): boolean {
    const underlined = this.underlined().length;
    this.warnings = shiftSpans(this.warnings, changeBetween(this.text, text));
    this.text = text;
    this.await();
    return this.underlined().length < underlined;
  }

  await(): void {
    this.status = "checking";
    this.rewrites = null;
    this.rewriting = false;
  }

  /** Forgets the verdict. */
  leave(status: Draft["status"]): void {
    this.await();
    this.status = status;
    this.intensity = null;
    this.warnings = [];
  }

  judge({ status, intensity, spans, rewriting }: Verdict): void {
    if (status !== "checked" || intensity === null) {
      this.leave(status);
      return;
    }
    const disguised = this.#flaggedWords.review(this.text, spans, intensity);
    this.status = status;
    this.intensity = Math.max(intensity, ...disguised.map((word) => word.intensity));
    // Rewrites can overtake the verdict's acknowledgement.
    if (!this.rewrites) this.rewriting = rewriting;
    this.#warnOf(
      [
        ...spans.map((span) => ({ ...span, disguised: false })),
        ...disguised.map(({ span }) => ({ ...span, disguised: true })),
      ].sort((a, b) => a.start - b.start),
    );
  }

  underlined(): Warning[] {
    return this.warnings.filter((warning) => !warning.dismissed);
  }

  /** `dismissed` hides the underline in this draft; `allowed` drops the warning for good. */
  answer(warning: Span, answer: "dismissed" | "allowed"): void {
    const { place, sentence } = this.#fingerprints(warning);
    this.#answered.set(place, answer);
    if (answer === "allowed") this.allowances.add(sentence);
    this.#warnOf(this.warnings);
  }

  #warnOf(spans: Omit<Warning, "dismissed">[]): void {
    this.warnings = spans.flatMap((span) => {
      const { place, sentence } = this.#fingerprints(span);
      const answer = this.#answered.get(place);
      if (answer === "allowed" || this.allowances.has(sentence)) return [];
      return [{ ...span, dismissed: answer === "dismissed" }];
    });
    this.excused = spans.length > 0 && this.warnings.length === 0;
  }

  /** `place` ends with the span, so it holds while the writer goes on typing. */
  #fingerprints(span: Span): { place: string; sentence: string } {
    const { start, end } = sentenceAround(this.text, span);
    return {
      place: this.text.slice(start, span.end),
      sentence: fingerprint(this.text.slice(start, end)),
    };
  }
}
