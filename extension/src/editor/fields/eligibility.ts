/** Which fields may be read. When in doubt, a field is not. */
import { attributeWords, closest } from "./flat-tree";

const SENSITIVE = new RegExp(
  "\\b(pass(word|wd|code|phrase)?|pwd|pin|secret|token|(private|api|ssh) key|(seed|recovery) phrase" +
    "|otp|totp|2fa|mfa|one time|(verification|security|recovery|backup) codes?" +
    "|cc|card ?(number|num|no|holder)|(credit|debit) ?card|cvv|cvc|csc|expiry|iban|ssn" +
    "|(account|routing) number|e ?mail(?! (body|message))|(tele)?phone|tel|mobile number" +
    "|search(box)?|query|user ?name|login)\\d*\\b|^q \\|",
);
const SENSITIVE_ON_ONE_LINE = /\b(code|card|mobile|account|address)\b/;
/** Every autofill token names personal data; sites also make up values to switch autofill off. */
const AUTOFILL = /password|code|cc-|email|tel|name|address|bday|country|transaction|url|webauthn/i;

/** A "show password" button turns the field into plain text. */
const seenAsPassword = new WeakSet<Element>();

/** The text box that an element is or lies in. */
export function editableAround(target: unknown): HTMLElement | undefined {
  if (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) return target;
  if (!(target instanceof HTMLElement && target.isContentEditable)) return undefined;
  let host = target;
  while (host !== document.body && host.parentElement?.isContentEditable) host = host.parentElement;
  return host;
}

export function mayRead(field: HTMLElement): boolean {
  if (field instanceof HTMLInputElement && !isProseInput(field)) return false;
  const names = attributeWords(field, ["name", "id", "aria-label", "data-testid"]);
  return !(
    SENSITIVE.test(names) ||
    AUTOFILL.test(field.getAttribute("autocomplete") ?? "") ||
    !["", "text"].includes(field.inputMode) ||
    field.matches("[role=searchbox], [enterkeyhint=search]") ||
    closest(field, "search, [role=search], [data-tonedown-ignore]") ||
    /disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"))
  );
}

/** Notes password fields around an event's target, before the page can reveal them. */
export function notePasswords(target: Element): void {
  const around = target.closest("form") ?? target.parentElement?.parentElement;
  for (const input of around?.querySelectorAll("input[type=password]") ?? []) {
    seenAsPassword.add(input);
  }
}

/** One-line boxes are mostly for data, so their visible labels and their form count too. */
function isProseInput(input: HTMLInputElement): boolean {
  if (input.type === "password") seenAsPassword.add(input);
  if (input.type !== "text" || seenAsPassword.has(input)) return false;
  const root = input.getRootNode() as Document | ShadowRoot;
  const labelIds = input.getAttribute("aria-labelledby")?.split(" ") ?? [];
  const labels = [...(input.labels ?? []), ...labelIds.map((id) => root.getElementById(id))];
  const words = [
    attributeWords(input, ["name", "id", "aria-label", "placeholder", "title"]),
    ...labels.map((label) => label?.textContent?.toLowerCase().replaceAll("-", " ")),
  ].join(" | ");
  return !(
    SENSITIVE.test(words) ||
    SENSITIVE_ON_ONE_LINE.test(words) ||
    (input.maxLength > 0 && input.maxLength < 24) ||
    input.form?.querySelector("input[type=password], [autocomplete^=cc-]")
  );
}
