// What every screen must be, for a projector and for everybody.
import assert from "node:assert/strict";
import axe from "axe-core";

export const PROJECTOR = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
/** All that a theme can change. */
const COLOURS = ["cat.color"];

/** Presses one of the masthead's switches, even from behind a dialog. */
function flip(page, name) {
  return page.locator("display-switches button", { hasText: name }).dispatchEvent("click");
}

/** Checks the screen as it stands: in both themes, and then presenting or, on a phone, by touch. */
export async function audit(page, screen) {
  const faults = await violations(page, STANDARDS);
  await flip(page, "Dark");
  faults.push(...(await violations(page, COLOURS)).map((fault) => `dark: ${fault}`));
  await flip(page, "Dark");
  const isPhone = page.viewportSize().width === PHONE.viewport.width;
  faults.push(...(await (isPhone ? touchFaults(page) : presentingFaults(page))));
  assert.ok(faults.length === 0, [screen, ...faults].join("\n"));
}

export async function fitsPhone(page, screen) {
  assert.deepEqual(await touchFaults(page), [], screen);
}

async function touchFaults(page) {
  return [...(await page.evaluate(smallTargets)), ...(await page.evaluate(overhang))];
}

async function presentingFaults(page) {
  await flip(page, "Present");
  const faults = [...(await page.evaluate(smallText)), ...(await page.evaluate(overhang))];
  await flip(page, "Present");
  return faults;
}

async function violations(page, tags) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { found, hasJudgedContrast } = await page.evaluate(async (tags) => {
    // axe cannot judge text beneath the clear canvas that lies over the whole page.
    const canvas = document.querySelector("canvas");
    canvas.style.visibility = "hidden";
    const { violations, passes } = await window.axe.run(
      // A pawn's initial is on its seat's colour, which the canvas paints.
      { exclude: ".label.initial" },
      {
        runOnly: tags,
        rules: { "color-contrast-enhanced": { enabled: true } },
        preload: false,
        resultTypes: ["violations"],
      },
    );
    canvas.style.visibility = "";
    const tell = ({ id, nodes }) => nodes.map((n) => `${id}: ${n.target}: ${n.failureSummary}`);
    const hasJudgedContrast = passes.some(({ id }) => id === "color-contrast-enhanced");
    return { found: violations.flatMap(tell), hasJudgedContrast };
  }, tags);
  assert.ok(hasJudgedContrast);
  return found;
}

// These run in the page.

function overhang() {
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [`the page is ${scrollWidth} px wide`] : [];
}

function smallText() {
  const hasText = (element) =>
    element.matches("input:not([type]), select, textarea") ||
    [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  return [...document.body.querySelectorAll("*")]
    .filter((element) => hasText(element) && element.checkVisibility())
    .filter((element) => parseFloat(getComputedStyle(element).fontSize) < 24)
    .map((element) => `small text: ${element.outerHTML.slice(0, 100)}`);
}

/** A link within a sentence is exempt, as in WCAG. */
function smallTargets() {
  const isSmall = (element) => {
    const { width, height } = (element.closest("label") ?? element).getBoundingClientRect();
    return Math.round(Math.min(width, height)) < 44;
  };
  return [...document.querySelectorAll("a:not(p a), button, input, select, summary, textarea")]
    .filter((element) => element.checkVisibility() && isSmall(element))
    .map((element) => `small target: ${element.outerHTML.slice(0, 100)}`);
}
