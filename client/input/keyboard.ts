import { MOVEMENT_KEYS, type Push, pushOfKeys } from "./intent.ts";

/** A control that has the focus takes only the keys that it uses. */
function belongsToField({ target, code }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("button")) return code === "Enter";
  if (target.matches("input[type=range], [role=log]")) return code.startsWith("Arrow");
  return target.isContentEditable || target.matches("textarea, select, input:not([type=checkbox])");
}

/** The keys that are held, by position on the keyboard rather than by letter. */
export class Keyboard {
  private readonly held = new Set<string>();

  /** `shortcuts` has an action for each key code. `onRelease` runs when the page loses the keys. */
  constructor(shortcuts: Readonly<Record<string, () => void>>, onRelease: () => void) {
    const releaseAll = (): void => {
      this.held.clear();
      onRelease();
    };
    addEventListener("keydown", (event) => {
      // macOS sends no keyup for a key let go while Command is down.
      if (event.metaKey) return releaseAll();
      if (event.code === "Escape" && event.target instanceof HTMLElement) event.target.blur();
      if (event.ctrlKey || event.altKey || belongsToField(event)) return;
      if (!event.repeat) shortcuts[event.code]?.();
      if (MOVEMENT_KEYS.has(event.code)) this.held.add(event.code);
      // Or the Enter that opens the chat would send it too.
      if (MOVEMENT_KEYS.has(event.code) || event.code in shortcuts) event.preventDefault();
    });
    addEventListener("keyup", (event) => this.held.delete(event.code));
    addEventListener("focusin", ({ target }) => target instanceof HTMLInputElement && releaseAll());
    addEventListener("blur", releaseAll);
    addEventListener("contextmenu", releaseAll);
    document.addEventListener("visibilitychange", releaseAll);
  }

  push(): Push {
    return pushOfKeys(this.held);
  }
}
