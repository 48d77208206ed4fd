// Measures the arena's page with 64 players and over 10,000 particles. It prints figures and judges
// none. docs/performance.md says how to run it.
import { spawn } from "node:child_process";
import { test } from "node:test";
import { join } from "../tests/support/player.js";
import { REPLAB, serve } from "../tests/support/servers.js";
import { stopwatch } from "./stopwatch.js";

const PLAYERS = 64;
const SECONDS = 15;

/** Runs in the page. Software would take far longer over the pixels than a graphics card does. */
function countFramesAndDrawNothing() {
  window.framesDrawn = 0;
  WebGL2RenderingContext.prototype.drawElementsInstanced = () => {};
  const request = window.requestAnimationFrame;
  window.requestAnimationFrame = (callback) => {
    window.framesDrawn += 1;
    return request(callback);
  };
}

test("the arena: a crowd among fountains", async (t) => {
  const address = await serve(t, "fountains");
  const player = await join(t, address, { viewport: { width: 1000, height: 640 } });
  await player.page.evaluate(countFramesAndDrawNothing);
  const bots = spawn(REPLAB, [
    "bots",
    "--light",
    "--url",
    address,
    "--count",
    PLAYERS - 1,
    "--seconds",
    600,
  ]);
  t.after(() => bots.kill());
  const pawns = (actors) => Object.values(actors).filter((actor) => actor.Class === "Pawn");
  await player.sees("everybody", (actors) => pawns(actors).length === PLAYERS);

  const readTime = await stopwatch(player.page);
  const read = async () => ({
    ...(await readTime()),
    frames: await player.page.evaluate("framesDrawn"),
  });
  const before = await read();
  await player.page.waitForTimeout(SECONDS * 1000);
  const after = await read();

  const frames = after.frames - before.frames;
  t.diagnostic(`${(frames / SECONDS).toFixed(0)} frames a second`);
  for (const name of ["own", "all"]) {
    const ms = after[name] - before[name];
    t.diagnostic(`${name}: ${(ms / frames).toFixed(2)} ms of CPU a frame`);
  }
});
