import type { Failure } from "../protocol";
import { unlessRefused } from "./refusal";

const TIMEOUT_MS = 15_000;

interface Routes {
  "/v1/playground": [{ invite: string }, { token: string; setup_url: string | null }];
  "/v1/pairing/codes": [{ invite: string }, { code: string }];
  "/v1/pairing/redeem": [{ code: string }, { token: string }];
}

export async function post<Route extends keyof Routes>(
  address: string,
  route: Route,
  body: Routes[Route][0],
): Promise<Routes[Route][1]> {
  const reply: Routes[Route][1] | Failure = await fetch(address + route, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    credentials: "omit",
    // The writer agreed to this address, not to wherever it points.
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then((response) => response.json())
    .catch(() => {
      throw new Error(`No Tonedown server answered at ${address}.`);
    });
  return unlessRefused(reply);
}
