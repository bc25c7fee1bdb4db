// Finds queues by walking the objects themselves, so that one added tomorrow is held to the bound too.
import { Schema } from "@colyseus/schema";
import { Navigator } from "../../src/navigation/navigator.ts";
import { Machine } from "../cluster/machine.ts";
import { SimulatedClient } from "../cluster/simulated-client.ts";
import { SimulatedLink } from "../cluster/simulated-link.ts";
import { SimulatedShell } from "../cluster/simulated-shell.ts";
import { Violation } from "./violation.ts";

/** The simulator's own parts; search tables, which are as big as the map; and state that is a copy of what is walked. */
const UNWALKED = [Machine, SimulatedClient, SimulatedLink, SimulatedShell, Navigator, Schema];
/** A plan is as long as its route. */
const UNCOUNTED = "segments";

/** No array, map or set that can be reached from `root` has more than `most` entries. */
export function assertNoQueueOver(most: number, name: string, root: object): void {
  const seen = new Set<object>();
  const path = [name];
  const visit = (key: string, value: unknown): void => {
    if (typeof value !== "object" || value === null || seen.has(value)) return;
    seen.add(value);
    if (ArrayBuffer.isView(value) || UNWALKED.some((kind) => value instanceof kind)) return;
    path.push(key);
    if (Array.isArray(value) || value instanceof Map || value instanceof Set) {
      const entries = [...value.values()];
      if (entries.length > most) throw new Violation("queues", `${path.join("")} has ${entries.length} entries`);
      for (const entry of entries) visit("[]", entry);
    } else {
      for (const [field, entry] of Object.entries(value)) if (field !== UNCOUNTED) visit(`.${field}`, entry);
    }
    path.pop();
  };
  visit("", root);
}
