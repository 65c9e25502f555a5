import { closest } from "../fields/flat-tree";
import { element, setStyle } from "./elements";
import styles from "./styles.css";

/** What the page must not take for its own: a key in our card is no shortcut of the site's. */
const KEPT_IN = ["keydown", "keyup", "keypress", "click", "mousedown", "pointerdown", "focusin"];

/** Our own corner of the page: a shadow root whose contents are drawn in the top layer. */
export class Layer {
  /** A plain div, because some sites hide custom elements that they have not defined. */
  readonly host = element("div", { "data-tonedown": "", "data-state": "idle" });
  readonly surface = element("div", { class: "surface", popover: "manual", lang: "en" });
  readonly workshop = element("div", { class: "workshop", "aria-hidden": "true" });
  readonly #announcer = element("div", { class: "unseen", role: "status" });
  readonly #root = this.host.attachShadow({ mode: "open" });

  constructor() {
    try {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(styles);
      this.#root.adoptedStyleSheets = [sheet];
    } catch {
      // Firefox refuses a content script's sheet, but exempts its <style> from the page's policy.
      this.#root.append(element("style", {}, styles));
    }
    this.surface.append(this.workshop, this.#announcer);
    this.#root.append(this.surface);
    for (const type of KEPT_IN) this.#root.addEventListener(type, (e) => e.stopPropagation());
    // The field keeps its focus and its caret while our buttons are clicked.
    this.#root.addEventListener("mousedown", (event) => {
      if (!(event.target as Element).matches(".copyable")) event.preventDefault();
    });
  }

  /** Joins the field's dialog, if it has one: everything outside a modal dialog is inert. */
  attach(field: HTMLElement): void {
    const dialog = closest(field, "dialog, [role=dialog], [aria-modal=true]");
    const parent = dialog ?? document.documentElement;
    if (this.host.parentNode !== parent) parent.append(this.host);
    if (!this.host.isConnected) return;
    // Showing it anew puts it above whatever has joined the top layer since.
    this.surface.togglePopover(false);
    this.surface.togglePopover(true);
  }

  /** Cancels the page's CSS zoom, so that our pixels are the viewport's. */
  unzoom(): void {
    setStyle(this.surface, `zoom:${1 / (this.host.parentElement?.currentCSSZoom ?? 1)}`);
  }

  contains(node: Node | null): boolean {
    return this.#root.contains(node);
  }

  announce(message: string): void {
    if (this.#announcer.textContent !== message) this.#announcer.textContent = message;
  }
}
