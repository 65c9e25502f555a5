/** Server addresses and pairing links. */

export function isLoopback(address: string): boolean {
  const { hostname } = new URL(address);
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** A web address as people type it. Without a scheme it is https, or http on this computer. */
export function parseWebAddress(typed: string): URL {
  const text = typed.trim();
  const hasScheme = text.includes("://");
  const url = URL.parse(hasScheme ? text : `https://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || !/^[\w.:[\]-]+$/.test(url.hostname)) {
    throw new Error("That is not a web address.");
  }
  // "https://trusted.example@other.example" reads as one host and reaches another.
  if (url.username || url.password) throw new Error("Leave the user name out of the address.");
  if (!hasScheme && isLoopback(url.href)) return new URL(`http://${text}`);
  return url;
}

/** The origin of a server that drafts can safely travel to. */
export function serverAddress(typed: string): string {
  const url = parseWebAddress(typed);
  if (url.protocol !== "https:" && !isLoopback(url.href)) {
    throw new Error("A server on another computer needs an https:// address.");
  }
  return url.origin;
}

/** The single-use code in a link of the form `SERVER/#pair=CODE`. */
export function pairingCode(link: string): string | null {
  return new URLSearchParams(link.trim().split("#")[1]).get("pair") || null;
}
