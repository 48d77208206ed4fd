// Measures @colyseus/schema on the workload of ../README.md. Arguments: case names (default: all).
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Decoder, Encoder, StateView, schema, t } from "@colyseus/schema";

/**
 * @typedef {{ name: string, pawns: number, clients: number, stride: number, culled?: boolean,
 *   wanders?: boolean }} Case
 * @typedef {{ x: number, y: number, aim: number, health: number, weapon: number,
 *   flashlight: boolean }} PawnFields
 * @typedef {{ a: number, b: number }} ActorFields
 * @typedef {{ pawns: PawnFields[], actors: ActorFields[] }} Objects
 * @typedef {typeof OpenState | typeof CulledState} StateClass
 */

// ---- The workload ----

const WARM_UP_TICKS = 600,
  RUNS = 5,
  RUN_TICKS = 300;
const CASES = [
  { name: "class", pawns: 32, clients: 32, stride: 1 },
  { name: "hall", pawns: 256, clients: 256, stride: 1 },
  { name: "sparse", pawns: 1024, clients: 64, stride: 20 },
  { name: "idle", pawns: 1024, clients: 64, stride: 0 },
  { name: "culled", pawns: 256, clients: 256, stride: 1, culled: true },
  { name: "wander", pawns: 32, clients: 32, stride: 1, wanders: true },
];
const DX = [20, 14, 0, -14, -20, -14, 0, 14];
const DY = [0, 14, 20, 14, 0, -14, -20, -14];
const AIM_STEP = [-4, -3, -2, -1, 1, 2, 3, 4];
const [X, Y, AIM, HEALTH, WEAPON, FLASHLIGHT, A, B] = Array(8).keys();

/** @param {number} v */
const outside = (v) => v < 0 || v > 6400;
/** @type {(dx: number, dy: number) => boolean} */
const near = (dx, dy) => dx * dx + dy * dy <= 1600 * 1600;

/** @type {(pawns: PawnFields[], actors: ActorFields[]) => number} */
function checksum(pawns, actors) {
  const mix = (h, field) => {
    h = Math.imul(h ^ field, 16777619);
    return h ^ (h >>> 15);
  };
  const objects = [
    ...pawns.map((p) => [p.x, p.y, p.aim, p.health, p.weapon, +p.flashlight]),
    ...actors.map((actor) => [actor.a, actor.b]),
  ];
  return objects.reduce((sum, fields) => (sum + fields.reduce(mix, 2166136261)) >>> 0, 0);
}

// Returns the initial state and, for each tick, its changes as (field, object, value) triples
// and the checksum of what client 0 should then hold.
/** @param {Case} spec */
function generate({ pawns: count, stride, culled, wanders }) {
  let seed = 2463534242;
  const below = (n) => {
    seed ^= seed << 13;
    seed ^= seed >>> 17;
    seed ^= seed << 5;
    return (seed >>> 0) % n;
  };
  const wander = (position, speed) => {
    const next = Math.max(-20, Math.min(20, speed + below(7) - 3));
    return outside(position + next) ? -next : next;
  };
  const pawns = Array.from({ length: count }, () => ({
    x: below(6401),
    y: below(6401),
    aim: below(256),
    health: 100,
    weapon: below(4),
    flashlight: false,
    dir: below(8),
    vx: 0,
    vy: 0,
  }));
  const actors = Array.from({ length: 64 }, () => ({ a: below(1000), b: below(1000) }));
  const relevant = (p) => !culled || near(p.x - pawns[0].x, p.y - pawns[0].y);
  const expected = () => checksum(pawns.filter(relevant), actors);
  const initial = structuredClone({ pawns, actors });
  const changes = [],
    checksums = [expected()];

  while (changes.length < WARM_UP_TICKS + RUNS * RUN_TICKS) {
    const out = [];
    for (let i = 0; stride && i < count; i += stride) {
      const p = pawns[i];
      if (wanders) {
        p.vx = wander(p.x, p.vx);
        p.vy = wander(p.y, p.vy);
      } else {
        if (below(30) === 0) p.dir = (p.dir + 1 + below(7)) % 8;
        if (outside(p.x + DX[p.dir])) p.dir = (12 - p.dir) % 8;
        if (outside(p.y + DY[p.dir])) p.dir = (8 - p.dir) % 8;
        p.vx = DX[p.dir];
        p.vy = DY[p.dir];
      }
      if (p.vx) out.push(X, i, (p.x += p.vx));
      if (p.vy) out.push(Y, i, (p.y += p.vy));
      if (below(2) === 0) out.push(AIM, i, (p.aim = (p.aim + AIM_STEP[below(8)]) & 255));
      if (below(150) === 0) out.push(HEALTH, i, (p.health = 1 + ((p.health + below(99)) % 100)));
      if (below(150) === 0) out.push(WEAPON, i, (p.weapon = (p.weapon + 1 + below(3)) % 4));
      if (below(150) === 0) out.push(FLASHLIGHT, i, +(p.flashlight = !p.flashlight));
    }
    if (stride && below(10) === 0) {
      const k = below(128),
        i = k >> 1;
      if (k % 2 === 0) out.push(A, i, ++actors[i].a);
      else out.push(B, i, ++actors[i].b);
    }
    changes.push(Int32Array.from(out));
    checksums.push(expected());
  }
  return { initial, changes, checksums };
}

// ---- The peer, called in the order in which a Colyseus room's serializer calls it ----

// All views of one tick share this buffer, so it is sized never to grow.
Encoder.BUFFER_SIZE = 1024 * 1024;
// A message starts with one byte that gives its type.
const HEADER = 1;

const Pawn = schema(
  {
    x: t.uint16(),
    y: t.uint16(),
    aim: t.uint8(),
    health: t.uint8(),
    weapon: t.uint8(),
    flashlight: t.boolean(),
  },
  "Pawn",
);
const Actor = schema({ a: t.uint32(), b: t.uint32() }, "Actor");
// A set is as compact as an array, and faster under views.
const OpenState = schema({ pawns: t.set(Pawn), actors: t.array(Actor) }, "OpenState");
const CulledState = schema({ pawns: t.set(Pawn).view(), actors: t.array(Actor) }, "CulledState");

class Server {
  clients = [];
  bytes = 0;

  /** @param {StateClass} State @param {Objects} initial */
  constructor(State, initial) {
    const state = new State();
    this.culled = State === CulledState;
    this.encoder = new Encoder(state);
    this.pawns = initial.pawns.map(
      ({ x, y, aim, health, weapon, flashlight }) =>
        new Pawn({ x, y, aim, health, weapon, flashlight }),
    );
    this.actors = initial.actors.map((fields) => new Actor(fields));
    // Plain copies of the positions, which are much faster to read than schema fields.
    this.xs = Int32Array.from(initial.pawns, (p) => p.x);
    this.ys = Int32Array.from(initial.pawns, (p) => p.y);
    for (const pawn of this.pawns) state.pawns.add(pawn);
    state.actors.push(...this.actors);
    this.encoder.discardChanges();
  }

  // Returns the message that brings the new client up to date.
  /** @param {number} pawn */
  connect(pawn) {
    const client = { pawn, view: new StateView(), sees: new Uint8Array(this.pawns.length) };
    this.clients.push(client);
    if (this.culled) this.updateView(client);
    const it = { offset: HEADER };
    const shared = this.encoder.encodeAll(it);
    if (!this.culled) return shared.slice();
    const full = this.encoder.encodeAllView(client.view, it.offset, it);
    client.view.changes.clear(); // The full state covers these; a room would send them again.
    return full;
  }

  /** @param {Int32Array} changes */
  apply(changes) {
    const { pawns, actors, xs, ys } = this;
    for (let at = 0; at < changes.length; at += 3) {
      const i = changes[at + 1],
        value = changes[at + 2];
      switch (changes[at]) {
        case X:
          pawns[i].x = xs[i] = value;
          break;
        case Y:
          pawns[i].y = ys[i] = value;
          break;
        case AIM:
          pawns[i].aim = value;
          break;
        case HEALTH:
          pawns[i].health = value;
          break;
        case WEAPON:
          pawns[i].weapon = value;
          break;
        case FLASHLIGHT:
          pawns[i].flashlight = value === 1;
          break;
        case A:
          actors[i].a = value;
          break;
        case B:
          actors[i].b = value;
          break;
      }
    }
  }

  /** @param {{ pawn: number, view: StateView, sees: Uint8Array }} client */
  updateView({ pawn, view, sees }) {
    const { pawns, xs, ys } = this;
    const x = xs[pawn],
      y = ys[pawn];
    for (let i = 0; i < sees.length; i++) {
      const now = +near(xs[i] - x, ys[i] - y);
      if (now === sees[i]) continue;
      sees[i] = now;
      if (now) view.add(pawns[i]);
      else view.remove(pawns[i]);
    }
  }

  // All the work that is timed. Returns client 0's message, if there is one.
  /** @param {Int32Array} changes */
  tick(changes) {
    const { encoder, clients, culled } = this;
    this.apply(changes);
    if (culled) for (const client of clients) this.updateView(client);
    if (!encoder.hasChanges) return undefined;
    const it = { offset: HEADER };
    const shared = encoder.encode(it);
    let first;
    for (const client of clients) {
      const message = culled ? encoder.encodeView(client.view, shared.length, it) : shared;
      this.bytes += message.length;
      first ??= message;
    }
    encoder.discardChanges();
    return first;
  }
}

// Feeds a stream to a real client, which must match the checksum after every message.
/** @type {(State: StateClass, stream: (Uint8Array | undefined)[], checksums: number[]) => void} */
function replay(State, stream, checksums) {
  const decoder = new Decoder(new State());
  stream.forEach((message, i) => {
    if (message) decoder.decode(message, { offset: HEADER });
    const { pawns = [], actors } = decoder.state;
    assert.equal(
      checksum([...pawns.values()], [...actors]),
      checksums[i],
      `the client differs at tick ${i}`,
    );
  });
}

// ---- Measuring ----

function cpuMicroseconds() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** @type {(State: StateClass, initial: Objects, clients: number) => [Server, Uint8Array]} */
function start(State, initial, clients) {
  const server = new Server(State, initial);
  const joins = Array.from({ length: clients }, (_, pawn) => server.connect(pawn));
  return [server, joins[0]];
}

/** @param {Case} spec */
function measure(spec) {
  const State = spec.culled ? CulledState : OpenState;
  const { initial, changes, checksums } = generate(spec);

  // An untimed pass records client 0's stream, and lets the JIT compiler finish.
  const [recorder, first] = start(State, initial, spec.clients);
  const stream = [first, ...changes.map((tick) => recorder.tick(tick)?.slice())];
  const join = recorder.connect(0);

  const [server] = start(State, initial, spec.clients);
  let tick = 0;
  const run = (ticks) => {
    const before = cpuMicroseconds();
    for (let i = 0; i < ticks; i++) server.tick(changes[tick++]);
    return (cpuMicroseconds() - before) / ticks;
  };
  run(WARM_UP_TICKS);
  const warmUpBytes = server.bytes;
  const cpu = Array.from({ length: RUNS }, () => run(RUN_TICKS)).sort((a, b) => a - b);

  assert.equal(server.bytes, recorder.bytes);
  replay(State, stream, checksums);
  replay(State, [join], checksums.slice(-1));

  const { dependencies } = JSON.parse(readFileSync(new URL("package.json", import.meta.url)));
  console.log(
    JSON.stringify({
      peer: "colyseus",
      version: dependencies["@colyseus/schema"],
      case: spec.name,
      bytes_per_client_tick: +(
        (server.bytes - warmUpBytes) /
        (spec.clients * RUNS * RUN_TICKS)
      ).toFixed(1),
      join_bytes: join.length,
      server_us_per_tick: +cpu[RUNS >> 1].toFixed(2),
      checksum: checksums.at(-1).toString(16).padStart(8, "0"),
    }),
  );
}

const names = process.argv.slice(2);
CASES.filter(({ name }) => names.length === 0 || names.includes(name)).forEach(measure);
