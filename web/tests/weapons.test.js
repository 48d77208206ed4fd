import assert from "node:assert/strict";
import { test } from "node:test";
import { join } from "./support/player.js";
import { serve } from "./support/servers.js";

const holds = (player, weapon) =>
  player.sees(`its ${weapon} ready`, (actors) => {
    const held = actors[actors[player.name].Weapon];
    return held?.Class === weapon && held.State === "Idle" && held;
  });

test("cycling to a heavy weapon drops the crate", async (t) => {
  const player = await join(t, await serve(t, "crate"));
  const { keyboard } = player.page;
  const carries = (what) =>
    player.sees(`that it carries ${what}`, (a) => a[player.name].CarriedDecoration === what);

  await player.hold("KeyA", () => holds(player, "Rocket"));
  await keyboard.press("Digit2");
  await holds(player, "Pistol");
  await keyboard.press("KeyG");
  await carries("Box");

  await keyboard.press("BracketRight");
  await holds(player, "Beam");
  await carries("Box");

  await keyboard.press("BracketRight");
  await holds(player, "Rocket");
  await carries(null);
});

test("the weapon bar tells apart two weapons of one group", async (t) => {
  const player = await join(t, await serve(t, "crate"));
  await player.hold("KeyA", () => holds(player, "Rocket"));
  for (const weapon of ["Pistol", "Guided", "Hammer", "Rocket"]) {
    await player.page.getByRole("button", { name: weapon }).click();
    await holds(player, weapon);
  }
});

test("the weapon bar and the wheel choose a weapon, and one quick click fires once", async (t) => {
  const player = await join(t, await serve(t, "field"));
  const { page } = player;
  await page.getByRole("button", { name: "Hammer" }).click();
  await holds(player, "Hammer");
  await page.getByRole("button", { name: "Hammer", pressed: true }).waitFor();

  await page.locator(".pane").hover();
  await page.mouse.wheel(0, 100);
  assert.equal((await holds(player, "Pistol")).Ammo, 30);

  // Both halves of the click fall between two frames.
  await page.evaluate(() => window.rig.setHidden(true));
  await page.mouse.down();
  await page.mouse.up();
  await page.evaluate(() => window.rig.setHidden(false));
  await page.getByRole("button", { name: "Pistol 29" }).waitFor();
  assert.equal((await holds(player, "Pistol")).Ammo, 29);
});
