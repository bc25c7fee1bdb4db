import type { Ops } from "footfall/client";
import { byId, setText } from "../ui/dom.ts";
import { read, take } from "./api.ts";
import { fill, make, showFacts, showRows } from "./elements.ts";

const TYPING_PAUSE_MS = 200;
const DONE: Record<Ops.Measure, string> = {
  unstick: "Put on the nearest open ground.",
  kick: "Kicked. They can log in again.",
  ban: "Banned.",
  unban: "The ban is lifted.",
};
const MISHAPS = ["partial", "blocked", "rejected", "busy", "disconnected", "refused"];

function ago(ms: number): string {
  if (ms < 60_000) return `${Math.round(ms / 1000)} s ago`;
  return ms < 3_600_000 ? `${Math.round(ms / 60_000)} min ago` : `${Math.round(ms / 3_600_000)} h ago`;
}

/** The search, the player being looked at, and the bans. */
export class People {
  private readonly field = byId<HTMLInputElement>("find");
  private readonly onShown: (player: Ops.PlayerReport) => void;
  private chosen: Ops.PlayerName | undefined;
  private typing: number | undefined;

  constructor(onShown: (player: Ops.PlayerReport) => void) {
    this.onShown = onShown;
    this.field.addEventListener("input", () => {
      clearTimeout(this.typing);
      this.typing = window.setTimeout(() => this.search().catch(tellIn("found-note")), TYPING_PAUSE_MS);
    });
    for (const measure of Object.keys(DONE) as Ops.Measure[])
      byId(measure).addEventListener("click", () => this.act(measure).catch(tellIn("measure-note")));
  }

  async refresh(): Promise<void> {
    const [bans] = await Promise.all([read("bans"), this.refreshChosen()]);
    this.offer(byId("bans"), bans, ({ id }) => id);
    setText(byId("bans-note"), bans.length > 0 ? "" : "Nobody is banned.");
  }

  private async search(): Promise<void> {
    const find = this.field.value.trim();
    const found = find ? await read("players", { find }) : [];
    if (find !== this.field.value.trim()) return;
    this.offer(byId("found"), found, ({ room }) => room ?? "offline");
    setText(byId("found-note"), find && found.length === 0 ? "No player has that name or id." : "");
  }

  private offer<Player extends Ops.PlayerName>(
    list: Element,
    players: Player[],
    noteOf: (player: Player) => string,
  ): void {
    showRows(list, players, {
      keyOf: ({ id }) => id,
      create: (player) => {
        const button = make("button", "", make("bdi"), make("small"));
        button.addEventListener("click", () => this.choose(player).catch(tellIn("found-note")));
        return make("li", "", button);
      },
      update: (row, player) => fill(row.children[0], [player.name, noteOf(player)]),
    });
  }

  private async choose(player: Ops.PlayerName): Promise<void> {
    this.chosen = player;
    this.field.value = "";
    // Until the answer comes, the buttons would stand under the last player's name.
    byId("player").hidden = true;
    setText(byId("measure-note"), "");
    await Promise.all([this.search(), this.refreshChosen()]);
    byId("player-name").focus();
  }

  private async act(measure: Ops.Measure): Promise<void> {
    const { chosen } = this;
    if (!chosen || (measure === "ban" && !confirm(`Ban ${chosen.name} until the ban is lifted?`))) return;
    await take(measure, chosen.id);
    await this.refresh();
    setText(byId("measure-note"), DONE[measure]);
    // The button may have gone, and the focus with it.
    if (measure !== "unstick") byId("player-name").focus();
  }

  private async refreshChosen(): Promise<void> {
    const player = this.chosen && (await read("player", { id: this.chosen.id }));
    if (!player || player.id !== this.chosen?.id) return;
    showFile(player);
    this.onShown(player);
  }
}

function tellIn(id: string): (error: Error) => void {
  return ({ message }) => setText(byId(id), message);
}

function showFile({ id, name, map, room, x, z, floor, posture, mount, isBanned, trail }: Ops.PlayerFile): void {
  const state = isBanned ? "banned" : room ? "playing" : "offline";
  byId("player").hidden = false;
  byId("player").dataset.state = state;
  setText(byId("player-name"), name);
  setText(byId("player-state"), state);
  showFacts(byId("player-facts"), {
    Id: id,
    ...(room ? { Room: room } : { Map: map }),
    Position: `${x.toFixed(1)}, ${z.toFixed(1)}${floor === 0 ? "" : `, floor ${floor}`}`,
    Posture: mount ? `on a ${mount}` : posture,
  });
  byId("unstick").hidden = byId("kick").hidden = room === undefined;
  byId("ban").hidden = isBanned;
  byId("unban").hidden = !isBanned;
  showRows(byId("trail"), [...trail.entries()], {
    keyOf: ([index]) => `${index}`,
    create: () => make("li", "", make("b"), make("bdi"), make("small")),
    update(row, [, { agoMs, kind, what, detail }]) {
      row.className = MISHAPS.includes(what) ? "mishap" : kind;
      fill(row, [what, detail, ago(agoMs)]);
    },
  });
}
