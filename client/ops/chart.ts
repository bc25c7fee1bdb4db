import type { Ops, Point } from "footfall/client";
import { byId, setText } from "../ui/dom.ts";
import { monitorUrlOf, urlOf } from "./api.ts";
import { fill, make, showRows } from "./elements.ts";
import { type Room, tickOf, tint } from "./rooms.ts";

const DOT_RADIUS_PX = 2.5;

const percent = (share: number): string => `${100 * share}%`;

/** One map at a time, with its running rooms, their players, and the player being looked at. */
export class Chart {
  private readonly maps: readonly Ops.MapOutline[];
  private readonly picker = byId<HTMLSelectElement>("map-name");
  private rooms: readonly Room[] = [];
  private marked: Ops.PlayerReport | undefined;

  constructor(maps: readonly Ops.MapOutline[]) {
    this.maps = maps;
    this.picker.replaceChildren(...maps.map(({ name }) => new Option(name, name)));
    this.picker.hidden = maps.length < 2;
    this.picker.addEventListener("change", () => this.turnToPicked());
    this.turnToPicked();
  }

  showRooms(rooms: readonly Room[]): void {
    this.rooms = rooms;
    const here = rooms.filter(({ map }) => map === this.map.name);
    showRows(byId("tiles"), here, {
      keyOf: ({ roomId }) => roomId,
      create: (room) => this.tileOf(room),
      update(tile, room) {
        const { key, players, tickMs, process, dungeon } = room;
        tint(tile, room);
        tile.title = `${key}: ${players} playing, tick ${tickOf(tickMs)}, process ${process}`;
        tile.ariaLabel = tile.title;
        fill(tile.children[0], [`${players}`, `${dungeon ? `${dungeon} · ` : ""}${tickOf(tickMs)} · ${process}`]);
      },
    });
    this.drawDots(here.flatMap(({ dots }) => dots));
  }

  /** Turns to the player's map when it is another player, or they have changed maps. */
  mark(player: Ops.PlayerReport): void {
    const isNews = player.id !== this.marked?.id || player.map !== this.marked.map;
    this.marked = player;
    if (isNews && player.map !== this.map.name) {
      this.picker.value = player.map;
      this.turnToPicked();
    }
    this.placeMarker();
  }

  private get map(): Ops.MapOutline {
    return this.maps[this.picker.selectedIndex];
  }

  private turnToPicked(): void {
    const { name, bounds } = this.map;
    byId("chart").style.setProperty("--aspect", `${bounds.width / bounds.depth}`);
    byId<HTMLImageElement>("terrain").src = urlOf("picture", { map: name });
    this.showRooms(this.rooms);
    this.placeMarker();
  }

  /** From 0 to 1 across the map. */
  private shareOf({ x, z }: Point): Point {
    const { bounds } = this.map;
    const within = (share: number): number => Math.min(Math.max(share, 0), 1);
    return { x: within((x - bounds.x) / bounds.width), z: within((z - bounds.z) / bounds.depth) };
  }

  private tileOf(room: Room): HTMLElement {
    const { area, dungeon } = room;
    const tile = make("a", dungeon ? "dungeon" : "region", make("span", "tag", make("b"), make("small")));
    tile.dataset.name = room.key.slice(room.map.length + 1);
    const from = this.shareOf(area);
    const to = this.shareOf({ x: area.x + area.width, z: area.z + area.depth });
    Object.assign(tile.style, { left: percent(from.x), top: percent(from.z) });
    if (!dungeon) Object.assign(tile.style, { width: percent(to.x - from.x), height: percent(to.z - from.z) });
    // The table has the same links, and a large world's would take a thousand presses of Tab to get past.
    return Object.assign(tile, { href: monitorUrlOf(room), tabIndex: -1 });
  }

  private drawDots(dots: Ops.RoomReport["dots"]): void {
    const canvas = byId<HTMLCanvasElement>("dots");
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    // Smaller when they would hide the map.
    const radius = (dots.length > 1000 ? DOT_RADIUS_PX / 2 : DOT_RADIUS_PX) * devicePixelRatio;
    pen.fillStyle = "#fff6df";
    for (const [x, z] of dots) {
      const share = this.shareOf({ x, z });
      pen.beginPath();
      pen.arc(share.x * canvas.width, share.z * canvas.height, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  private placeMarker(): void {
    const { marked } = this;
    const marker = byId("marker");
    marker.hidden = marked?.map !== this.map.name;
    if (!marked) return;
    const { x, z } = this.shareOf(marked);
    Object.assign(marker.style, { left: percent(x), top: percent(z) });
    marker.classList.toggle("east", x > 0.5);
    setText(byId("marker-name"), marked.name);
  }
}
