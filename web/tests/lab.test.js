// The Lab, from a plain web host with no Replab server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openLab } from "./support/lab.js";
import { open } from "./support/player.js";
import { hostStatically } from "./support/servers.js";

/** On the first screen, the server counts its first trigger in this tick. */
const FIRST_TRIGGER = 50;

async function firstScreenAt(t, tick) {
  const lab = await openLab(t, await hostStatically(t));
  await lab.scrubTo(tick);
  return lab;
}

test("the first screen tells the plate's story unaided", async (t) => {
  const page = await open(t, await hostStatically(t));
  const moment = await page.waitForFunction(() => {
    const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
    const [narration] = texts(".narration > p");
    if (!narration?.match(/shows sparks\. B will hear in/)) return null;
    return {
      narration,
      packets: texts(".packet"),
      captions: texts(".label"),
      ...window.replab.machines(),
    };
  });
  const { narration, packets, captions, server, A, B } = await moment.jsonValue();
  const count = server.Relay.TriggerCount;
  assert.match(
    narration,
    /^A stepped on Plate\. The server set Relay\.TriggerCount = \d+\. A heard/,
  );
  assert.ok(packets.includes(`TriggerCount=${count}`));
  assert.ok(captions.includes("no emitter here"));
  assert.deepEqual(
    [A.Sparks.Bursts, server.Sparks, B.Sparks.Bursts],
    [count, undefined, count - 1],
  );
  await page.getByText("heard after 400 ms and shows sparks").waitFor();
});

test("a variable is marked ≠ while its packet is in flight, and Why? explains the wait", async (t) => {
  const lab = await firstScreenAt(t, FIRST_TRIGGER + 6);
  const badges = async (title) => {
    await lab.draw();
    return lab.card(title).locator(".label.differs").count();
  };
  assert.deepEqual(await lab.compared("TriggerCount"), ["1", "1", "≠ 0"]);
  assert.deepEqual([await badges("Client A"), await badges("Client B")], [0, 1]);
  assert.match(
    await lab.card("Client B").getByRole("img").getAttribute("aria-label"),
    /Relay has counted 0/,
  );

  await lab.step(6);
  assert.deepEqual(await lab.compared("TriggerCount"), ["1", "1", "1"]);
  assert.equal(await badges("Client B"), 0);
  await lab.press("Why?");
  assert.match(
    await lab.panel(),
    /A stepped on Plate.*packet to B took 400 ms.*B set Sparks\.Bursts = 1/s,
  );
});

test("a packet opens to its bits, and dropping it shows the resend", async (t) => {
  const lab = await firstScreenAt(t, FIRST_TRIGGER + 4);
  await lab.draw();
  await lab.page.locator(".packet", { hasText: "TriggerCount=1" }).click();
  const bytes = Number((await lab.panel()).match(/to Client B, (\d+) bytes/)[1]);
  const widths = await lab.page.locator(".fields td:nth-child(3)").allTextContents();
  assert.equal(
    widths.reduce((sum, bits) => sum + Number(bits), 0),
    bytes * 8,
  );

  await lab.press("Drop this packet");
  assert.match(await lab.page.locator(".timeline").textContent(), /✕ lost/);
  await lab.step(8);
  assert.equal((await lab.machines()).B.Sparks.Bursts, 0, "it would have arrived by now");
  await lab.step(36);
  assert.match(await lab.narration(), /B heard the resend after \d+ ms and shows sparks/);
  assert.match(await lab.text(), new RegExp(`tick = ${FIRST_TRIGGER}, on = "B", drop = "down"`));
});

test("an event aimed straight at an Emitter is explained", async (t) => {
  const lab = await firstScreenAt(t, 90);
  await lab.tab("Cast");
  await lab.type("Event", "sparks");
  await lab.press("Fire");
  await lab.step();
  assert.match(await lab.narration(), /^Nothing happened on the server.*exists on clients only/);
  await lab.press("Why?");
  assert.match(await lab.panel(), /took the step sparks.*Put a NetworkTrigger in between/s);
});

test("a latecomer replays, there is room for four clients, and one can be removed", async (t) => {
  const lab = await firstScreenAt(t, 200);
  await lab.press("Add a latecomer");
  await lab.step(12);
  assert.equal((await lab.machines()).C.Sparks.Bursts, 3);
  assert.match(await lab.narration(), /^C joined.*TriggerCount = 3, so it replays/);

  await lab.press("Add a latecomer");
  await lab.card("Client D").waitFor();
  assert.equal(await lab.page.getByText("Add a latecomer").count(), 0);
  await lab.tab("Cast");
  await lab.choose("Machine", "Client B");
  await lab.press("Remove client");
  await lab.card("Client B").waitFor({ state: "detached" });
  assert.deepEqual(Object.keys(await lab.machines()), ["server", "A", "C", "D"]);
});

test("a plate that opens a door and starts smoke is built in the Edit tab", async (t) => {
  const lab = await firstScreenAt(t, 0);
  await lab.tab("Scenario");
  await lab.choose("Start from…", "Empty floor");
  await lab.tab("Edit");
  for (const kind of ["Trigger", "Door", "NetworkTrigger", "Emitter"]) {
    const option = lab.page.getByRole("option", { name: new RegExp(`^${kind}: `) });
    await lab.choose("Place an actor…", await option.textContent());
  }
  await lab.choose("Effect", "smoke");
  await lab.choose("Actor", "Plate");
  await lab.choose("Wire to…", "Door");
  await lab.choose("Wire to…", "Emitter");
  assert.match(await lab.panel(), /Put a NetworkTrigger in between/);
  await lab.choose("Wire to…", "NetworkTrigger");
  await lab.choose("Actor", "NetworkTrigger");
  await lab.choose("Wire to…", "Emitter");

  await lab.draw();
  const caption = await lab.card("Server").getByText("Plate", { exact: true }).boundingBox();
  const pane = await lab.card("Server").getByRole("img").boundingBox();
  await lab.page.mouse.move(caption.x + caption.width / 2, caption.y - 15);
  await lab.page.mouse.down();
  await lab.page.mouse.move(pane.x + pane.width * 0.3, pane.y + pane.height * 0.7);
  await lab.page.mouse.up();
  const [x, y] = (await lab.machines()).server.Plate.Location;
  assert.ok(x < 5 && y > 7, `the plate was dragged to ${x}, ${y}`);

  await lab.step(30);
  await lab.press("Step on the plate");
  await lab.step(60);
  const { A, B } = await lab.machines();
  for (const { Door, Emitter } of [A, B]) {
    assert.deepEqual([Door.bOpen, Emitter.Effect, Emitter.bActive], [true, "smoke", true]);
  }
  await lab.press("Step on the plate");
  await lab.step(50);
  assert.match(await lab.narration(), /A heard after 100 ms and stops the smoke/);
  assert.match(await lab.text(), /name = "Emitter", class = "Emitter".*Effect = "smoke"/);
});

test("Edit holds the level still, and a click puts a new actor on the floor", async (t) => {
  const lab = await firstScreenAt(t, 90);
  await lab.press("Run");
  await lab.tab("Edit");
  await lab.choose("Place an actor…", "Crate");
  await lab.draw();
  const pane = lab.card("Client B").getByRole("img");
  const { width, height } = await pane.boundingBox();
  await pane.click({ position: { x: width / 2, y: height * 0.9 } });
  const { server, B } = await lab.machines();
  const [x, y] = server.Crate.Location;
  assert.ok(Math.abs(x - 7.5) < 0.2 && y > 12, `the crate is at ${x}, ${y}`);
  assert.deepEqual(B.Crate.Location, server.Crate.Location);
  await lab.page.getByRole("button", { name: "Run" }).waitFor();

  await lab.press("Clear steps");
  await lab.tab("Compare");
  await lab.page.getByRole("button", { name: "Pause" }).waitFor();
  await lab.step(100);
  assert.equal((await lab.machines()).server.Relay.TriggerCount, 0);
});

test("the map calls an actor by its name, above its class", async (t) => {
  const lab = await firstScreenAt(t, 90);
  await lab.draw();
  const captions = await lab.card("Client B").locator(".caption").allTextContents();
  assert.match(captions.join(), /Relay,NetworkTrigger,Sparks,Emitter/);
  const box = (text) => lab.card("Client B").getByText(text, { exact: true }).boundingBox();
  const [name, kind] = [await box("Relay"), await box("NetworkTrigger")];
  assert.ok(Math.abs(kind.y - name.y - name.height) < 1);
});

test("a switch lights up on its owner first, unless weapon prediction is off", async (t) => {
  const lab = await firstScreenAt(t, 90);
  const lit = (title) => lab.card(`Weapons on ${title}`).locator(".lit").allTextContents();
  await lab.tab("Weapons");
  await lab.press("NextWeapon");
  await lab.step();
  assert.deepEqual(await lit("Client A"), ["PendingWeapon 91", "PutDown 91"]);
  assert.deepEqual(await lit("Server"), []);

  await lab.scrubTo(80);
  await lab.tab("Rules");
  await lab.page.getByLabel("Weapon prediction").uncheck();
  await lab.tab("Weapons");
  await lab.press("NextWeapon");
  await lab.step(4);
  assert.deepEqual(await lit("Client A"), []);
  assert.deepEqual(await lit("Server"), ["PendingWeapon 84", "PutDown 84"]);
});

test("a link's delay is changed while it runs", async (t) => {
  const lab = await firstScreenAt(t, 90);
  await lab.page.getByRole("slider", { name: "Delay of A" }).fill("300");
  await lab.tab("Links");
  await lab.type("Loss, %", "lots");
  await lab.page.getByText("takes a number from 0 to 100").waitFor();
  await lab.step(40);
  assert.match(await lab.narration(), /A heard after 300 ms/);
});

test("a wrong scenario names its line, and the last good one runs on", async (t) => {
  const lab = await firstScreenAt(t, 90);
  const before = await lab.machines();
  await lab.load('version = 1\nactor = [{ class = "Emiter" }]');
  assert.match(await lab.panel(), /Line 2: .*did you mean `Emitter`/);
  assert.deepEqual(await lab.machines(), before);
});

test("with reduced motion the first screen stands still in mid-story", async (t) => {
  const page = await open(t, await hostStatically(t), { reducedMotion: "reduce" });
  await page.getByRole("button", { name: "Run" }).waitFor();
  await page.getByText("will hear in").waitFor();
});

test("on a phone none of the narration is cut off", async (t) => {
  const lab = await openLab(t, await hostStatically(t), { viewport: { width: 390, height: 844 } });
  await lab.tab("Cast");
  await lab.type("Event", "sparks");
  await lab.press("Fire");
  for (const ticks of [1, 150]) {
    await lab.step(ticks);
    const line = lab.page.locator(".narration > p");
    assert.equal(await line.evaluate((p) => p.scrollHeight - p.clientHeight), 0);
  }
});
