import { assertHasFormat1Data, FORMAT_1_GAME, format1Folder } from "../support/format-1.ts";
import { servers } from "../support/served.ts";

describe("data of format 1", () => {
  const serve = servers();

  it("opens whole: characters, fields, cooldowns, tokens, bans, doors and edits", async () =>
    assertHasFormat1Data(await serve({ ...FORMAT_1_GAME, data: format1Folder() })));
});
