import type { ConnectionState } from "./connection";
import { editableAround, mayRead, notePasswords } from "./fields/eligibility";
import { focusedElement } from "./fields/flat-tree";
import { RichText } from "./fields/rich-text";
import { TextControl } from "./fields/text-control";
import type { EditorOptions } from "./options";
import { PostWatcher } from "./posting/post-watcher";
import { Session, type Surroundings } from "./session";
import { View } from "./ui/view";

/** Finds fields as they get focus, and routes a document's events to their sessions. */
export class Assistant implements Surroundings {
  state: ConnectionState = { connected: true, config: null };
  /** The one that had focus last comes first. */
  #sessions: Session[] = [];
  #view: View | undefined;
  #stopListening: (() => void) | undefined;
  readonly #running = new AbortController();
  readonly #posts = new PostWatcher(
    () => this.#sessions.filter((session) => session.draft),
    (session, postAnyway) => this.#view?.prompt(session, postAnyway),
  );

  constructor(readonly options: EditorOptions) {
    this.#listenWithin(window);
    this.#on(window, "click", (event) => this.#click(event));
    this.#on(window, "keydown", (event) => this.#key(event));
    this.#on(window, "pagehide", () => {
      for (const session of this.#sessions) session.end();
    });
    this.#follow(focusedElement());
  }

  changed(): void {
    this.#view?.update();
  }

  recheck(): void {
    this.#follow(focusedElement());
    for (const session of this.#sessions) session.recheck();
  }

  adopt(): void {
    this.#follow(focusedElement());
    this.#sessions.find((session) => session.attended)?.adopt();
  }

  stop(): void {
    this.#running.abort();
    this.#stopListening?.();
    this.#posts.stop();
    for (const session of this.#sessions.splice(0)) session.stop();
    this.#view?.remove();
  }

  /** Neither a submit nor a move of focus inside a shadow root is heard outside it. */
  #listenWithin(root: EventTarget): void {
    this.#on(root, "focusin", this.#focusIn);
    this.#on(root, "focusout", this.#focusOut);
    this.#on(root, "submit", this.#submit);
  }

  readonly #focusIn = (): void => this.#follow(focusedElement());
  readonly #submit = (event: SubmitEvent): void => this.#posts.submit(event);
  readonly #focusOut = (event: FocusEvent): void => {
    // A focusin follows when focus goes to an element; none when the whole window loses it.
    if (!event.relatedTarget) queueMicrotask(this.#focusIn);
  };

  #follow(focused: Element | null): void {
    if (this.#running.signal.aborted || this.#view?.contains(focused)) return;
    let root = focused?.getRootNode();
    for (; root instanceof ShadowRoot; root = root.host.getRootNode()) this.#listenWithin(root);
    const element = editableAround(focused);
    const wanted = element && (this.options.covers?.(element) ?? true) && mayRead(element);
    const session = wanted ? this.#sessionFor(element) : undefined;
    const arrived = !session?.attended;
    for (const other of this.#sessions) other.attended = other === session;
    if (session) {
      session.reassess();
      this.#view ??= new View(this.options);
      this.#view.show(session);
      if (arrived && session.draft?.status !== "checked") session.recheck();
      else if (arrived) session.read();
      this.#stopListening ??= this.options.connection.listen({
        state: (state) => this.#hear(state),
        suggestions: (message) => {
          for (const { checker } of this.#sessions) checker.receive(message);
        },
      });
    } else this.#view?.update();
  }

  #sessionFor(element: HTMLElement): Session {
    const plain = element instanceof HTMLTextAreaElement || element instanceof HTMLInputElement;
    const session =
      this.#sessions.find((known) => known.field.element === element) ??
      new Session(plain ? new TextControl(element) : new RichText(element), this);
    const others = this.#sessions.filter((other) => other !== session);
    for (const gone of others.filter((other) => !other.field.element.isConnected)) {
      gone.end();
      gone.stop();
    }
    this.#sessions = [session, ...others.filter((other) => other.field.element.isConnected)];
    return session;
  }

  #hear(state: ConnectionState): void {
    const before = this.state;
    this.state = state;
    const reconfigured = JSON.stringify(state.config) !== JSON.stringify(before.config);
    // A verdict stays true without a connection. The next keystroke will show that none is there.
    if (state.connected && (reconfigured || !before.connected)) {
      for (const session of this.#sessions) session.recheck();
    }
    this.#view?.update();
  }

  #click(event: MouseEvent): void {
    const [target] = event.composedPath();
    if (!event.isTrusted || !(target instanceof Element) || this.#view?.contains(target)) return;
    notePasswords(target);
    const [session] = this.#sessions;
    session?.reassess();
    if (session?.draft) session.input.expectChange();
    this.#view?.click(event);
    this.#posts.click(event);
  }

  #key(event: KeyboardEvent): void {
    const [target] = event.composedPath();
    if (!event.isTrusted || this.#view?.key(event)) return;
    // Some editors become editable only after they get focus.
    if (!this.#sessions[0]?.attended) this.#follow(focusedElement());
    const [session] = this.#sessions;
    if (session && editableAround(target) === session.field.element) {
      this.#posts.key(event, session);
    }
  }

  /** Listens ahead of the page. Adding the same listener twice has no effect. */
  #on<Type extends keyof WindowEventMap>(
    target: EventTarget,
    type: Type,
    listener: (event: WindowEventMap[Type]) => void,
  ): void {
    const options = { capture: true, signal: this.#running.signal };
    target.addEventListener(type, listener as EventListener, options);
  }
}
