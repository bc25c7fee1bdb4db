import { contains, grow, overlap, REGION_SIZE, type Rect, type SceneryRegion, type TilePatch } from "footfall/client";
import type { Art } from "./art.ts";
import { cellKey, squaresOver, touches } from "./cells.ts";

const FETCH_MARGIN_M = 48;
const KEEP_MARGIN_M = 128;
const RETRY_MS = 2000;

type Fetch = (column: number, row: number) => Promise<SceneryRegion>;

interface Slot {
  readonly area: Rect;
  region?: SceneryRegion;
  roofs?: readonly TilePatch[];
}

export const gidAt = (patch: TilePatch, x: number, z: number): number =>
  contains(patch, { x, z }) ? patch.gids[(z - patch.z) * patch.width + x - patch.x] : 0;

/** Holds the scenery of the regions near the view: fetched as it nears, dropped as it leaves. */
export class Regions {
  /** Grows when a region arrives. */
  version = 0;
  private readonly slots = new Map<number, Slot>();
  private readonly fetch: Fetch;
  private readonly art: Art;
  private readonly bounds: Rect;

  constructor(fetch: Fetch, art: Art, bounds: Rect) {
    this.fetch = fetch;
    this.art = art;
    this.bounds = bounds;
  }

  follow(view: Rect): void {
    for (const area of this.squares(grow(view, FETCH_MARGIN_M))) {
      if (!this.slots.has(cellKey(area.x, area.z))) void this.load(area);
    }
    const kept = grow(view, KEEP_MARGIN_M);
    for (const [key, { area }] of this.slots) if (!touches(area, kept)) this.slots.delete(key);
  }

  /** The regions that `area` touches, or undefined until all have arrived. */
  over(area: Rect): SceneryRegion[] | undefined {
    const regions = this.squares(area).map(({ x, z }) => this.slots.get(cellKey(x, z))?.region);
    return regions.every((region) => region !== undefined) ? regions : undefined;
  }

  /** A roof whose image is missing hides nothing, so it does not count. */
  hasRoof(x: number, z: number): boolean {
    const corner = (metres: number): number => Math.floor(metres / REGION_SIZE) * REGION_SIZE;
    const roofs = this.slots.get(cellKey(corner(x), corner(z)))?.roofs ?? [];
    return roofs.some((patch) => this.art.tilesets.tile(gidAt(patch, x, z)) !== undefined);
  }

  private squares(area: Rect): Rect[] {
    return squaresOver(overlap(area, this.bounds), REGION_SIZE);
  }

  private async load(area: Rect): Promise<void> {
    const key = cellKey(area.x, area.z);
    const slot: Slot = { area };
    this.slots.set(key, slot);
    try {
      slot.region = await this.fetch(area.x / REGION_SIZE, area.z / REGION_SIZE);
      slot.roofs = slot.region.patches.filter(({ layer }) => this.art.scenery.layers[layer].role === "roof");
      this.version++;
    } catch (error) {
      console.warn(`The scenery at ${area.x}, ${area.z} did not load. Trying again.`, error);
      setTimeout(() => this.slots.delete(key), RETRY_MS);
    }
  }
}
