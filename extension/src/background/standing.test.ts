import { expect, test } from "vitest";
import { DEFAULTS, type Settings } from "./settings";
import { standingOf } from "./standing";

const PAIRED: Settings = { ...DEFAULTS, server: { address: "http://127.0.0.1:8765", token: "t" } };

function isOn(origin: string, top = origin, changes: Partial<Settings> = {}): boolean {
  const sender = { origin, frameId: origin === top ? 0 : 7, tab: { url: `${top}/page` } };
  return standingOf(sender, { ...PAIRED, ...changes }).on;
}

test.each([
  ["https://x.com", true],
  ["https://old.reddit.com", true],
  ["http://reddit.com", false],
  ["https://notreddit.com", false],
  ["https://reddit.com.example", false],
  ["https://mastodon.example", false],
  ["http://localhost:3000", false],
  ["null", false],
])("by default %s is on: %s", (origin, on) => {
  expect(isOn(origin)).toBe(on);
});

test("nothing is on before consent, or while paused", () => {
  expect(isOn("https://x.com", "https://x.com", { server: null })).toBe(false);
  expect(isOn("https://x.com", "https://x.com", { paused: true })).toBe(false);
});

test("one switch covers a big site's subdomains, but only one origin of any other", () => {
  const sites = { "reddit.com": false, "http://localhost:3000": true };
  const on = (origin: string) => isOn(origin, origin, { sites });
  expect(on("https://www.reddit.com")).toBe(false);
  expect(on("http://localhost:3000")).toBe(true);
  expect(on("http://localhost:3001")).toBe(false);
});

test("a frame needs its own site and the top one", () => {
  expect(isOn("https://www.youtube.com", "https://x.com")).toBe(true);
  expect(isOn("https://www.youtube.com", "https://blog.example")).toBe(false);
  expect(isOn("https://blog.example", "https://x.com")).toBe(false);
  expect(standingOf({ origin: "https://x.com", frameId: 7 }, PAIRED).on).toBe(false);
});
