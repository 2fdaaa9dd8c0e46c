// Passes the reader's events to the player, and applies what comes back. It decides nothing.

/** @import { FrameRequest, Opening, PageEvent, Reply, Update } from "./protocol.js" */

const SAMPLE_RATE = 48000;
/** How many samples are scheduled ahead, so that a frame can be late without a gap. */
const SOUND_LEAD = 4800;
/** The browser keeps these. Tab must always lead out of the screen. */
const BROWSER_KEYS = ["Tab", "F11", "F12"];

const byId = (/** @type {string} */ id) => document.getElementById(id);
const live = /** @type {HTMLElement} */ (byId("live"));
const worker = new Worker("worker.js", { type: "module" });
const draftKey = `octant:${location.pathname}`;

/** @type {PageEvent[]} */
let events = [];
/** When the last frame was asked for, while one follows another. @type {number | undefined} */
let lastFrame;
let isWaiting = false;
let isInSight = true;
let needsFrame = true;
/** @type {AudioContext | undefined} */
let audio;
let nextSample = 0;

/** A browser may refuse storage, as in another site's frame. @template T @param {() => T} use */
function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

function wake() {
  needsFrame = true;
  if (isWaiting || !(isInSight || events.length || live.hidden)) return;
  isWaiting = true;
  requestAnimationFrame((now) => {
    const box = live.querySelector(".screen")?.getBoundingClientRect();
    const scale = Math.max(devicePixelRatio, 1);
    const played = Math.ceil((audio?.currentTime ?? 0) * SAMPLE_RATE);
    if (nextSample < played) nextSample = played + SOUND_LEAD / 4;
    /** @type {FrameRequest} */
    const message = {
      request: {
        elapsed: (now - (lastFrame ?? now)) / 1000,
        room: [(box?.width ?? 0) * scale, (box?.height ?? 0) * scale],
        events,
      },
      samples: audio?.state === "running" ? Math.max(played + SOUND_LEAD - nextSample, 0) : 0,
    };
    worker.postMessage(message);
    [events, lastFrame, needsFrame] = [[], now, !box];
  });
}

/** @param {PageEvent} event */
function send(event) {
  events.push(event);
  wake();
}

/** @param {Float32Array<ArrayBuffer>} samples */
function play(samples) {
  if (!audio || !samples.length) return;
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  source.start(nextSample / SAMPLE_RATE);
  nextSample += samples.length;
}

/** @param {Update} update */
function apply({ changes, reveal, focus, link }) {
  for (const [id, property, value] of changes) Object.assign(byId(id) ?? {}, { [property]: value });
  if (focus) byId(focus)?.focus();
  // Not while the reader is reading it, and without moving the page around it.
  const [box, line] = [byId("source"), byId(reveal ?? "")];
  if (box && line && !box.matches(":hover, :focus-within, :has(:target)")) {
    const top = line.offsetTop - box.scrollTop;
    if (top < 0 || top + line.offsetHeight > box.clientHeight) box.scrollTop += top - box.clientHeight / 3;
  }
  const field = byId("address");
  if (link !== null && field instanceof HTMLInputElement) {
    field.value = new URL(`?${link}`, byId("home")?.closest("a")?.href ?? location.href).href;
    history.replaceState(null, "", `?${link}`);
    byId("shared")?.removeAttribute("hidden");
    field.focus();
  }
}

/** @param {string} why */
function fail(why) {
  worker.terminate();
  isWaiting = true;
  live.hidden = true;
  for (const id of ["poster", "source"]) byId(id)?.removeAttribute("hidden");
  const editor = byId("editor");
  const advice = editor?.hasChildNodes() ? " Reload the page to start again; any edit is kept." : "";
  editor?.replaceChildren();
  byId("notice")?.replaceChildren(`The program cannot run here: ${why}.${advice}`);
}

worker.addEventListener("error", () => fail("the player does not load"));
worker.addEventListener("message", (/** @type {MessageEvent<Reply>} */ { data }) => {
  if ("failure" in data) return fail(data.failure);
  apply(data.update);
  data.screens.forEach((picture, number) => {
    const canvas = byId(`screen-${number}`);
    if (!picture || !(canvas instanceof HTMLCanvasElement)) return;
    if (canvas.width !== picture.width || canvas.height !== picture.height) {
      Object.assign(canvas, { width: picture.width, height: picture.height });
    }
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
  });
  if (data.sound) play(data.sound);
  isWaiting = false;
  if (needsFrame || data.update.needs_frame || (data.sound && audio?.state === "running")) wake();
  if (!isWaiting) lastFrame = undefined;
});

/** Listens to the elements that `selector` picks, whenever they appear.
 * @template {keyof HTMLElementEventMap} K
 * @param {K[]} types
 * @param {string} selector
 * @param {(event: HTMLElementEventMap[K], element: HTMLElement) => void} handle */
function on(types, selector, handle) {
  for (const type of types) {
    const listener = (/** @type {HTMLElementEventMap[K]} */ event) => {
      const element = event.target instanceof Element && event.target.closest(selector);
      if (element instanceof HTMLElement) handle(event, element);
    };
    document.body.addEventListener(type, listener, true);
  }
}

on(["click", "keydown"], "#live", () => {
  if (navigator.userActivation?.isActive === false) return;
  audio ??= new AudioContext({ sampleRate: SAMPLE_RATE });
  if (audio.state !== "running") audio.resume().then(wake);
});
on(["click"], "button[id], #source [id]", (_, { id }) => send({ type: "click", id }));
on(["click"], "#discard", () => withStorage(() => localStorage.removeItem(draftKey)));
on(["input"], "#live [id], #draft", (_, field) => {
  const { id, value } = /** @type {HTMLInputElement} */ (field);
  if (id === "draft") withStorage(() => localStorage.setItem(draftKey, value));
  send({ type: "input", id, value });
});
on(["keydown"], "#draft", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) send({ type: "click", id: "run" });
});
on(["toggle"], "details[id]", (_, panel) =>
  send({ type: "toggle", id: panel.id, is_open: panel.hasAttribute("open") }),
);
on(["keydown", "keyup"], "canvas", (event) => {
  if (event.metaKey || BROWSER_KEYS.includes(event.key)) return;
  event.preventDefault();
  send({ type: "key", key: event.key, code: event.code, is_down: event.type === "keydown" });
});
on(["blur"], "canvas", () => send({ type: "blur" }));
on(["pointermove", "pointerdown", "pointerup", "pointerleave"], "canvas", (event, canvas) => {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  send({
    type: "pointer",
    screen: Number(canvas.id.replace("screen-", "")),
    at: event.type === "pointerleave" ? null : [(event.clientX - left) / width, (event.clientY - top) / height],
    buttons: event.buttons,
    is_press: event.type === "pointerdown",
  });
});
on(["contextmenu"], ".pointing canvas, [data-key]", (event) => event.preventDefault());
on(["pointerdown", "pointerup", "pointerleave", "click"], "[data-key]", (event, { dataset: { key = "" } }) => {
  const strokes = event.type !== "click" ? [event.type === "pointerdown"] : event.detail ? [] : [true, false];
  // A click with no pointer behind it is the keyboard's or a screen reader's.
  for (const is_down of strokes) send({ type: "key", key, code: `on screen ${key}`, is_down });
});
// An on-screen key leaves the focus where it is, so that it does not let go of the others.
on(["mousedown"], "[data-key]", (event) => event.preventDefault());

new ResizeObserver(wake).observe(live);
new IntersectionObserver((changes) => {
  isInSight = changes.at(-1)?.isIntersecting ?? true;
  wake();
}).observe(live.parentElement ?? live);

/** @type {Opening} */
const opening = {
  stage: live.dataset.stage ?? "",
  files: live.dataset.files?.split(" ").filter(Boolean) ?? [],
  visit: {
    query: location.search,
    draft: withStorage(() => localStorage.getItem(draftKey)),
    prefers_stillness: matchMedia("(prefers-reduced-motion: reduce)").matches,
    has_touch: matchMedia("(pointer: coarse)").matches,
  },
};
worker.postMessage(opening);
wake();
