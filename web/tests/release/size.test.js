// Only a release build is small, so scripts/check-size runs this apart from the other tests.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openLab } from "../support/lab.js";
import { serve } from "../support/servers.js";

const MOST_BYTES = 600_000;

test("the first screen loads under 600 kB, compressed, and asks nothing of another host", async (t) => {
  const server = await serve(t);
  const requests = [];
  await openLab(t, server, { prepare: (page) => page.on("request", (r) => requests.push(r)) });
  const addresses = requests.map((request) => request.url());
  assert.ok(addresses.includes(`${server}lab_bg.wasm`));
  assert.deepEqual(
    addresses.filter((address) => !address.startsWith(server)),
    [],
  );

  let bytes = 0;
  for (const request of requests) {
    const { responseHeadersSize, responseBodySize } = await request.sizes();
    bytes += responseHeadersSize + responseBodySize;
  }
  t.diagnostic(`${bytes} bytes in ${requests.length} requests`);
  assert.ok(bytes > 100_000 && bytes < MOST_BYTES, `the first screen takes ${bytes} bytes`);
});
