import { byId, setText } from "./dom.ts";

const gate = byId("gate");
const message = byId("gate-message");

byId("rejoin").addEventListener("click", () => location.reload());

/** The card over the game. A problem stays until the page is loaded again. */
function show(state: "asking" | "waiting" | "problem" | "closed", words: string): void {
  if (gate.dataset.state === "problem") return;
  gate.dataset.state = state;
  setText(message, words);
  byId("hud").inert = state !== "closed";
}

export function askName(problem: string): Promise<string> {
  const field = byId<HTMLInputElement>("name");
  show("asking", problem);
  field.focus();
  return new Promise((resolve) => {
    byId("name-form").onsubmit = (event) => {
      event.preventDefault();
      field.blur();
      resolve(field.value.trim());
    };
  });
}

/** `share` is how much of the loading is done, from 0 to 1. */
export function showProgress(words: string, share: number): void {
  show("waiting", words);
  byId<HTMLProgressElement>("loading").value = share;
}

export const closeGate = (): void => show("closed", "");

export function showProblem(words: string): void {
  show("problem", words);
  byId("rejoin").focus();
}
