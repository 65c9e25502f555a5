import { randomId } from "../editor";
import type { Credentials } from "../protocol";
import { Stored } from "../ui/page-storage";

const TIMEOUT_MS = 5_000;

async function fetchUser(address: string): Promise<string | undefined> {
  try {
    const response = await fetch(address, {
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return response.ok ? (await response.text()).trim() : undefined;
  } catch {
    return undefined;
  }
}

/** Who the script's tag says is writing: a signed user of the site, or else this browser. */
export async function credentialsFrom({ dataset }: HTMLScriptElement): Promise<Credentials> {
  const token = dataset.key ?? "";
  const user = (dataset.tokenUrl && (await fetchUser(dataset.tokenUrl))) || dataset.token;
  if (user) return { token, user };
  const visitor = new Stored("localStorage", "visitor", "");
  visitor.value ||= randomId();
  return { token, visitor: visitor.value };
}
