import { Close } from "../protocol/messages.ts";
import type { SavedEdit } from "../storage/records.ts";
import { FieldRules } from "./game/fields.ts";
import { gameApi } from "./game/game-api.ts";
import { Npcs } from "./game/npcs.ts";
import { Host, type HostOptions } from "./host.ts";
import { Journal } from "./journal.ts";
import { sleep } from "./membership.ts";
import type { Game } from "./room-context.ts";

const RETRY_MS = 1000;

export interface NodeOptions extends Omit<HostOptions, "onRenewed" | "game"> {
  readonly game: Omit<Game, "fields" | "npcs" | "api">;
  readonly newId: () => string;
  readonly onSetAside: (edit: SavedEdit) => void;
  readonly onLeaseLost: () => void;
}

/** A process as the cluster sees it. If the others give it up for dead, it drops everything and starts a new life. */
export class ClusterNode {
  readonly game: Game;
  host: Host;
  private readonly options: NodeOptions;
  private readonly journal: Journal;
  private stopListening: (() => void) | undefined;
  private isStopping = false;

  constructor(options: NodeOptions) {
    const { atlas, rules } = options.game;
    const fields = new FieldRules(rules.fields);
    const npcs = new Npcs(atlas, fields, options.bus, options.clock);
    const api = gameApi({ atlas, fields, npcs, host: () => this.host, newId: options.newId });
    this.options = options;
    this.game = { ...options.game, fields, npcs, api };
    this.journal = new Journal({ ...options, atlas: options.game.atlas, onError: options.game.onError });
    this.host = this.newHost();
  }

  async start(): Promise<void> {
    this.stopListening = await this.game.npcs.listen();
    await this.journal.open();
    await this.host.start();
  }

  /** Saves everything, and tells the players to join again. Tells whether all was saved in time. */
  async stop(withinMs: number): Promise<boolean> {
    const { clock, game } = this.options;
    this.isStopping = true;
    const closed = this.host.close(Close.shutdown).catch(game.onError);
    // A room can be slow to close for reasons that lose nothing, such as a seat that was being reserved just then.
    let isSaved = false;
    const saved = Promise.all([this.host.saves.flushed(), this.journal.flushed()]).then(() => (isSaved = true));
    const timeUp = Promise.withResolvers<void>();
    const cancel = clock.at(clock.now() + withinMs, timeUp.resolve);
    await Promise.race([Promise.all([closed, saved]), timeUp.promise]);
    cancel();
    this.host.abandon();
    this.journal.close();
    this.stopListening?.();
    return isSaved;
  }

  private newHost(): Host {
    const { newId, game } = this.options;
    const onRenewed = (): unknown => this.journal.catchUp().catch((error) => this.isStopping || game.onError(error));
    return new Host(newId(), { ...this.options, game: this.game, onRenewed }, () => void this.startAfresh());
  }

  private async startAfresh(): Promise<void> {
    const { game, clock, onLeaseLost } = this.options;
    onLeaseLost();
    while (!this.isStopping) {
      this.host.close(Close.elsewhere).catch(game.onError);
      this.host = this.newHost();
      try {
        return await this.host.start();
      } catch (error) {
        game.onError(error);
        await sleep(clock, RETRY_MS);
      }
    }
  }
}
