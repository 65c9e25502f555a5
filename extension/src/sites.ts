import DEFAULT_SITES from "./default-sites.json";

/** The writer's own switches. A site is a default domain with its subdomains, or one origin. */
export type Switches = Record<string, boolean>;

/** Null for anything but a web page, such as a sandboxed frame or a browser's own page. */
export function siteOf(address: string | undefined): string | null {
  const url = URL.parse(address ?? "");
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  const covers = (domain: string): boolean => `.${url.hostname}`.endsWith(`.${domain}`);
  return (url.protocol === "https:" && DEFAULT_SITES.find(covers)) || url.origin;
}

export function isDefault(site: string): boolean {
  return DEFAULT_SITES.includes(site);
}

export function isOn(site: string | null, switches: Switches): boolean {
  return site !== null && (switches[site] ?? isDefault(site));
}

export function knownSites(switches: Switches): string[] {
  return [...new Set([...DEFAULT_SITES, ...Object.keys(switches)])];
}

/** The permission that a site needs. Firefox's patterns cannot name a port. */
export function matchPattern(site: string): string {
  if (isDefault(site)) return `https://*.${site}/*`;
  const { protocol, hostname } = new URL(site);
  return `${protocol}//${hostname}/*`;
}

export function siteName(site: string): string {
  return site.replace(/^https:\/\//, "");
}
