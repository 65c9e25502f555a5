const { runtime } = chrome;

/** Whether this script has outlived its extension, which was updated, disabled or removed. */
export function orphaned(): boolean {
  return !runtime.id;
}
