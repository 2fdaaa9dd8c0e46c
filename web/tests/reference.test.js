// Every reference program, in WebAssembly and natively.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { checkout, octant, playerOf, scratch, stageOf } from "./support.js";

/** Enough for the Atari's speed programs, and a part of the PC's. */
const seconds = (/** @type {string} */ id) => (id.startsWith("atari/") ? 700 : 60);
const KEYS = "3\n";

const folder = join(checkout, "tests/reference");
octant("export", "--archive", folder, "--out", "site");
const player = await playerOf("site");

/** @param {string} name */
function runNatively(name) {
  rmSync(join(scratch, "picture.png"), { force: true });
  const outputs = ["--report", "report.json", "--indices", "picture.png"];
  try {
    return octant("run", name, "--archive", folder, "--seconds", String(seconds(name)), "--keys", KEYS, ...outputs);
  } catch (failure) {
    const { status, stdout } = /** @type {{ status: number, stdout: string }} */ (failure);
    // A program's own runtime error is a result like any other.
    assert.equal(status, 1, `${name}: ${failure}`);
    return stdout;
  }
}

test("the player is at most 1.5 MB compressed, and holds no path of this machine", () => {
  const files = ["player.wasm", "player.js", "worker.js", "stage.js"].map((name) =>
    readFileSync(join(scratch, "site", name)),
  );
  assert.ok(gzipSync(Buffer.concat(files)).length < 1_500_000);
  assert.ok(![`${homedir()}/`, checkout].some((path) => Buffer.concat(files).includes(path)));
});

test("they give the same text, picture and period time", (context) => {
  const pages = readdirSync(join(scratch, "site")).filter((name) => name.startsWith("entry-"));
  let compared = 0;
  for (const page of pages) {
    const played = stageOf("site", page);
    if (!played || readFileSync(join(scratch, "site", page), "utf8").includes("It does not run")) continue;
    const name = JSON.parse(played.stage).subject.Entry;
    const { output, picture, ...report } = JSON.parse(player.run(played.stage, played.files, KEYS, seconds(name)));
    assert.equal(output, runNatively(name), name);
    const native = JSON.parse(readFileSync(join(scratch, "report.json"), "utf8"));
    assert.deepEqual({ ...native, ...report }, native, name);
    const path = join(scratch, "picture.png");
    const grey = existsSync(path) ? PNG.sync.read(readFileSync(path)).data.filter((_, at) => at % 4 === 0) : [];
    assert.ok(Buffer.from(picture ?? []).equals(Buffer.from(grey)), name);
    compared++;
  }
  context.diagnostic(`${compared} programs of ${pages.length} listings`);
  assert.ok(compared > 0.9 * pages.length);
});
