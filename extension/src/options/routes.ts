/** Opens the confirmation. Web pages cannot link to it: nothing of ours is web accessible. */
export async function openPairing(address: string, code: string): Promise<void> {
  await chrome.tabs.create({ url: `/options.html#${new URLSearchParams({ address, code })}` });
}

export function offeredPairing(): { address: string; code: string } | null {
  const { address, code } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return address && code ? { address, code } : null;
}
