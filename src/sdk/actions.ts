import { type ActionResult, type ActionUse, type ClientMessages, MAX_INPUT_BYTES } from "../protocol/messages.ts";
import { distance } from "../world/geometry.ts";
import { asId } from "./as-id.ts";
import type { OwnCharacter } from "./display/own-character.ts";
import type { Outbox } from "./outbox.ts";
import type { Replica } from "./replica.ts";

interface Parts {
  readonly replica: Replica;
  readonly own: OwnCharacter;
  readonly outbox: Outbox;
  readonly send: (request: ClientMessages["act"]) => void;
}

export const refusal = (reason: string): Promise<ActionResult> => Promise.resolve({ done: false, reason });

/** Numbers the game's actions, shows them at once, and gives each its one result. */
export class Actions {
  private readonly parts: Parts;
  private readonly open = new Map<number, (result: ActionResult) => void>();
  private lastId = 0;

  constructor(parts: Parts) {
    this.parts = parts;
  }

  submit(action: string, { target, input }: ActionUse): Promise<ActionResult> {
    const { replica, own, outbox, send } = this.parts;
    const json = JSON.stringify(input);
    if (new TextEncoder().encode(json).length > MAX_INPUT_BYTES) return refusal("invalid-input");
    if (!outbox.spend()) return refusal("too-soon");
    const id = ++this.lastId;
    const { range, chases } = replica.actions[action] ?? {};
    const other = replica.others.get(target ?? "");
    // Without a chase, the server shows a miss as it does a hit.
    if (range === undefined) own.beginAction(action, "");
    else if (other && (!chases || distance(own.pose(), other.pose()) <= range)) own.beginAction(action, other.id);
    const use = { ...(target !== undefined && { target: asId(target) }), ...(json && { input: JSON.parse(json) }) };
    send({ id, action: asId(action), ...use });
    return new Promise((resolve) => this.open.set(id, resolve));
  }

  settle(id: number, result: ActionResult): void {
    this.open.get(id)?.(result);
    this.open.delete(id);
  }

  endAll(): void {
    for (const id of this.open.keys()) this.settle(id, { done: false, reason: "disconnected" });
  }
}
