import { PAD_BUTTONS, type Push, pushOfPad } from "./intent.ts";

/** Polls the gamepads, which send no events for their buttons. */
export class Gamepads {
  private readonly onStand: () => void;
  private wasStandDown = false;

  constructor(onStand: () => void) {
    this.onStand = onStand;
  }

  poll(): Push[] {
    // Pages served over plain HTTP from another machine may have no gamepad API.
    const pads = document.hasFocus() ? (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null) : [];
    const isStandDown = pads.some(({ buttons }) => buttons[PAD_BUTTONS.stand]?.pressed);
    if (isStandDown && !this.wasStandDown) this.onStand();
    this.wasStandDown = isStandDown;
    return pads.map(pushOfPad);
  }
}
