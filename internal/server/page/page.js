// Sends what the user gives to the API, and shows the HTML report that comes back.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

const form = element("form", HTMLFormElement);
const input = element("input", HTMLTextAreaElement);
const chain = element("chain", HTMLSelectElement);
const picker = element("files", HTMLInputElement);
const token = element("token", HTMLInputElement);
const download = element("download", HTMLAnchorElement);
const report = element("report", HTMLElement);
const status = element("status", HTMLElement);
const problem = element("error", HTMLElement);

/** @typedef {{source: string, name: string} | {files: Record<string, string>} | {address: string, chain: string}} ScanRequest */

/** @type {AbortController | undefined} */
let running;
/** The files last given, until something is typed. @type {Record<string, string> | undefined} */
let chosen;

/** One short word is meant as an address, so that a mistyped one is explained as such. @param {string} text */
const isAddress = (text) => /^[^\s{;]{1,300}$/.test(text) && !/^(0x)?[0-9a-f]{80,}$/i.test(text);

/** @returns {ScanRequest} */
function requestOfForm() {
  const text = input.value.trim();
  if (chosen) return { files: chosen };
  if (!text) throw new Error("Paste an address or some code first, or choose a file.");
  return isAddress(text) ? { address: text, chain: chain.value } : { source: input.value, name: "Pasted code" };
}

/** Scans what the form holds once prepare has filled it. @param {() => Promise<void>} [prepare] */
async function scan(prepare) {
  running?.abort();
  const { signal } = (running = new AbortController());
  problem.hidden = true;
  status.textContent = "Scanning…";
  try {
    await prepare?.();
    const response = await fetch("v1/scan?format=html", {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(token.value && { Authorization: `Bearer ${token.value.trim()}` }) },
      body: JSON.stringify(requestOfForm()),
      signal,
    }).catch(() => Promise.reject(new Error("The server did not answer. Is it still running?")));
    if (response.status === 401) {
      element("token-field", HTMLElement).hidden = false;
      token.focus();
    }
    if (!response.ok) throw new Error((await response.json().catch(() => null))?.error ?? `The server answered ${response.status}.`);
    show(await response.text());
  } catch (error) {
    if (signal.aborted) return;
    show(""); // an earlier verdict must not pass for this one's
    problem.textContent = error instanceof Error ? error.message : String(error);
    problem.hidden = false;
  }
  status.textContent = "";
}

/** @param {string} html a whole report, or nothing */
function show(html) {
  const main = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  report.replaceChildren(...(main?.children ?? []));
  URL.revokeObjectURL(download.href);
  download.href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  download.hidden = !main;
  for (const source of report.querySelectorAll(".sources")) {
    const first = source.querySelector(".marked:has(.note:not(.weighs))") ?? source.querySelector(".marked");
    if (first instanceof HTMLElement) source.scrollTop = first.offsetTop - 100;
  }
  report.querySelector("h1")?.focus();
}

/**
 * Unlike File.text, this heeds a byte order mark.
 * @param {File} file
 * @returns {Promise<string>}
 */
function read(file) {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result));
    reader.onerror = () => fail(new Error(`${file.name} could not be read.`));
    reader.readAsText(file);
  });
}

/** @param {[path: string, file: File][]} files */
async function take(files) {
  if (files.length === 0) throw new Error("There is no .sol file in that folder.");
  chosen = Object.fromEntries(await Promise.all(files.map(async ([path, file]) => [path, await read(file)])));
  input.value = "";
  input.placeholder = files.map(([path]) => path).join(", ");
  showChain();
}

/**
 * Lists a dropped file, or the Solidity below a dropped folder.
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesOf(entry) {
  if (entry.isFile) {
    return [[entry.fullPath.slice(1), await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return files;
    for (const inner of batch) {
      if (inner.isDirectory ? !inner.name.startsWith(".") : /\.sol$/i.test(inner.name)) files.push(...(await filesOf(inner)));
    }
  }
}

function showChain() {
  const text = input.value.trim();
  element("chain-field", HTMLElement).hidden = !isAddress(text) || /[:/]/.test(text);
}

function typed() {
  chosen = undefined;
  input.placeholder = "0x…";
  showChain();
}

input.addEventListener("input", typed);
input.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey || (isAddress(input.value.trim()) && input.value.includes("0x")))) {
    event.preventDefault();
    form.requestSubmit();
  }
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  scan();
});
element("example", HTMLElement).addEventListener("click", () =>
  scan(async () => {
    input.value = await (await fetch("Example.sol")).text();
    typed();
  }),
);
element("choose", HTMLElement).addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  const files = [...(picker.files ?? [])];
  picker.value = ""; // so that the same file can be chosen again
  if (files.length > 0) scan(() => take(files.map((file) => [file.name, file])));
});
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  form.classList.remove("dragging");
  const entries = [...(event.dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return;
  event.preventDefault();
  scan(async () => take((await Promise.all(entries.map(filesOf))).flat()));
});
showChain();
