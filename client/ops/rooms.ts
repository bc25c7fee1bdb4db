import type { Ops } from "footfall/client";
import { byId, setText } from "../ui/dom.ts";
import { monitorUrlOf } from "./api.ts";
import { fill, make, showFacts, showRows } from "./elements.ts";

const PROCESS_COLORS = ["#7cc7ff", "#ff9ecb", "#9be8a8", "#c9a8ff", "#ffb27a", "#6fe3dc"];
/** A tick that takes this long is felt by every player of its process. */
const SLOW_TICK_MS = 10;

export interface Room extends Ops.RoomReport {
  /** Such as "P2". */
  readonly process: string;
  readonly color: string;
}

const count = (number: number): string => number.toLocaleString("en");
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const playersOf = (rooms: readonly Ops.RoomReport[]): number => sum(rooms.map(({ players }) => players));
const badgeOf = (index: number): Pick<Room, "process" | "color"> => ({
  process: `P${index + 1}`,
  color: PROCESS_COLORS[index % PROCESS_COLORS.length],
});

export const tickOf = (tickMs: number): string => `${tickMs.toFixed(tickMs < 1 ? 2 : 1)} ms`;

export const roomsOf = ({ processes }: Ops.Census): Room[] =>
  processes
    .flatMap(({ rooms }, index) => rooms.map((room) => ({ ...room, ...badgeOf(index) })))
    .sort((a, b) => a.key.localeCompare(b.key, "en", { numeric: true }));

export function tint(element: HTMLElement, { color, tickMs, players }: Room): void {
  element.style.setProperty("--process", color);
  element.classList.toggle("slow", tickMs >= SLOW_TICK_MS);
  element.classList.toggle("empty", players === 0);
}

export function showCensus({ processes, silent }: Ops.Census, rooms: readonly Room[]): void {
  showFacts(byId("totals"), {
    Players: count(playersOf(rooms)),
    "In the queue": count(sum(processes.map(({ queued }) => queued))),
    Rooms: count(rooms.length),
    "Slowest tick": tickOf(Math.max(0, ...rooms.map(({ tickMs }) => tickMs))),
  });

  const legend = [
    ...processes.map(({ id, address, rooms }, index) => ({
      id,
      ...badgeOf(index),
      words: `${address} · ${count(playersOf(rooms))} playing`,
    })),
    ...silent.map((id) => ({ id, process: "!", color: "var(--alarm)", words: `${id} is not answering` })),
  ];
  showRows(byId("processes"), legend, {
    keyOf: ({ id }) => id,
    create: () => make("li", "", make("b"), make("span")),
    update(row, { process, color, words }) {
      row.style.setProperty("--process", color);
      fill(row, [process, words]);
    },
  });

  showRows(byId("rooms"), rooms, {
    keyOf: ({ roomId }) => roomId,
    create: (room) =>
      make(
        "tr",
        "",
        make("td", "", Object.assign(make("a", "", room.key), { href: monitorUrlOf(room) })),
        ...["players", "npcs", "tick", "process"].map((column) => make("td", column)),
      ),
    update(row, room) {
      tint(row, room);
      fill(row, [room.key, count(room.players), count(room.npcs), tickOf(room.tickMs), room.process]);
    },
  });
  setText(byId("rooms-note"), rooms.length > 0 ? "" : "No room is running. One starts when a player comes.");
}
