import {
  centreOf,
  clamp,
  distance,
  grow,
  isEmpty,
  overlap,
  type Rect,
  type Surface,
  type Terrain,
} from "footfall/client";
import type { Frame } from "../view/frame.ts";
import type { Sight } from "../view/sight.ts";
import { squaresOver, touches } from "./cells.ts";
import type { ChunkMaker, Fire, Part } from "./chunks.ts";
import { isOutdated, type Knowledge, knowledgeOf } from "./knowledge.ts";
import type { Regions } from "./regions.ts";

export const CHUNK_M = 16;
/** Chunks are painted this far outside the view, and dropped this far outside it. */
const PAINT_MARGIN_M = 8;
const KEEP_MARGIN_M = 24;
/** Painting stops for the frame once it has taken this long. */
const PAINT_BUDGET_MS = 3;
/** Until the first view is whole, nobody is watching. */
const LOADING_BUDGET_MS = 40;
const FADE_MS = 180;

interface Chunk {
  level: Surface;
  readonly area: Rect;
  parts: readonly Part[];
  fires: readonly Fire[];
  isStale: boolean;
  /** What the terrain held around it when it was painted. */
  painted?: Knowledge;
}

/** Keeps the map near the view painted, a few chunks a frame, and shows the parts of it that are in sight. */
export class MapView {
  /** How much of what is in view is painted, from 0 to 1. */
  paintedShare = 0;
  private hasBeenWhole = false;
  private readonly chunks = new Map<string, Chunk>();
  private levels: readonly Surface[] = [];
  private terrain: { readonly of: Terrain; readonly version: number } | undefined;
  private readonly regions: Regions;
  private readonly maker: ChunkMaker;
  private readonly sight: Sight;
  private readonly reach: number;

  /** `reach` is how many cells a tile can stick out of its own. */
  constructor(regions: Regions, maker: ChunkMaker, sight: Sight, reach: number) {
    this.regions = regions;
    this.maker = maker;
    this.sight = sight;
    this.reach = reach;
  }

  get fires(): Fire[] {
    return [...this.chunks.values()].flatMap(({ fires }) => fires);
  }

  update(frame: Frame): void {
    const deadline = performance.now() + (this.hasBeenWhole ? PAINT_BUDGET_MS : LOADING_BUDGET_MS);
    this.keepUp(this.sight.terrain);
    this.follow(frame.view);
    const middle = centreOf(frame.view);
    const urgency = ({ level, area }: Chunk): number =>
      distance(middle, centreOf(area)) + (this.sight.includes(level) ? 0 : frame.view.width);
    const stale = [...this.chunks.values()].filter(({ isStale }) => isStale).sort((a, b) => urgency(a) - urgency(b));
    for (const chunk of stale) if (performance.now() < deadline) this.paint(chunk, frame);
    const inView = [...this.chunks.values()].filter(
      ({ level, area }) => this.sight.includes(level) && touches(area, frame.view),
    );
    this.paintedShare = 1 - inView.filter(({ isStale }) => isStale).length / (inView.length || 1);
    this.hasBeenWhole ||= this.paintedShare === 1;

    for (const { level, parts } of this.chunks.values()) {
      for (const part of parts) this.show(level, part, frame, deadline);
    }
  }

  /** After an edit or a crossing, a chunk is painted again only if it would look different. */
  private keepUp(terrain: Terrain): void {
    if (this.terrain?.of === terrain && this.terrain.version === terrain.version) return;
    this.terrain = { of: terrain, version: terrain.version };
    this.levels = terrain.surfaces.filter((surface) => !surface.stairs && !isEmpty(surface));
    for (const chunk of this.chunks.values()) {
      const { painted, level, area } = chunk;
      chunk.level = terrain.surfaces[level.id];
      if (painted) chunk.isStale ||= isOutdated(painted, knowledgeOf(terrain, level.id, area));
    }
  }

  private follow(view: Rect): void {
    const near = grow(view, PAINT_MARGIN_M + this.reach);
    const levels = new Set(this.levels.filter((level) => this.sight.includes(level) || this.sight.isNext(level)));
    for (const level of levels) {
      // A roof can overhang the walkable cells of its level.
      for (const area of squaresOver(overlap(near, grow(level, this.reach + 4)), CHUNK_M)) {
        const key = `${level.id} ${area.x} ${area.z}`;
        if (!this.chunks.has(key)) this.chunks.set(key, { level, area, parts: [], fires: [], isStale: true });
      }
    }
    const kept = grow(view, KEEP_MARGIN_M + this.reach);
    for (const [key, { level, area, parts }] of this.chunks) {
      if (touches(area, kept) && (levels.has(level) || level.id === 0)) continue;
      for (const { piece } of parts) piece.destroy();
      this.chunks.delete(key);
    }
  }

  private paint(chunk: Chunk, { tileTimeMs }: Frame): void {
    // A tile object belongs to the region of its corner, which can be a chunk away.
    const regions = this.regions.over(grow(chunk.area, this.reach + CHUNK_M));
    if (!regions) return;
    for (const { piece } of chunk.parts) piece.destroy();
    Object.assign(chunk, this.maker.make(chunk.level, chunk.area, regions));
    chunk.isStale = false;
    chunk.painted = knowledgeOf(this.sight.terrain, chunk.level.id, chunk.area);
    for (const part of chunk.parts) {
      part.piece.animate(tileTimeMs, true);
      part.piece.image.setAlpha(this.opacityOf(chunk.level, part));
    }
  }

  private show(level: Surface, part: Part, frame: Frame, deadline: number): void {
    const { piece } = part;
    const { image } = piece;
    const isInView = this.sight.includes(level) && touches(piece.bounds, frame.view);
    const step = frame.deltaMs / FADE_MS;
    image.visible = isInView;
    if (!this.sight.includes(level)) return;
    image.alpha += clamp(this.opacityOf(level, part) - image.alpha, -step, step);
    if (isInView && piece.isAnimated) piece.animate(frame.tileTimeMs, performance.now() < deadline);
  }

  private opacityOf(level: Surface, { anchor, isRoof, opacity }: Part): number {
    return opacity * (isRoof ? Number(!this.sight.isInside(anchor)) : this.sight.opacityOf(level, anchor));
  }
}
