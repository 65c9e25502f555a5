/** Recognises a sentence again without keeping it: 64-bit FNV-1a over its words and emoji. */
export function fingerprint(sentence: string): string {
  const words = sentence.toLowerCase().match(/[^\s\p{P}]+/gu) ?? [];
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(words.join(" "))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(36);
}
