/** The events through which an editor accepts a change. Each says whether the page let it pass. */

const REACHES_PAGE = { bubbles: true, cancelable: true, composed: true };

/** Firefox's way for a content script to hand an object to the page. */
declare const cloneInto: (<T>(value: T, scope: Window, options: object) => T) | undefined;

/** Deprecated, but the only edit that joins the browser's own undo history. */
export function typeNatively(text: string): void {
  document.execCommand(text ? "insertText" : "delete", false, text);
}

export function announceInput(field: Element, inputType: string, text = "", on?: Range): boolean {
  const targetRanges = on ? [new StaticRange(on)] : [];
  const init = { ...REACHES_PAGE, inputType, data: text || null, targetRanges };
  return field.dispatchEvent(new InputEvent("beforeinput", init));
}

export function pressKey(field: Element, key: KeyboardEventInit, type = "keydown"): boolean {
  return field.dispatchEvent(new KeyboardEvent(type, { ...REACHES_PAGE, ...key }));
}

export function paste(field: Element, text: string): void {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent("paste", { ...REACHES_PAGE, clipboardData });
  if (typeof cloneInto === "function") {
    // Firefox hides a content script's clipboard data, so the page gets an object of its own.
    const getData = (type: string): string => (/^text(\/plain)?$/i.test(type) ? text : "");
    const data = { types: ["text/plain"], items: [], files: [], getData };
    const value = cloneInto(data, window, { cloneFunctions: true });
    const { wrappedJSObject } = event as ClipboardEvent & { wrappedJSObject: object };
    Object.defineProperty(wrappedJSObject, "clipboardData", { value });
  } else event.clipboardData?.setData("text/plain", text);
  field.dispatchEvent(event);
}

/** One step back in the editor's own history or, if it keeps none, in the browser's. */
export function undo(field: Element): void {
  const modifier = /Mac|iP/.test(navigator.platform) ? "metaKey" : "ctrlKey";
  const unclaimed =
    pressKey(field, { key: "z", code: "KeyZ", keyCode: 90, [modifier]: true }) &&
    announceInput(field, "historyUndo");
  if (unclaimed) document.execCommand("undo");
}
