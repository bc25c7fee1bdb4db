import type { Character, Player } from "footfall/client";
import Phaser from "phaser";
import { addControls } from "./controls.ts";
import { drawMap, METRE } from "./map.ts";
import { say } from "./status.ts";

interface Figure {
  readonly body: Phaser.GameObjects.Container;
  readonly label: Phaser.GameObjects.Text;
}

export class World extends Phaser.Scene {
  private readonly me: Player;
  private readonly figures = new Map<string, Figure>();

  constructor(me: Player) {
    super();
    this.me = me;
    me.on("room", ({ mapChanged }) => mapChanged && this.scene.restart());
    me.on("disappear", ({ id }) => {
      this.figures.get(id)?.body.destroy();
      this.figures.delete(id);
    });
  }

  create(): void {
    this.figures.clear();
    this.cameras.main.startFollow(this.figureOf(this.me.self).body);
    drawMap(this, this.me).catch((error) => say(String(error)));
    addControls(this, this.me);
  }

  /** `pose()` is where to draw a character on this frame: it is already predicted and smoothed. */
  override update(): void {
    for (const character of [this.me.self, ...this.me.others()]) {
      const { body, label } = this.figureOf(character);
      const { x, z } = character.pose();
      body.setPosition(x * METRE, z * METRE);
      label.setText(`${character.name} · ${character.fields.coins ?? 0}`);
    }
  }

  private figureOf({ id }: Character): Figure {
    let figure = this.figures.get(id);
    if (!figure) {
      const disc = this.add.circle(0, 0, 0.31 * METRE, id === this.me.id ? 0xffd35c : 0xe8f0ff).setStrokeStyle(2, 0);
      const style = { font: "16px sans-serif", stroke: "#000", strokeThickness: 3 };
      const label = this.add.text(0, -0.4 * METRE, "", style).setOrigin(0.5, 1);
      figure = { body: this.add.container(0, 0, [disc, label]), label };
      this.figures.set(id, figure);
    }
    return figure;
  }
}
