import type { Allowances } from "../editor";

/** A value in the page's own storage. Where the browser forbids that, it lasts for this page. */
export class Stored<Value> {
  private cached: Value;

  constructor(
    private readonly area: "localStorage" | "sessionStorage",
    private readonly name: string,
    fallback: Value,
  ) {
    try {
      this.cached = JSON.parse(window[area].getItem(`tonedown:${name}`) ?? "");
    } catch {
      this.cached = fallback;
    }
  }

  get value(): Value {
    return this.cached;
  }

  set value(value: Value) {
    this.cached = value;
    try {
      window[this.area].setItem(`tonedown:${this.name}`, JSON.stringify(value));
    } catch {
      // Blocked or full.
    }
  }
}

export function storedAllowances(): Allowances {
  const read = (): Stored<string[]> => new Stored<string[]>("localStorage", "allowances", []);
  const own = new Set(read().value);
  return {
    has: (fingerprint) => own.has(fingerprint),
    add(fingerprint) {
      own.add(fingerprint);
      // Read afresh, so that what another tab added is kept.
      const stored = read();
      stored.value = [...stored.value, fingerprint];
    },
  };
}
