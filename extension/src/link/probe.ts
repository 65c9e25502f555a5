import { ServerLink } from "./server-link";

/** Opens a new socket as typing would, and resolves once the server has accepted the token. */
export function probe(address: string, token: string): Promise<void> {
  const link = new ServerLink(address, () => ({ token }));
  return new Promise<void>((resolve, reject) => {
    link.listen({
      state: ({ problem }) => (problem ? reject(new Error(problem.message)) : resolve()),
      suggestions() {},
    });
  }).finally(() => link.close());
}
