import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";

const PAGE = readFileSync(new URL("../docs/guarantees.md", import.meta.url), "utf8");
const CITATION = /`([\w/-]+)`: “([^”]+)”/g;

/** A title as the page gives it, with an ellipsis for each part that varies. */
function titlesIn(file) {
  const path = new URL(`${file}.test.ts`, import.meta.url);
  const calls = existsSync(path) ? readFileSync(path, "utf8").matchAll(/\bit\(\s*(["`])(.+?)\1,/g) : [];
  return [...calls].map(([, , title]) => title.replace(/\$\{.+?\}/g, "…"));
}

describe("the page of guarantees", () => {
  it("names only tests that exist", () => {
    const citations = [...PAGE.matchAll(CITATION)];
    assert.equal(citations.length, PAGE.match(/“/g).length);
    const missing = citations.filter(([, file, title]) => !titlesIn(file).includes(title));
    assert.deepEqual(
      missing.map(([citation]) => citation),
      [],
    );
  });

  it("names a test for every guarantee", () => {
    const rows = PAGE.split("\n").filter((line) => /^\| (?!Guarantee|-)/.test(line));
    assert.ok(rows.length > 0);
    assert.deepEqual(
      rows.filter((row) => !row.match(CITATION)),
      [],
    );
  });
});
