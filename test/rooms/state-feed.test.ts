import assert from "node:assert/strict";
import { Decoder } from "@colyseus/schema";
import { RegionState } from "../../src/protocol/state.ts";
import { ALL_GROUPS, EVERYONE, groupOfNeighbour, StateFeed } from "../../src/rooms/state-feed.ts";
import { seededRandom } from "../../src/world/random.ts";

const GROUPS = [EVERYONE, groupOfNeighbour(0), groupOfNeighbour(1), groupOfNeighbour(29)];

const newFeed = () => new StateFeed((_, ops) => Buffer.concat(ops));

/** Reads with Colyseus's own decoder, which throws at anything that it does not expect. */
function viewerOf(feed, sight) {
  const state = new RegionState();
  const decoder = Object.assign(new Decoder(state), { strict: true });
  const messages = [];
  const sendState = (message) => messages.push(message) && decoder.decode(message);
  const viewer = { sight, state, messages, peer: { sendState } };
  feed.add(viewer);
  return viewer;
}

const characterOf = (pick) => ({
  name: pick(["Ada", "", "Zoë 🐎", "x".repeat(300)]),
  epoch: pick([1, 70_000]),
  x: pick([0, -1.5]),
  y: pick([0, 3.25]),
  z: pick([0, 4095.5]),
  floor: pick([0, -25]),
  heading: pick([0, -3]),
  time: pick([1.8e12, 1.8e12 + 1]),
  plan: pick(["AAAAAAA", "A".repeat(70_000)]),
  jumps: pick([0, 213, 255]),
  posture: pick(["standing", "dead"]),
  mount: pick(["", "horse"]),
  isPlayer: pick([true, false]),
  fields: pick(["{}", '{"hp":3}']),
  action: pick(["", "strike"]),
  actionTime: pick([0, 1.8e12]),
  actionTarget: pick(["", "wolf"]),
});

describe("a room's feed", () => {
  it("leaves every viewer with exactly what is in its sight, whenever it joined and however that has changed", () => {
    for (let seed = 1; seed <= 30; seed++) {
      const random = seededRandom(seed);
      const pick = (choices) => choices[Math.floor(random() * choices.length)];
      const anySight = () => EVERYONE | pick(GROUPS) | pick(GROUPS);
      const [feed, characters, edits, viewers] = [newFeed(), new Map(), {}, []];
      const assertSees = ({ state, sight }) => {
        const inSight = [...characters].filter(([, { group }]) => group & sight).map(([id, { view }]) => [id, view]);
        const expected = { characters: Object.fromEntries(inSight), edits, version: feed.version };
        assert.deepEqual(state.toJSON(), expected, `seed ${seed}`);
      };
      const moves = [
        (id) => {
          characters.set(id, { view: characterOf(pick), group: pick(GROUPS) });
          feed.set("characters", id, characters.get(id).view, characters.get(id).group);
        },
        (id) => characters.delete(id) && feed.delete("characters", id),
        (id) => {
          edits[id] = { edit: "{}", version: ++feed.version, time: 5 };
          feed.delete("edits", id);
          feed.set("edits", id, edits[id], EVERYONE);
        },
        () => {
          viewers.push(viewerOf(feed, anySight()));
          assertSees(viewers.at(-1));
          if (viewers.length > 4) feed.remove(viewers.shift());
        },
        () => viewers.length > 0 && feed.setSight(pick(viewers), anySight()),
        () => {
          feed.sendPatch();
          viewers.forEach(assertSees);
        },
      ];
      for (let step = 0; step < 400; step++) pick([moves[0], ...moves])(pick(["a", "b", "c", "d", "é"]));
    }
  });

  it("holds more entries than one or two bytes can number", () => {
    const feed = newFeed();
    const { state } = viewerOf(feed, EVERYONE);
    for (let version = 1; version <= 66_000; version++)
      feed.set("edits", `${version}`, { edit: "", version, time: 0 }, EVERYONE);
    feed.sendPatch();
    assert.equal(state.edits.size, 66_000);
    assert.ok([...state.edits].every(([key, { version }]) => key === `${version}`));
  });

  it("keeps a character's object when it changes group in sight, and sends nothing of what is out of sight", () => {
    const feed = newFeed();
    const view = characterOf(([first]) => first);
    feed.set("characters", "ada", view, GROUPS[1]);
    feed.sendPatch();
    const [all, again, none] = [ALL_GROUPS, ALL_GROUPS, EVERYONE].map((sight) => viewerOf(feed, sight));
    feed.sendPatch();
    const before = all.state.characters.get("ada");
    feed.set("characters", "ada", { ...view, x: 2 }, GROUPS[2]);
    feed.sendPatch();
    assert.ok(all.state.characters.get("ada") === before && before.x === 2);
    assert.equal(all.messages.at(-1), again.messages.at(-1));
    assert.deepEqual([all.messages.at(-1).length, none.messages.length], [7, 1]);
  });
});
