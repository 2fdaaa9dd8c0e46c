// The exported site in a real browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { PNG } from "pngjs";
import { launch, octant, pixels, scratch, serve, visit, write } from "./support.js";

/** @import { Page } from "playwright-core" */

write({
  "disk/SHOW.PAS": `uses Crt, Paint;
var f: Text; colour: Byte;
begin
  Start;
  Fill(4);
  ReadKey;
  Assign(f, 'C:\\ART\\COLOUR.DAT'); Reset(f); Read(f, colour);
  Fill(colour);
  ReadKey
end.`,
  "disk/LIB/PAINT.PAS": `unit Paint;
interface procedure Start; procedure Fill(colour: Byte);
implementation
procedure Start; assembler; asm mov ax, 13h; int 10h end;
procedure Fill(colour: Byte); begin FillChar(Mem[$A000:0], 32000, colour) end;
end.`,
  "disk/ART/COLOUR.DAT": "2",
  "disk/TONE.LST": "10 SOUND 0,72,10,8:GOTO 10\n",
  "disk/MOUSE.PAS": `uses Dos; var r: Registers;
begin
  r.ax := 0; Intr($33, r);
  repeat r.ax := 3; Intr($33, r) until r.bx = 1;
  Write('x', r.cx div 160, ' y', r.dx div 50)
end.`,
  "disk/archive.ron": `(format: 1, entries: [(id: "show", file: "SHOW.PAS"), (id: "tone", file: "TONE.LST"),
    (id: "mouse", file: "MOUSE.PAS")])`,
});
octant("export", "--out", "museum/circles");
octant("export", "--archive", "disk", "--out", "museum/disk");
const origin = await serve();
const [circles, disk] = [`${origin}/museum/circles/`, `${origin}/museum/disk/`];
const browser = await launch();
after(() => browser.close());

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
/** @type {Record<"lit" | "red" | "green", Parameters<typeof pixels>[1]>} */
const is = {
  lit: (red, green, blue) => red + green + blue > 250,
  red: (red, green) => red > 100 && green < 50,
  green: (red, green) => green > 100 && red < 50,
};

/** @param {Pick<Page, "locator">} page @param {string} selector @param {string | RegExp} text */
const says = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
/** @param {Page} page @param {string} name */
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

test("an Atari entry runs, follows its slider, and links to a moment", () =>
  visit(browser, `${circles}entry-program5.html`, async (page) => {
    await says(page, "#status", "has ended");
    const whole = await pixels(page.locator("canvas"), is.lit);
    await page.getByLabel("radius").fill("20");
    await says(page, "#source", "RADIUS=20");
    await says(page, "#status", "has ended");
    const small = await pixels(page.locator("canvas"), is.lit);
    assert.ok(small > whole * 0.25 && small < whole * 0.55, `${small} of ${whole}`);

    await page.getByLabel("Timeline").fill("250");
    await page.locator("#source .running").waitFor();
    await press(page, "Link to this moment");
    await page.waitForURL(/set\.radius=20&at=/);
    const clock = await page.locator("#clock").innerText();
    await page.goto(await page.locator("#address").inputValue());
    await says(page, "#clock", clock);
    await says(page, "#status", "Paused");
  }));

test("the tube is the window's", () =>
  visit(browser, `${disk}entry-show.html`, async (page) => {
    await says(page, "#status", "Waiting for a key");
    await page.waitForFunction(() => document.querySelector("canvas")?.width !== 300);
    octant("export", "show", "--archive", "disk", "--style", "crt", "--out", "tube.png");
    const ours = PNG.sync.read(await page.locator("canvas").screenshot());
    const theirs = PNG.sync.read(readFileSync(join(scratch, "tube.png")));
    /** The mean red of a patch, which evens out the scan lines. @param {PNG} png @param {number} x @param {number} y */
    const red = ({ data, width, height }, x, y) => {
      const side = Math.floor(height / 10);
      let sum = 0;
      for (let at = 0; at < side * side; at++) {
        const [row, column] = [Math.floor((y * height) / 10 + at / side), Math.floor((x * width) / 10) + (at % side)];
        sum += data.readUInt8((row * width + column) * 4);
      }
      return sum / side / side;
    };
    // The export is large enough for scan lines and a mask, which take a sixth of its light.
    const dimming = red(theirs, 5, 2) / red(ours, 5, 2);
    assert.ok(dimming > 0.75 && dimming < 1, String(dimming));
    for (let at = 0; at < 64; at++) {
      const [x, y] = [1 + (at % 8), 1 + Math.floor(at / 8)];
      assert.ok(Math.abs(red(ours, x, y) * dimming - red(theirs, x, y)) < 6, `${x},${y}`);
    }
  }));

test("a Pascal entry finds its unit, and after a key its data", () =>
  visit(browser, `${disk}entry-show.html`, async (page) => {
    await says(page, "#status", "Waiting for a key");
    const screen = page.locator("canvas");
    await press(page, "Who drew a pixel?");
    await screen.click({ position: { x: 200, y: 60 } });
    await says(page, "#source .author", "FillChar");
    assert.ok((await pixels(screen, is.red)) > 50_000);
    await press(page, "Who drew a pixel?");
    await screen.press("a");
    await says(page, "#status", "Your keys");
    await page.getByText("Variables").click();
    await says(page, "#variables-text", /colour = 2/i);
    await page.waitForTimeout(500);
    assert.ok((await pixels(screen, is.green)) > 50_000);
  }));

test("a phone has keys on its screen", () =>
  visit(
    browser,
    `${disk}entry-show.html`,
    async (page) => {
      await says(page, "#status", "Waiting for a key");
      await page.getByRole("button", { name: "Space" }).tap();
      await page.getByRole("button", { name: "Esc" }).tap();
      await says(page, "#status", "has ended");
    },
    PHONE,
  ));

test("the mouse reaches the program", () =>
  visit(browser, `${disk}entry-mouse.html`, async (page) => {
    await page.getByText("Text on the screen").click();
    const screen = page.locator("canvas");
    await says(page, "#words-text", "None");
    const { width, height } = (await screen.boundingBox()) ?? assert.fail();
    await screen.click();
    await says(page, "#status", "Your keys");
    await screen.hover({ position: { x: width * 0.85, y: height * 0.4 } });
    await page.mouse.down();
    await says(page, "#words-text", "x3 y1");
  }));

test("a tone is heard at its pitch, and only after a click", () =>
  visit(
    browser,
    `${disk}entry-tone.html`,
    async (page) => {
      const heard = () => page.evaluate(() => /** @type {number[]} */ (Reflect.get(window, "heard")));
      await says(page, "#clock", /\d s/);
      assert.equal((await heard()).length, 0);
      await press(page, "Sound");
      await page.waitForFunction(() => Reflect.get(window, "heard").filter(Boolean).length > 24_000);
      const samples = await heard();
      const rises = samples.flatMap((sample, at) => (sample > 0 && (samples[at - 1] ?? 1) < 0 ? [at] : []));
      const periods = rises.slice(1).map((at, index) => at - (rises[index] ?? 0));
      // POKEY halves 63,921 Hz divided by one more than the pitch value.
      const [median, expected] = [periods.sort((a, b) => a - b)[periods.length >> 1] ?? 0, 48_000 / (63_921 / 2 / 73)];
      assert.ok(Math.abs(median - expected) < 1, `${median} samples to a wave`);
    },
    {
      viewport: { width: 240, height: 700 },
      script: () => {
        const [heard, start] = [/** @type {number[]} */ ([]), AudioBufferSourceNode.prototype.start];
        Reflect.set(window, "heard", heard);
        AudioBufferSourceNode.prototype.start = function (when) {
          heard.push(...(this.buffer?.getChannelData(0) ?? []));
          start.call(this, when);
        };
      },
    },
  ));

test("a race runs live, and ends on the command's scoreboard", () =>
  visit(browser, `${circles}race-compute.html`, async (page) => {
    await says(page, "#status", "Racing");
    assert.equal(await page.locator("canvas").count(), 6);
    await page.getByLabel("Speed").selectOption("Flat out");
    await says(page, "#status", "The race is over. First: 6. Machine language");
    const words = (/** @type {string} */ text) => text.trim().split(/\s+/).join(" ");
    assert.equal(words(await page.locator("#scores").innerText()), words(octant("race", "compute")));
  }));

test("a tour is walked to its end with the keyboard, and each step has its cue", () =>
  visit(browser, `${circles}index.html`, async (page) => {
    await page.getByRole("link", { name: "Bugs preserved" }).press("Enter");
    for (let step = 1; step <= 6; step++) {
      await says(page, ".steps", `step ${step} of 6`);
      await says(page, "#status", /./);
      if (step === 2) await page.locator("#zoom[aria-pressed=true]").waitFor();
      if (step === 4) await says(page, "#source", /Radius = 182/i);
      await page.locator(".steps a").last().press("Enter");
    }
    await page.waitForURL(/index/);
  }));

test("an edit shows its mistake, runs, and is still there after a reload", () =>
  visit(browser, `${circles}entry-program5.html`, async (page) => {
    await press(page, "Edit the source");
    await page.locator("#draft:focus").fill("10 PRINT (\n");
    await press(page, "Run");
    await says(page, "#mistake", "PRINT (");
    const mine = '10 PRINT "<IMG SRC=X>";6*7\n';
    await page.locator("#draft").fill(mine);
    await page.keyboard.press("Control+Enter");
    await page.getByText("Text on the screen").click();
    await says(page, "#words-text", "<IMG SRC=X>42");
    await says(page, "#standing", "your edit");
    await page.reload();
    await press(page, "Edit the source");
    assert.equal(await page.locator("#draft:focus").inputValue(), mine);
  }));

test("the line that a page offers embeds it in a page on another server", async () => {
  const elsewhere = `${await serve()}/blog.html`;
  for (const name of ["entry-program5.html", "race-path.html"]) {
    await visit(
      browser,
      circles + name,
      async (page) => {
        write({
          "blog.html": `<!doctype html><link rel=icon href=data:,>${await page.locator("#embedding").inputValue()}`,
        });
        await page.goto(elsewhere);
        const frame = page.frameLocator("iframe");
        await frame.getByLabel("Speed").selectOption("Flat out");
        await says(frame, "#status", /has ended|is over/);
        await frame.getByRole("button", { name: "Link to this moment" }).click();
        assert.ok((await frame.locator("#address:focus").inputValue()).startsWith(`${circles}${name}?`));
      },
      { alsoAsks: elsewhere },
    );
  }
});

test("the index finds a word of the source", () =>
  visit(browser, `${circles}index.html`, async (page) => {
    await page.getByRole("searchbox").fill("waswide GOSUB");
    await says(page, "#found", "found");
    const titles = await page.locator(".gallery li:visible").allInnerTexts();
    assert.ok(titles.length < 6 && titles.some((title) => /Program 4.*1983-07/s.test(title)), String(titles));
  }));

/** @param {Page} page */
async function hasLabelSourceAndMovingPicture(page) {
  await says(page, ".label", "schoolbook");
  await says(page, "#source", "GRAPHICS 8");
  const picture = page.locator("#poster .screen");
  const counts = new Set();
  for (let look = 0; look < 100 && counts.size < 3; look++) counts.add(await pixels(picture, is.lit));
  assert.equal(counts.size, 3);
  assert.equal(await page.locator("button:visible").count(), 0);
}

test("a page is whole without script, without WebGL, and as a file", async () => {
  const address = `${circles}entry-program1.html`;
  await visit(browser, address, hasLabelSourceAndMovingPicture, { javaScriptEnabled: false });
  const file = pathToFileURL(join(scratch, "museum/circles/entry-program1.html")).href;
  await visit(browser, file, hasLabelSourceAndMovingPicture);
  const plain = await launch("--disable-webgl", "--disable-3d-apis", "--disable-gpu", "--disable-software-rasterizer");
  await visit(plain, address, async (page) => {
    await says(page, "#notice", "no WebGL");
    await hasLabelSourceAndMovingPicture(page);
  }).finally(() => plain.close());
});

for (const name of [
  "index",
  "entry-circle",
  "race-compute",
  "tour-bugs-2",
  "diff-fun1--fun1-bak",
  "lineage",
  "files",
]) {
  test(`${name} fits a phone and breaks no rule of accessibility`, () =>
    visit(
      browser,
      `${circles}${name}.html`,
      async (page) => {
        if (await page.locator("#live").count()) await says(page, "#status", /./);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
        const { violations } = /** @type {axe.AxeResults} */ (await page.evaluate(`${axe.source}; axe.run()`));
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`),
          [],
        );
      },
      { ...PHONE, reducedMotion: "reduce" },
    ));
}
