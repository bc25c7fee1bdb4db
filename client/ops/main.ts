import { byId, setText } from "../ui/dom.ts";
import { read } from "./api.ts";
import { Chart } from "./chart.ts";
import { People } from "./people.ts";
import { roomsOf, showCensus } from "./rooms.ts";

const REFRESH_MS = 1000;

let chart: Chart | undefined;
const people = new People((player) => chart?.mark(player));

async function refreshWorld(): Promise<void> {
  chart ??= new Chart(await read("maps"));
  const census = await read("census");
  const rooms = roomsOf(census);
  showCensus(census, rooms);
  chart.showRooms(rooms);
}

const troubles = new Map<unknown, string>();

/** Each part keeps its own pace, so that a player in a frozen room does not hold up the map. */
async function keepFresh(refresh: () => Promise<void>): Promise<void> {
  try {
    if (!document.hidden) await refresh();
    troubles.delete(refresh);
  } catch (error) {
    troubles.set(refresh, `${(error as Error).message} What you see may be out of date.`);
  }
  setText(byId("trouble"), [...troubles.values()][0] ?? "");
  setTimeout(keepFresh, REFRESH_MS, refresh);
}

void keepFresh(refreshWorld);
void keepFresh(() => people.refresh());
