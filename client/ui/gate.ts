import { byId } from "./dom.ts";

const gate = byId("gate");
const message = byId("gate-message");

byId("rejoin").addEventListener("click", () => location.reload());

/** The card over the game. A problem stays until the page is loaded again. */
function show(state: "asking" | "waiting" | "problem" | "closed", words: string): void {
  if (gate.dataset.state === "problem") return;
  gate.dataset.state = state;
  message.textContent = words;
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

export const showProgress = (words: string): void => show("waiting", words);

export const closeGate = (): void => show("closed", "");

export function showProblem(words: string): void {
  show("problem", words);
  byId("rejoin").focus();
}
