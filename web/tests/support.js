// An exported site, served from a subfolder, and a browser to read it with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/** @import { BrowserContextOptions, Locator, Page } from "playwright-core" */

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
const binary = process.env.OCTANT ?? join(process.env.CARGO_TARGET_DIR ?? join(checkout, "target"), "release/octant");
/** A plain host knows no more. */
const TYPES = new Map([
  [".html", "text/html"],
  [".css", "text/css"],
  [".js", "text/javascript"],
  [".svg", "image/svg+xml"],
]);

export const scratch = mkdtempSync(join(tmpdir(), "octant-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** @param {string[]} args */
export function octant(...args) {
  const env = { ...process.env, XDG_DATA_HOME: join(scratch, ".data") };
  return execFileSync(binary, args, { cwd: scratch, env, encoding: "utf8", stdio: "pipe" });
}

/** @param {Record<string, string | Uint8Array>} files by their paths in the scratch folder */
export function write(files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(scratch, path)), { recursive: true });
    writeFileSync(join(scratch, path), content);
  }
}

/** Serves the scratch folder. */
export async function serve() {
  const server = createServer((request, response) => {
    const path = join(scratch, new URL(request.url ?? "", "http://localhost").pathname);
    try {
      const bytes = readFileSync(path);
      response.writeHead(200, { "content-type": TYPES.get(extname(path)) ?? "application/octet-stream" }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.unref().address());
  return `http://127.0.0.1:${port}`;
}

/** @param {string[]} args */
export function launch(...args) {
  const onPath = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...args],
  });
}

/** Opens an address, and fails if the console says anything or a request leaves the site's folder.
 * @param {import("playwright-core").Browser} browser
 * @param {string} address
 * @param {(page: Page) => Promise<void>} read
 * @param {BrowserContextOptions & { alsoAsks?: string, script?: () => void }} options */
export async function visit(browser, address, read, { alsoAsks, script, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1000, height: 700 }, ...options });
  context.setDefaultTimeout(60_000);
  const folders = [new URL(".", address).href, alsoAsks ?? address];
  /** @type {string[]} */
  const complaints = [];
  context.on("console", (message) => complaints.push(message.text()));
  context.on("weberror", (failure) => complaints.push(String(failure.error())));
  context.on("request", (request) => {
    if (!folders.some((folder) => request.url().startsWith(folder))) complaints.push(request.url());
  });
  try {
    if (script) await context.addInitScript(script);
    const page = await context.newPage();
    await page.goto(address);
    await read(page);
  } finally {
    await context.close();
    assert.deepEqual(complaints, []);
  }
}

/** How many pixels of what the reader sees there pass a test.
 * @param {Locator} element
 * @param {(red: number, green: number, blue: number) => boolean} test */
export async function pixels(element, test) {
  const { data } = PNG.sync.read(await element.screenshot());
  let count = 0;
  for (let at = 0; at < data.length; at += 4) {
    count += Number(test(data.readUInt8(at), data.readUInt8(at + 1), data.readUInt8(at + 2)));
  }
  return count;
}

/** What a page tells its player, and the files that go with it.
 * @param {string} site @param {string} page */
export function stageOf(site, page) {
  const html = readFileSync(join(scratch, site, page), "utf8");
  const [, names, escaped] = /data-files="([^"]*)" data-stage="([^"]*)"/.exec(html) ?? [];
  if (names === undefined || escaped === undefined) return undefined;
  const stage = escaped
    .replaceAll("&quot;", '"')
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
  return { stage, files: names.split(" ").map((name) => readFileSync(join(scratch, site, name))) };
}

/** The player of an exported site, outside a browser.
 * @param {string} site
 * @returns {Promise<typeof import("../player.js")>} */
export async function playerOf(site) {
  write({ [`${site}/package.json`]: '{"type": "module"}' });
  const player = await import(join(scratch, site, "player.js"));
  player.initSync({ module: readFileSync(join(scratch, site, "player.wasm")) });
  return player;
}
