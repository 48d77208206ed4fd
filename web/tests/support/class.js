// A presenter at a browser tab, and a student's fingers.
import { join, open } from "./player.js";
import { until } from "./until.js";

/** Smaller than a real one, because every pixel is drawn in software. */
export const PHONE = { viewport: { width: 390, height: 600 }, hasTouch: true, isMobile: true };

/** Several pages at sixty frames a second would leave no time for anything else. */
const prepare = (page) => page.addInitScript(() => window.rig.slowDown(120));

/** Starts a class from the first screen, in the server's level or with the button of this name. */
export async function startClass(t, address, { start = "Start in the arena", ...options } = {}) {
  const viewport = { width: 960, height: 560 };
  const page = await open(t, address, { viewport, prepare, reducedMotion: "reduce", ...options });
  await page.getByRole("link", { name: "Start a class" }).click();
  await page.getByRole("button", { name: start }).click();
  const presenter = new Presenter(page);
  presenter.code = await page.locator(".invitation .code").textContent();
  await presenter.connected();
  return presenter;
}

class Presenter {
  constructor(page) {
    this.page = page;
  }

  connected() {
    return until("the presenter is in", () =>
      this.page.evaluate(() => document.querySelector(".notice")?.textContent === ""),
    );
  }

  /** A student who came by this address of the server. */
  admit(t, address, options) {
    return join(t, `${address}?room=${this.code.toLowerCase()}`, { prepare, ...options });
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Presses a button that stays pressed, and waits for the server to agree. */
  async toggle(name, pressed) {
    await this.press(name);
    await this.page.getByRole("button", { name, exact: true, pressed }).waitFor();
  }

  choose(name, label) {
    return this.page.getByRole("combobox", { name }).selectOption({ label });
  }

  rosterRow(name) {
    return this.page.locator(".roster tbody tr", { hasText: name });
  }

  /** A variable on the server and as the watched student reports it. */
  compared(variable) {
    return this.page.locator(".compare tbody").evaluate((body, variable) => {
      const row = [...body.rows].find((row) => row.cells[0].firstChild.data === variable);
      return [...row.cells].slice(1).map((cell) => cell.textContent);
    }, variable);
  }
}

/** Real touches, several at once. `push` lands fingers that then slide; `lift` lets all go. */
export async function fingers(page) {
  const devtools = await page.context().newCDPSession(page);
  const send = (type, points) =>
    devtools.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map(([x, y], id) => ({ x, y, id })),
    });
  let down = [];
  return {
    async push([x, y], [right, below]) {
      await send("touchStart", [...down, [x, y]]);
      down = [...down, [x + right, y + below]];
      await send("touchMove", down);
    },
    /** With one more finger, while the others stay down. */
    async tap(locator) {
      const { x, y, width, height } = await locator.boundingBox();
      const finger = { x: x + width / 2, y: y + height / 2, id: down.length };
      await send("touchStart", [...down, [finger.x, finger.y]]);
      await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [finger] });
    },
    async lift() {
      await send("touchEnd", (down = []));
    },
  };
}
