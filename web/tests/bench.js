// The web player's figures in `docs/performance.md`.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { checkout, launch, octant, playerOf, scratch, serve, stageOf, visit, write } from "./support.js";

const row = (/** @type {string[]} */ ...cells) => console.log(`| ${cells.join(" | ")} |`);
const kilobytes = (/** @type {number} */ bytes) => `${Math.round(bytes / 1000)} KB`;
const read = (/** @type {string} */ name) => readFileSync(join(scratch, "site", name));
const timed = (/** @type {() => unknown} */ work) => {
  const start = performance.now();
  work();
  return performance.now() - start;
};

octant("export", "--out", "site");
row("Measure", "Figure");
row("---", "---");
const scripts = ["player.wasm", "player.js", "worker.js", "stage.js", "page.js"];
row(
  "The player and its scripts, with gzip",
  kilobytes(scripts.reduce((sum, name) => sum + gzipSync(read(name)).length, 0)),
);
const entries = readdirSync(join(scratch, "site")).filter((name) => name.startsWith("entry-"));
const firstPicture = (/** @type {string} */ page) =>
  [page, "octant.css", /<img src="([^"]*)"/.exec(read(page).toString())?.[1] ?? "octant.svg"]
    .map((name) => statSync(join(scratch, "site", name)).size)
    .reduce((a, b) => a + b);
row(
  "The largest page with its style sheet and first picture, not compressed",
  kilobytes(Math.max(...entries.map(firstPicture))),
);

// A race of the manifest has the files of its own lanes only, so these eight get a manifest.
const lanes = ["fun", "fun1", "fun1-bak", "fun2", "all", "all-bak", "program1", "points"];
const manifest = readFileSync(join(checkout, "archive/archive.ron"), "utf8");
const race = `(id: "eight", title: "Eight", lanes: [${lanes.map((id) => `(entry: "${id}")`)}]),`;
for (const name of readdirSync(join(checkout, "archive"), { recursive: true, encoding: "utf8" })) {
  const path = join(checkout, "archive", name);
  if (statSync(path).isFile()) write({ [`eight/${name}`]: readFileSync(path) });
}
write({ "eight/archive.ron": manifest.replace("races: [", `races: [${race}`) });
octant("export", "--archive", "eight", "--out", "site");
const { Player, run } = await playerOf("site");
const { stage, files } = stageOf("site", "race-eight.html") ?? { stage: "", files: [] };
const scoring = performance.now();
const player = new Player(stage, files, JSON.stringify({ query: "", prefers_stillness: false, has_touch: false }));
row("Scoring eight lanes, six of them endless, before their race", `${Math.round(performance.now() - scoring)} ms`);
const frame = (/** @type {object[]} */ events) =>
  player.frame(JSON.stringify({ elapsed: 1 / 60, room: [400, 300], events }));
const speed = /value="(\d+)">Period speed/.exec(frame([]).replaceAll("\\", ""))?.[1];
frame([{ type: "input", id: "speed", value: speed }]);
const frames = Array.from({ length: 3600 }, () => timed(() => frame([]))).sort((a, b) => a - b);
row(
  "Emulating them and building their frames, for one 60 Hz frame",
  `${frames[1800]?.toFixed(2)} ms; ${frames[3564]?.toFixed(2)} ms at the 99th percentile`,
);

for (const [folder, seconds] of /** @type {const} */ ([
  ["atari/speed", 700],
  ["pascal/speed", 60],
])) {
  const archive = join(checkout, "tests/reference", folder);
  octant("export", "--archive", archive, "--out", folder);
  const ratios = readdirSync(join(scratch, folder)).flatMap((page) => {
    const played = page.startsWith("entry-") && stageOf(folder, page);
    if (!played) return [];
    octant(
      "run",
      JSON.parse(played.stage).subject.Entry,
      "--archive",
      archive,
      "--seconds",
      `${seconds}`,
      "--report",
      "r.json",
    );
    const native = JSON.parse(readFileSync(join(scratch, "r.json"), "utf8")).host_seconds * 1000;
    const best = Math.min(...[0, 1, 2].map(() => timed(() => run(played.stage, played.files, "", seconds))));
    // Shorter runs are mostly the report.
    return native > 3 ? [best / native] : [];
  });
  row(
    `Time against the native build, on \`${folder}\``,
    `${Math.min(...ratios).toFixed(1)} to ${Math.max(...ratios).toFixed(1)} times`,
  );
}

const browser = await launch();
await visit(browser, `${await serve()}/site/entry-all.html`, async (page) => {
  await page.locator("#status", { hasText: /./ }).waitFor();
  row(
    "From the request for an entry's page to its running player, in Chromium",
    `${Math.round(await page.evaluate(() => performance.now()))} ms`,
  );
});
await browser.close();
