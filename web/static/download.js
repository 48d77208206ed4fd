// Ways to fetch the site's files. Each rejects with an error that names the file.

/** @param {string} address */
export async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} gave status ${response.status}`);
  return response;
}

/**
 * @param {string} address
 * @param {(bytes: number) => void} report Gets the number of bytes so far, after decompression.
 */
export async function downloadWithProgress(address, report) {
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      report((bytes += chunk.length));
      output.enqueue(chunk);
    },
  });
  const { body } = await download(address);
  return new Response(body?.pipeThrough(counter)).arrayBuffer();
}

/**
 * It goes before the last sheet, which overrides the others.
 * @param {string} href
 */
export function addSheet(href) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  document.querySelector('link[href="presenting.css"]')?.before(link);
  return loaded(link, href);
}

/** @param {string} src */
export function addScript(src) {
  const script = Object.assign(document.createElement("script"), { src });
  document.head.append(script);
  return loaded(script, src);
}

/**
 * @param {HTMLElement} element
 * @param {string} address
 */
function loaded(element, address) {
  return new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error(`${address} did not come`));
  });
}
