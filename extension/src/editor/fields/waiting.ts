export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Resolves at the next such event, or after the timeout if none comes. */
export function nextEvent(target: EventTarget, type: string, timeoutMs: number): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      target.removeEventListener(type, done);
      resolve();
    };
    target.addEventListener(type, done);
    setTimeout(done, timeoutMs);
  });
}

/** Waits for a condition, looking a set number of times so that a busy page gets its turns. */
export async function until(condition: () => boolean): Promise<boolean> {
  for (let look = 0; look < 40; look++) {
    await pause(15);
    if (condition()) return true;
  }
  return false;
}
