import type { Connection } from "../editor";
import type { LinkListener, LinkState, ServerLink } from "../link/server-link";
import type { Draft, DraftReply, Mode } from "../protocol";

/** A connection on which the visitor picks the mode, and nothing counts towards an experiment. */
export class TrialConnection implements Connection {
  private readonly listeners = new Set<LinkListener>();
  private chosen: Mode | null = null;

  constructor(private readonly link: ServerLink) {}

  check(draft: Draft): Promise<DraftReply> {
    return this.link.check({ ...draft, private: true });
  }

  report(): void {}

  listen(listener: LinkListener): () => void {
    this.listeners.add(listener);
    const stop = this.link.listen({
      state: (state) => listener.state(this.inChosenMode(state)),
      suggestions: (message) => listener.suggestions(message),
    });
    return () => {
      this.listeners.delete(listener);
      stop();
    };
  }

  choose(mode: Mode): void {
    this.chosen = mode;
    for (const listener of this.listeners) listener.state(this.inChosenMode(this.link.state));
  }

  /** Whether the server sends all that any mode needs. Otherwise its own mode stands. */
  get offersChoice(): boolean {
    const mode = this.link.state.config?.mode;
    return mode === "rewrite" || mode === "prompt";
  }

  private inChosenMode(state: LinkState): LinkState {
    if (!state.config || !this.chosen || !this.offersChoice) return state;
    return { ...state, config: { ...state.config, mode: this.chosen } };
  }
}
