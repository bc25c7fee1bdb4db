import type { Speech } from "../rules.ts";
import { byId } from "./dom.ts";

const KEPT_LINES = 50;

/** The log of what was said, and the field to speak in. */
export class Chat {
  private readonly field = byId<HTMLInputElement>("chat-field");
  private readonly log = byId("chat-log");

  /** `send` tells whether the words got through. */
  constructor(send: (text: string) => Promise<boolean>) {
    byId("chat-button").addEventListener("click", () => this.open());
    byId("chat-form").addEventListener("submit", async (event) => {
      event.preventDefault();
      const text = this.field.value.trim();
      this.field.value = "";
      this.field.blur();
      if (text && !(await send(text))) this.field.value ||= text;
    });
  }

  open(): void {
    this.field.focus();
  }

  add({ name, text }: Speech): void {
    const { log } = this;
    const line = document.createElement("p");
    // Isolated, so that right-to-left marks in a name cannot rearrange the line.
    line.append(Object.assign(document.createElement("bdi"), { textContent: name }), " ", text);
    log.append(line);
    if (log.childElementCount > KEPT_LINES) log.firstElementChild?.remove();
    if (!log.matches(":focus, :hover")) log.scrollTop = log.scrollHeight;
  }
}
