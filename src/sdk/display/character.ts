import type { Posture } from "../../movement/character.ts";
import type { Pose } from "../../movement/plan.ts";
import type { RoomFile } from "../../protocol/messages.ts";

export interface Action {
  readonly name: string;
  readonly elapsedMs: number;
  /** The id of the character that it is aimed at, if any. */
  readonly target: string | undefined;
}

/** A character as a renderer sees it. */
export interface Character {
  readonly id: string;
  readonly name: string;
  /** False if the server drives it. */
  readonly isPlayer: boolean;
  readonly posture: Posture;
  readonly mount: string | undefined;
  /** The game's synced fields. It is a new object after every change. */
  readonly fields: Readonly<Record<string, unknown>>;
  /** Where to draw it now. */
  pose(): Pose;
  /** The action in progress. No news of movement interrupts it. */
  action(): Action | undefined;
}

export interface ActionStart {
  readonly action: string;
  readonly actionTime: number;
  readonly actionTarget: string;
}

export function actionAt(
  actions: RoomFile["actions"],
  { action, actionTime, actionTarget }: ActionStart,
  time: number,
): Action | undefined {
  const elapsedMs = Math.max(time - actionTime, 0);
  if (elapsedMs >= (actions[action]?.durationMs ?? 0)) return undefined;
  return { name: action, elapsedMs, target: actionTarget || undefined };
}

/** Fields as they come in the state, parsed once for each change. */
export class SyncedFields {
  values: Character["fields"] = {};
  private text = "{}";

  /** Tells whether they have changed. */
  update(text: string): boolean {
    if (text === this.text) return false;
    [this.text, this.values] = [text, JSON.parse(text)];
    return true;
  }
}
