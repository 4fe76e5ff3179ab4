/** The Web Worker in which Python runs. It gets the manifest, and then jobs, one at a time. */

import type { Job, Manifest, News } from "./messages";

type Pyodide = {
  unpackArchive(data: ArrayBuffer, format: string, options: { extractDir: string }): void;
  pyimport(name: string): (...args: unknown[]) => (job: string) => string;
};

const ROOT = "/mlkata";
/** What the learner's code may take on top of Python's own, as in a native sandbox. */
const MEMORY_BYTES = 512 * 2 ** 20;
const PAGE_BYTES = 2 ** 16;

const tell = (news: News) => postMessage(news);

// Python raises MemoryError where its memory refuses to grow.
let heapBytes = 0;
let ceiling = Infinity;
let isArmed = false;
const grow = WebAssembly.Memory.prototype.grow;
WebAssembly.Memory.prototype.grow = function (pages) {
  const wanted = this.buffer.byteLength + pages * PAGE_BYTES;
  if (isArmed && wanted > ceiling) throw new RangeError("past the limit");
  heapBytes = wanted;
  return grow.call(this, pages);
};

const plainFetch = fetch;

async function download(url: string): Promise<Response> {
  const response = await plainFetch(url);
  if (!response.ok) throw new Error(`${url} gives ${response.status}`);
  return response;
}

async function loadPyodide(folder: string): Promise<Pyodide> {
  const [loader, engine, wasm, standardLibrary] = await Promise.all([
    import(`${folder}pyodide.js`),
    import(`${folder}pyodide.asm.js`),
    download(`${folder}pyodide.asm.wasm.gzipped`)
      .then(({ body }) => new Response(body?.pipeThrough(new DecompressionStream("gzip"))))
      .then((response) => response.blob()),
    download(`${folder}python_stdlib.zip`).then((response) => response.blob()),
  ]);
  // Pyodide would fetch these itself, but it knows no compressed .wasm and hangs on a failure.
  globalThis.fetch = async (url) => {
    if (String(url).endsWith("python_stdlib.zip")) return new Response(standardLibrary);
    if (!String(url).endsWith(".wasm")) return plainFetch(url);
    return new Response(wasm, { headers: { "Content-Type": "application/wasm" } });
  };
  return loader.loadPyodide({
    indexURL: folder,
    createPyodideModule: engine.default,
    env: { PYTHONPATH: ROOT, PYTHONHASHSEED: "0" },
  });
}

/** An import cannot wait for a promise, and a worker may block. */
function downloadNow(url: string): ArrayBuffer | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? request.response : undefined;
}

async function start(manifest: Manifest): Promise<(job: string) => string> {
  const urls = [manifest.contents, ...manifest.early];
  const [python, archives] = await Promise.all([
    loadPyodide(new URL(manifest.pyodide, location.href).href),
    Promise.all(urls.map(async (url) => (await download(url)).arrayBuffer())),
  ]);
  for (const archive of archives) python.unpackArchive(archive, "zip", { extractDir: ROOT });
  python.pyimport("importlib.invalidate_caches")();
  return python.pyimport("grader.site.browser.start.start")(ROOT, JSON.stringify(manifest), {
    fetchNow(what: string, url: string): ArrayBuffer | undefined {
      tell({ kind: "loading", what });
      const archive = downloadNow(url);
      tell({ kind: "working" });
      return archive;
    },
    watch(segment: string, seconds: number) {
      isArmed = segment !== "";
      tell(isArmed ? { kind: "armed", segment, seconds } : { kind: "working" });
    },
  });
}

let started: ReturnType<typeof start> | undefined;

self.onmessage = async ({ data }: MessageEvent<Manifest | Job>) => {
  try {
    started ??= start(data as Manifest);
    const handle = await started;
    if (!("request" in data)) return;
    tell({ kind: "working" });
    ceiling = heapBytes + MEMORY_BYTES;
    const outcome = JSON.parse(handle(JSON.stringify(data)));
    tell({ kind: "done", outcome, isBloated: heapBytes > MEMORY_BYTES });
  } catch (error) {
    tell({ kind: "died", cause: String(error) });
  }
};
