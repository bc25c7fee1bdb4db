import { type Data, type SchemaType, schema, t } from "@colyseus/schema";

/** What everyone in the room knows of a character. The pose is that at `time`; `plan` goes on from it. */
export const CharacterState = schema(
  {
    name: t.string(),
    /** Grows whenever the character changes rooms. Where two rooms show it, the higher is right. */
    epoch: t.uint32(),
    x: t.float32(),
    y: t.float32(),
    z: t.float32(),
    floor: t.int8(),
    heading: t.float32(),
    time: t.float64(),
    plan: t.string(),
    jumps: t.uint8(),
    posture: t.string(),
    /** Empty on foot. */
    mount: t.string(),
    isPlayer: t.boolean(),
    /** The game's synced fields, as JSON. */
    fields: t.string(),
    action: t.string(),
    actionTime: t.float64(),
    actionTarget: t.string(),
  },
  "CharacterState",
);
export type CharacterState = SchemaType<typeof CharacterState>;
export type CharacterView = Data<CharacterState>;

/** An edit to the world, as JSON. Edits are applied in the order of their versions. */
export const EditState = schema({ edit: t.string(), version: t.uint32(), time: t.float64() }, "EditState");
export type EditView = Data<SchemaType<typeof EditState>>;

export const RegionState = schema(
  {
    /** The room's own, and its neighbours' near those borders that the client's character is near. */
    characters: t.map(CharacterState),
    edits: t.map(EditState),
    /** The version of the newest edit. */
    version: t.uint32(),
  },
  "RegionState",
);
export type RegionState = SchemaType<typeof RegionState>;
