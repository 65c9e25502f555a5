import fc from "fast-check";
import { expect, test } from "vitest";
import { pairingCode, serverAddress } from "./address";

test.each([
  ["http://127.0.0.1:8765/#pair=abc", "http://127.0.0.1:8765"],
  [" localhost:8765 ", "http://localhost:8765"],
  ["localhost:443", "http://localhost:443"],
  ["[::1]:8765", "http://[::1]:8765"],
  ["Tonedown.Example.org/", "https://tonedown.example.org"],
  ["https://tоnedown.example", "https://xn--tnedown-9ig.example"],
])("%s is the server %s", (typed, address) => {
  expect(serverAddress(typed)).toBe(address);
});

test.each([
  ["http://tonedown.example", /https/],
  ["http://192.168.1.4:8765", /https/],
  ["http://localhost.example", /https/],
  ["http://127.0.0.1.example", /https/],
  ["https://127.0.0.1@other.example", /user name/],
  ["ftp://tonedown.example", /not a web address/],
  ["https://*.example", /not a web address/],
  ["two words", /not a web address/],
  ["", /not a web address/],
])("%s is refused", (typed, reason) => {
  expect(() => serverAddress(typed)).toThrow(reason);
});

test("no named host is reached without TLS", () => {
  fc.assert(
    fc.property(fc.domain(), (host) => {
      expect(() => serverAddress(`http://${host}`)).toThrow();
    }),
    { seed: 1 },
  );
});

test("a pairing code is read from the fragment only", () => {
  expect(pairingCode("https://a.example/#pair=a-b_c\n")).toBe("a-b_c");
  expect(pairingCode("https://a.example/?pair=abc")).toBeNull();
  expect(pairingCode("https://a.example/#invite=abc")).toBeNull();
});
