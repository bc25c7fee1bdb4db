import type { Room } from "@colyseus/sdk";
import { PROTOCOL_VERSION, type SeatReservation, type ServerMessages } from "../../src/protocol/messages.ts";
import { ColyseusNetwork } from "../../src/sdk/colyseus-network.ts";
import type { Link } from "../../src/sdk/link.ts";
import { systemClock } from "../../src/sdk/system-clock.ts";
import type { OutcomeLog } from "./books.ts";

interface BotNetworkOptions {
  readonly token: string;
  /** The SDK passes on only a request's first outcome, so a second has to be looked for underneath it. */
  readonly outcomes: OutcomeLog;
  /** It receives the state and does not decode it, which halves what a bot costs and is all the same to a server. */
  readonly isBlind: boolean;
}

const ignore = (): void => {};

/** The SDK's real network, tapped. */
export class BotNetwork extends ColyseusNetwork {
  private readonly tap: BotNetworkOptions;

  constructor(server: URL, options: BotNetworkOptions) {
    super(server, { token: options.token, protocol: PROTOCOL_VERSION }, systemClock);
    this.tap = options;
  }

  override async enter(seat: SeatReservation): Promise<Link> {
    const { outcomes, isBlind } = this.tap;
    const link = await super.enter(seat);
    const listen = link.listen.bind(link);
    if (isBlind)
      Object.assign((link as unknown as { room: Room }).room.serializer, { setState: ignore, patch: ignore });
    link.listen = (listener) =>
      listen({
        ...listener,
        ...(isBlind && { state: ignore }),
        message(type, message) {
          if (type === "outcome") outcomes.note(message as ServerMessages["outcome"]);
          listener.message(type, message);
        },
      });
    return link;
  }
}
