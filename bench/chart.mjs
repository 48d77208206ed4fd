// Usage: bench/run | node bench/chart.mjs > docs/performance.svg
import { readFileSync } from "node:fs";

/** @typedef {{ peer: string, case: string, [figure: string]: any }} Result */

const ENGINES = { replab: "#54249c", colyseus: "#b3600b", bevy_replicon: "#6b7285" };
const PANELS = [
  { title: "Bytes per client per tick", figure: "bytes_per_client_tick", left: 190 },
  { title: "Server CPU per tick, µs", figure: "server_us_per_tick", left: 510 },
];
const [BAR, LONGEST, ROW, TOP] = [14, 240, 62, 44];

/** @type {Result[]} */
const results = readFileSync(0, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const cases = [...new Set(results.filter((r) => r.peer !== "replab").map((r) => r.case))];

/** @type {(x: number, y: number, words: string, more?: string) => string} */
const text = (x, y, words, more = "") => `<text x="${x}" y="${y}" ${more}>${words}</text>`;

/**
 * One case's bars. They are scaled to the case's longest, since cases differ a thousandfold.
 * @type {(name: string, index: number) => string[]}
 */
function row(name, index) {
  const own = results.filter((result) => result.case === name);
  const top = TOP + index * ROW;
  const bars = Object.entries(ENGINES).flatMap(([engine, colour], place) => {
    const y = top + place * (BAR + 2);
    const result = own.find(({ peer }) => peer === engine);
    const panels = PANELS.flatMap(({ figure, left }) => {
      const share = result?.[figure] / Math.max(...own.map((other) => other[figure]));
      const width = Math.round(Math.max(1, LONGEST * share));
      return [
        `<rect x="${left}" y="${y}" width="${width}" height="${BAR}" fill="${colour}"/>`,
        text(left + width + 6, y + 11, result?.[figure].toLocaleString("en")),
      ];
    });
    return [text(PANELS[0].left - 8, y + 11, engine, 'text-anchor="end"'), ...panels];
  });
  return [text(12, top + 27, name, 'font-weight="bold" font-size="14"'), ...bars];
}

const height = TOP + cases.length * ROW;
console.log(
  [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 820 ${height}" font-family="sans-serif" font-size="12">`,
    `<rect width="820" height="${height}" fill="white"/>`,
    ...PANELS.map(({ title, left }) => text(left, 26, title, 'font-weight="bold" font-size="14"')),
    ...cases.flatMap(row),
    "</svg>",
  ].join("\n"),
);
