// Starts the client. A page is one wasm module with two sets of JavaScript glue, wasm-bindgen's
// and miniquad's (gl.js), and each expects to be the one that loads it.

/** Each module, with the style sheets that it alone needs. */
const SHEETS = { lab: [], lesson: ["lesson.css"], room: ["arena.css", "poll.css", "class.css"] };

const surface = /** @type {HTMLCanvasElement} */ (document.getElementById("glcanvas"));
const message = /** @type {HTMLElement} */ (document.getElementById("loader"));

/** Finer than this costs a phone a great deal, and cannot be seen. */
const MOST_PIXELS_PER_CSS_PIXEL = 2;

/** @returns {keyof SHEETS} */
function wantedModule() {
  const query = new URLSearchParams(location.search);
  if (query.get("room")?.trim() || query.has("present")) return "room";
  return query.has("lesson") || query.has("lessons") ? "lesson" : "lab";
}

/**
 * It goes before the last one, which overrides the others.
 * @param {string} href
 */
function addSheet(href) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  document.querySelector('link[href="presenting.css"]')?.before(link);
  return new Promise((onload, reject) => {
    Object.assign(link, { onload, onerror: () => reject(new Error(`${href} did not come`)) });
  });
}

/** @param {string} text */
function fail(text) {
  message.textContent = text;
  message.hidden = false;
}

/** @param {string} address */
async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} gave status ${response.status}`);
  return response;
}

/**
 * Loads the module through wasm-bindgen, with miniquad's imports added.
 * @param {Bindings["default"]} init
 * @param {ArrayBuffer} bytes
 */
async function instantiate(init, bytes) {
  const original = WebAssembly.instantiate;
  /** @type {(bytes: BufferSource, imports: WebAssembly.Imports) => unknown} */
  const withMiniquad = (bytes, imports) => original(bytes, { ...imports, env: importObject.env });
  Object.assign(WebAssembly, { instantiate: withMiniquad });
  try {
    return await init({ module_or_path: bytes });
  } finally {
    WebAssembly.instantiate = original;
  }
}

/** Keeps the canvas's pixels in step with its size on the page. */
function fit() {
  const density = Math.min(devicePixelRatio, MOST_PIXELS_PER_CSS_PIXEL);
  const bounds = surface.getBoundingClientRect();
  const [width, height] = [Math.round(bounds.width * density), Math.round(bounds.height * density)];
  if (width === surface.width && height === surface.height) return;
  Object.assign(surface, { width, height });
  wasm_exports.resize(width, height);
  // Resizing wiped the canvas.
  wasm_exports.frame();
}

/** miniquad takes the window for its own when it opens. This hands it back to the page. */
function shareWindow() {
  const { run_animation_loop } = importObject.env;
  importObject.env.run_animation_loop = (blocking) => {
    run_animation_loop(blocking);
    Object.assign(window, { onresize: fit, ondrop: null, ondragover: null });
    document.addEventListener("paste", (event) => event.stopPropagation());
    new ResizeObserver(fit).observe(surface);
  };
}

async function load() {
  // miniquad gets this same context when it asks. Our shader smooths edges by itself.
  if (!surface.getContext("webgl2", { antialias: false, depth: false })) {
    fail("Replab needs WebGL 2, which this browser lacks or has switched off.");
    return;
  }
  surface.addEventListener("webglcontextlost", () =>
    fail("The browser took the graphics away. Reload the page to go on."),
  );
  const module = wantedModule();
  const [bindings, build, bytes] = await Promise.all([
    /** @type {Promise<Bindings>} */ (import(`./${module}.js`)),
    download("build.txt").then((response) => response.text()),
    download(`${module}_bg.wasm`).then((response) => response.arrayBuffer()),
    ...SHEETS[module].map(addSheet),
  ]);
  shareWindow();
  wasm_exports = await instantiate(bindings.default, bytes);
  wasm_memory = wasm_exports.memory;
  message.hidden = true;
  bindings.start(build.trim());
}

addEventListener("error", (event) => {
  if (event.error instanceof WebAssembly.RuntimeError) {
    fail("Replab has stopped on a fault of its own. Reload the page to go on.");
  }
});

load().catch((error) => fail(`Replab could not load (${error.message}). Try reloading the page.`));
