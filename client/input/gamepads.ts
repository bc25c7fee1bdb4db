import { PAD_BUTTONS, type Push, pushOfPad } from "./intent.ts";

const COMMANDS = ["use", "attack", "heal"] as const;

type Command = (typeof COMMANDS)[number];

/** Polls the gamepads, which send no events for their buttons. */
export class Gamepads {
  private readonly commands: Readonly<Record<Command, () => void>>;
  private down: Command[] = [];

  constructor(commands: Readonly<Record<Command, () => void>>) {
    this.commands = commands;
  }

  poll(): Push[] {
    // Pages served over plain HTTP from another machine may have no gamepad API.
    const pads = document.hasFocus() ? (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null) : [];
    const down = COMMANDS.filter((command) => pads.some(({ buttons }) => buttons[PAD_BUTTONS[command]]?.pressed));
    for (const command of down) if (!this.down.includes(command)) this.commands[command]();
    this.down = down;
    return pads.map(pushOfPad);
  }
}
