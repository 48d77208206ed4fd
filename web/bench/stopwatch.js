// The CPU time of a page's main thread.

/**
 * Returns a function that reads, in milliseconds so far: `own`, the page's script with the style and
 * layout that it causes; and `all`, which adds painting and handing frames to the compositor.
 */
export async function stopwatch(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    const ms = (kind) => metrics.find(({ name }) => name === `${kind}Duration`).value * 1000;
    return { own: ms("Script") + ms("RecalcStyle") + ms("Layout"), all: ms("Task") };
  };
}
