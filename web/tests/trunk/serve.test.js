// Playing under trunk. It needs trunk on PATH and builds with cargo, so scripts/test runs it apart.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import http from "node:http";
import net from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { join, open } from "../support/player.js";
import { countOnServer, listen, startServer } from "../support/servers.js";
import { until } from "../support/until.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const addressOf = (port) => `http://127.0.0.1:${port}/`;
const answers = (address) =>
  fetch(address).then(
    (response) => response.ok,
    () => false,
  );

/** Runs a command that ends in `serve`, in a process group of its own as a terminal would. */
async function start(t, [program, ...options], { serverPort, port }) {
  const folder = await mkdtemp(path.join(tmpdir(), "replab-trunk-"));
  port ??= await freePort();
  options.push("--address", "127.0.0.1", "--port", port, "--dist", path.join(folder, "dist"));
  const env = {
    ...process.env,
    REPLAB_PORT: serverPort,
    REPLAB_KEY_FILE: path.join(folder, "key"),
    TRUNK_SKIP_VERSION_CHECK: "true",
  };
  const child = spawn(program, options, { cwd: ROOT, env, detached: true });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  // It closes only when every process that shares its output has ended.
  let isRunning = true;
  const ended = once(child, "close").then(([status]) => {
    isRunning = false;
    return { status, output };
  });
  const pressCtrlC = () => {
    if (isRunning) process.kill(-child.pid, "SIGINT");
    return ended;
  };
  t.after(() => pressCtrlC().then(() => rm(folder, { recursive: true })));
  const address = addressOf(port);
  const serving = () =>
    until("trunk serves the page", () => {
      assert.ok(isRunning, output);
      return answers(`${address}sizes.json`);
    });
  return { address, port, serving, ended, pressCtrlC };
}

const startScript = (t, ports) => start(t, [path.join(ROOT, "scripts/trunk"), "serve"], ports);

/** Trunk by itself, with the project's settings except for the server's port. */
async function startTrunk(t, serverPort) {
  const settings = path.join(ROOT, `.Trunk-test-${serverPort}.toml`);
  const text = await readFile(path.join(ROOT, "Trunk.toml"), "utf8");
  await writeFile(settings, text.replaceAll(":8080", `:${serverPort}`));
  t.after(() => rm(settings));
  return start(t, ["trunk", "serve", "--config", settings], { serverPort });
}

async function assertWalks(player) {
  const location = async () => String((await player.actors())[player.name].Location);
  const before = await location();
  await player.hold("KeyD", () => until("it walks", async () => (await location()) !== before));
}

test("trunk alone plays against bots, and in a room once a server has been started", async (t) => {
  const serverPort = await freePort();
  const trunk = await startTrunk(t, serverPort);
  await trunk.serving();
  const player = await join(t, trunk.address);
  await player.page.getByText("There is no server here").waitFor();
  await assertWalks(player);

  const serve = () => startServer(t, "field", ["--port", serverPort]);
  const server = await serve();
  await player.page.reload();
  await player.page.getByText("You are in room").waitFor();
  await player.playing();

  await server.stop();
  await player.page.getByText("The connection was lost").waitFor();
  await serve();
  await player.playing();
});

test("scripts/trunk serve gives rooms and classes, and Ctrl-C stops everything", async (t) => {
  const serverPort = await freePort();
  const trunk = await startScript(t, { serverPort });
  await trunk.serving();
  const player = await join(t, trunk.address);
  await player.page.getByText("You are in room").waitFor();
  assert.equal(await countOnServer(addressOf(serverPort), "Pawn"), 1);
  await assertWalks(player);
  await player.page.close();

  const presenter = await open(t, `${trunk.address}?present`);
  await presenter.getByRole("button", { name: "Start in the arena" }).click();
  await presenter.getByText("0 players").waitFor();

  // A second run cannot have the page's port, and leaves the first one's server running.
  const second = await (await startScript(t, { serverPort, port: trunk.port })).ended;
  assert.notEqual(second.status, 0);
  assert.match(second.output, /already in use/i);
  assert.ok(await answers(`${trunk.address}healthz`));

  await trunk.pressCtrlC();
  assert.equal(await answers(trunk.address), false);
  assert.equal(await answers(addressOf(serverPort)), false);
});

test("scripts/trunk serve says so when another program has the server's port", async (t) => {
  const other = http.createServer((_, response) => response.end("something else"));
  const serverPort = new URL(await listen(t, other)).port;
  const { status, output } = await (await startScript(t, { serverPort })).ended;
  assert.equal(status, 1);
  assert.match(output, /is in use[^]*REPLAB_PORT/);
});
