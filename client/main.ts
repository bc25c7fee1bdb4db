/// <reference types="vite/client" />
import { connect, type Player, RefusedError } from "footfall/client";
import { askName, closeGate, showProblem, showProgress } from "./ui/gate.ts";
import { DISCONNECTIONS, queueing } from "./ui/wording.ts";

/** In session storage, so that each tab is a character of its own and a reload is the same one. */
const STORED = { token: "footfall.token", name: "footfall.name" } as const;

/** For a page that is hosted apart from its server, set VITE_FOOTFALL_SERVER when building. */
const SERVER: string = import.meta.env.VITE_FOOTFALL_SERVER || location.origin;

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

const onQueue = (place: number): void => showProgress(queueing(place), 0.15);

async function join(): Promise<Player> {
  const storedName = sessionStorage.getItem(STORED.name);
  const token = sessionStorage.getItem(STORED.token);
  let name = new URLSearchParams(location.search).get("name") ?? storedName;
  if (token && name === storedName) {
    try {
      return await connect(SERVER, { token, onQueue });
    } catch (error) {
      // Only a token that the server does not know is given up. Anything else may pass.
      if (!(error instanceof RefusedError && error.status === 401)) throw error;
    }
  }
  for (let problem = ""; ; name = null) {
    name ??= await askName(problem);
    showProgress("Joining…", 0.15);
    try {
      const me = await connect(SERVER, { name, onQueue });
      sessionStorage.setItem(STORED.token, me.token);
      sessionStorage.setItem(STORED.name, name);
      return me;
    } catch (error) {
      // No other name would help.
      if (error instanceof RefusedError && error.status === 426) throw error;
      problem = messageOf(error);
    }
  }
}

try {
  const joined = join().then((me) => {
    me.on("disconnect", ({ reason, message = "" }) =>
      showProblem(`${DISCONNECTIONS[reason]} ${reason === "kicked" ? message : ""}`),
    );
    addEventListener("pagehide", () => me.leave());
    showProgress("Loading the game…", 0.3);
    return me;
  });
  const [me, { play }] = await Promise.all([joined, import("./game.ts")]);
  showProgress("Loading the map…", 0.6);
  await play(me);
  closeGate();
} catch (error) {
  showProblem(`The game could not start. ${messageOf(error)}`);
}
