// Runs the player away from the page, which so never waits for it.

/** @import { FrameRequest, Opening, Reply } from "./protocol.js" */
import init, { Player, Tube } from "./player.js";

/** @param {string} address */
async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server lacks ${address}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** @param {Opening} opening */
async function open({ stage, files, visit }) {
  if (!new OffscreenCanvas(1, 1).getContext("webgl2")) throw new Error("this browser has no WebGL 2");
  // As bytes, because not every host knows WebAssembly's media type.
  const started = init({ module_or_path: download("player.wasm") });
  const [contents] = await Promise.all([Promise.all(files.map(download)), started]);
  const tube = Tube.open();
  if (!tube) throw new Error("this browser’s WebGL 2 refuses the shader");
  return { tube, player: new Player(stage, contents, JSON.stringify(visit)) };
}

/** @type {ReturnType<typeof open> | undefined} */
let opened;

addEventListener("message", async (/** @type {MessageEvent<Opening | FrameRequest>} */ { data }) => {
  if ("stage" in data) {
    opened = open(data);
    return;
  }
  try {
    const { player, tube } = await (opened ?? Promise.reject());
    const update = JSON.parse(player.frame(JSON.stringify(data.request)));
    const sound = /** @type {Float32Array<ArrayBuffer> | undefined} */ (player.sound(data.samples));
    /** @satisfies {Reply} */
    const reply = { update, screens: player.screens(tube), sound };
    postMessage(reply, { transfer: reply.screens.filter((screen) => screen !== undefined) });
  } catch (error) {
    postMessage({ failure: error instanceof Error ? error.message : String(error) });
  }
});
