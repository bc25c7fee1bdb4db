import type { RoomContext } from "./room-context.ts";

/** Why a token issued at this time does not let its holder in, if it does not. */
export async function refusalOf(
  { store, game }: Pick<RoomContext, "store" | "game">,
  id: string,
  issuedAt: number,
): Promise<string | undefined> {
  const { revokedAt, isBanned } = await store.access(id);
  if (isBanned) return "This character is banned.";
  if (issuedAt <= revokedAt) return "The token has been revoked. Log in again.";
  return game.npcs.has(id) ? "This character is driven by the server." : undefined;
}
