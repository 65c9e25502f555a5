import { attributeWords, lineage } from "./flat-tree";

const PRIVATE_ADDRESS =
  /\/\/(www\.|web\.)?(chat\.|mail\.|messenger\.|messages\.|whatsapp\.|telegram\.)|\/(messages?|messaging|direct|dms?|pm|chats?|inbox|conversations?|@me)([/?#]|$)/i;
const PRIVATE_LABEL = /(^|\| )(message|(type|write|send|start) a( new)? message|aa)\b/;
const PRIVATE_CONTAINER =
  /\b(dms?|(direct|private) (messages?|mention)|messag(ing|es)|messenger|msg form|chat|inbox)\b/;
/** A composer that is set to a private audience; the icon is how Mastodon shows one. */
const PRIVATE_AUDIENCE =
  ":checked:is([value=direct], [value=private]), .compose-form__dropdowns .icon-at";

/** Whether a field looks like a private message, by the page's address and the labels around it. */
export function isPrivateMessage(field: HTMLElement): boolean {
  const addresses = window === top ? [location.href] : [location.href, document.referrer];
  const labels = ["aria-label", "placeholder", "aria-placeholder", "data-placeholder"];
  return (
    addresses.some((address) => PRIVATE_ADDRESS.test(address)) ||
    PRIVATE_LABEL.test(attributeWords(field, labels)) ||
    Boolean(field.closest("form")?.querySelector(PRIVATE_AUDIENCE)) ||
    lineage(field).some(
      (element) =>
        // Classes on the page as a whole list its features, not what this field is for.
        !element.matches("html, body") &&
        PRIVATE_CONTAINER.test(
          attributeWords(element, ["aria-label", "data-testid", "id", "class"]),
        ),
    )
  );
}
