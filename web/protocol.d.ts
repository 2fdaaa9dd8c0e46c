// The messages between a page and its worker. `crates/web` has the same shapes.

export type PageEvent =
  | { type: "click"; id: string }
  | { type: "input"; id: string; value: string }
  | { type: "toggle"; id: string; is_open: boolean }
  | { type: "key"; key: string; code: string; is_down: boolean }
  | { type: "pointer"; screen: number; at: [number, number] | null; buttons: number; is_press: boolean }
  | { type: "blur" };

export interface Opening {
  stage: string;
  files: string[];
  visit: { query: string; draft: string | null; prefers_stillness: boolean; has_touch: boolean };
}

export interface FrameRequest {
  request: { elapsed: number; room: [number, number]; events: PageEvent[] };
  /** How many samples the page has room for. */
  samples: number;
}

export interface Update {
  changes: [id: string, property: string, value: unknown][];
  reveal: string | null;
  focus: string | null;
  link: string | null;
  needs_frame: boolean;
}

export type Reply =
  | { update: Update; screens: (ImageBitmap | undefined)[]; sound: Float32Array<ArrayBuffer> | undefined }
  | { failure: string };
