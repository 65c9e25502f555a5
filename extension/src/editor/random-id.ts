/** 128 random bits in hexadecimal. Pages on plain HTTP have no `crypto.randomUUID`. */
export function randomId(): string {
  const words = crypto.getRandomValues(new Uint32Array(4));
  return Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
}
