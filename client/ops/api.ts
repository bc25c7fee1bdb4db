import type { Ops } from "footfall/client";

interface Answers {
  maps: Ops.MapOutline[];
  census: Ops.Census;
  bans: Ops.PlayerName[];
  players: Ops.PlayerReport[];
  player: Ops.PlayerFile;
}

const PATIENCE_MS = 10_000;

/** Built from parts, since `fetch` refuses an address that holds the password. */
export const urlOf = (path: string, query: Record<string, string> = {}): string =>
  new URL(`api/${path}?${new URLSearchParams(query)}`, location.origin + location.pathname).href;

export const monitorUrlOf = ({ roomId }: Ops.RoomReport): string => `../monitor/#/room/${roomId}`;

async function call(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(PATIENCE_MS) }).catch((cause) => {
    throw new Error("The server is not answering.", { cause });
  });
  if (response.ok) return response;
  const { error = `The server answered ${response.status}.` } = await response.json().catch(() => ({}));
  throw new Error(error);
}

export async function read<Path extends keyof Answers>(
  path: Path,
  query?: Record<string, string>,
): Promise<Answers[Path]> {
  return (await call(urlOf(path, query))).json();
}

export async function take(measure: Ops.Measure, id: string): Promise<void> {
  await call(urlOf(measure, { id }), { method: "POST", headers: { "x-footfall-operator": "yes" } });
}
