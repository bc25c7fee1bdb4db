import type { Rect } from "../world/geometry.ts";
import type { Surface } from "../world/surface.ts";
import { linksOf } from "./steps.ts";

/** A landing that every way between two surfaces has to cross. */
export interface Gate {
  readonly area: Rect;
  readonly from: Surface;
  readonly onto: Surface;
}

interface Branch {
  readonly surface: Surface;
  readonly depth: number;
  /** The way toward the root, which has none. */
  readonly stem?: { readonly parent: Branch; readonly area: Rect; onLoop: boolean };
}

/** How surfaces hang together by their landings, whatever is blocked: a spanning tree with its loops marked. */
export class SurfaceTree {
  private readonly branches: Branch[] = [];

  constructor(surfaces: readonly Surface[]) {
    for (const surface of surfaces) if (!this.branches[surface.id]) this.growFrom(surface);
  }

  /** In walking order. A route can be searched in stages from one to the next, and lose nothing. */
  gatesBetween(from: number, to: number): Gate[] {
    const ascent: Gate[] = [];
    const descent: Gate[] = [];
    this.walk(this.branches[from], this.branches[to], ({ surface }, { parent, area, onLoop }, ascending) => {
      if (onLoop) return;
      if (ascending) ascent.push({ area, from: surface, onto: parent.surface });
      else descent.push({ area, from: parent.surface, onto: surface });
    });
    return ascent.concat(descent.reverse());
  }

  /** The ground, what is on a loop with it, such as a bridge, and the flights that end on these. */
  aroundGround(): Set<Surface> {
    const looped = new Set([this.branches[0].surface]);
    for (const surface of looped) {
      for (const { onto } of linksOf(surface)) if (this.branches[onto.id].stem?.onLoop) looped.add(onto);
    }
    return new Set([...looped].flatMap((surface) => [surface, ...surface.flights]));
  }

  private growFrom(root: Surface): void {
    const queue: Branch[] = [{ surface: root, depth: 0 }];
    this.branches[root.id] = queue[0];
    for (const parent of queue) {
      for (const { area, onto } of linksOf(parent.surface)) {
        const known = this.branches[onto.id];
        if (!known) {
          this.branches[onto.id] = { surface: onto, depth: parent.depth + 1, stem: { parent, area, onLoop: false } };
          queue.push(this.branches[onto.id]);
        } else if (area !== parent.stem?.area) {
          this.walk(parent, known, (_, stem) => {
            stem.onLoop = true;
          });
        }
      }
    }
  }

  /** Visits the stems between two branches, from both ends toward the root. */
  private walk(
    from: Branch,
    to: Branch,
    visit: (branch: Branch, stem: NonNullable<Branch["stem"]>, ascending: boolean) => void,
  ): void {
    while (from !== to) {
      const ascending = from.depth >= to.depth;
      const branch = ascending ? from : to;
      if (!branch.stem) return;
      visit(branch, branch.stem, ascending);
      if (ascending) from = branch.stem.parent;
      else to = branch.stem.parent;
    }
  }
}
