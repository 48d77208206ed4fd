// The page by itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CLASSROOM_HOST, join } from "./support/player.js";
import { hostStatically, serve } from "./support/servers.js";
import { until } from "./support/until.js";

test("with no server, the page plays against bots from a sub-path, and says so", async (t) => {
  const site = await hostStatically(t);
  const requests = [];
  const prepare = (page) => page.on("request", (request) => requests.push(request.url()));
  const player = await join(t, site, { prepare });
  await player.page.getByText("There is no server here").waitFor();
  assert.deepEqual(Object.keys(await player.machines()), ["server", player.name]);

  const onServer = async () => (await player.machines()).server;
  const start = await onServer();
  const bots = Object.keys(start).filter((n) => start[n].Class === "Pawn" && n !== player.name);
  assert.equal(bots.length, 3);
  await until("every bot has moved", async () => {
    const now = await onServer();
    return bots.every((bot) => String(now[bot].Location) !== String(start[bot].Location));
  });
  await until("the server hears the player", async () => {
    await player.page.keyboard.press("KeyE");
    return (await onServer())[player.name].Emote.Count > 0;
  });
  assert.deepEqual(
    requests.filter((address) => !address.startsWith(site)),
    [],
  );
});

test("the room's link is copied, even over plain http", async (t) => {
  const server = (await serve(t, "field")).replace("127.0.0.1", CLASSROOM_HOST);
  const { page } = await join(t, `${server}?room=maths`);
  assert.equal(await page.evaluate(() => window.isSecureContext), false);
  await page.getByRole("button", { name: "Copy link" }).press("Space");
  await page.getByText("Copied").waitFor();

  await page.evaluate(() => document.body.append(document.createElement("textarea")));
  await page.locator("textarea").press("ControlOrMeta+V");
  assert.equal(await page.locator("textarea").inputValue(), `${server}?room=MATHS`);
});

test("the canvas follows the theme, and text has a contrast of 7:1 in both", async (t) => {
  const player = await join(t, await serve(t, "field"));
  for (const colorScheme of ["dark", "light"]) {
    await player.page.emulateMedia({ colorScheme });
    await player.page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    const colour = async (name) => {
      const read = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
      return (await player.page.evaluate(read, name))
        .match(/\w\w/g)
        .map((hex) => parseInt(hex, 16));
    };
    const floor = String(await colour("floor"));
    const isFloor = (...pixel) => String(pixel) === floor;
    await until(`the floor is ${colorScheme}`, async () => {
      return (await player.countPixels("NetworkTrigger", [60, 0, 20, 20], isFloor)) > 200;
    });

    const seats = Array.from({ length: 8 }, (_, seat) => `seat-${seat}`);
    for (const text of ["ink", "muted", "accent", "fault", ...seats]) {
      for (const background of ["page", "card", "floor"]) {
        const ratio = contrast(await colour(text), await colour(background));
        assert.ok(ratio >= 7, `${colorScheme} ${text} on ${background} has ${ratio.toFixed(2)}:1`);
      }
    }
  }
});

/** As WCAG defines it. */
function contrast(...colours) {
  const linear = (byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
  const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
  const levels = colours.map((colour) => luminance(colour) + 0.05);
  return Math.max(...levels) / Math.min(...levels);
}
