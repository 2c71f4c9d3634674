// Runs solidity-code-metrics on the files that standard input lists, and prints for each a line of JSON: the package's own
// values, and the same with its faults mended. The mending works on the package's own trees, and uses nothing of assay.
// With the argument "time", it prints only the CPU seconds that the package took.
const fs = require("node:fs");
const path = require("node:path");
const load = require("node:module").createRequire(path.join(process.env.ASSAY_METRICS_TOOLS ?? ".", "node_modules/solidity-code-metrics/package.json"));
const { SolidityMetricsContainer } = load("./src/index.js");
const parser = load("@solidity-parser/parser");
const sloc = load("sloc");

/** @typedef {Record<string, any>} Loose A tree or a result of the package, which declares no types. */
/** @typedef {Record<string, number | boolean | string>} Values */

/** @type {(file: string) => Loose | undefined} */
function analyse(file) {
  const container = new SolidityMetricsContainer("", { disableDoppelGanger: true });
  container.analyzeFile(file);
  return container.metrics[0]?.metrics;
}

/** @type {(metrics: Loose) => Values} */
function published({ num, ast, sloc, nsloc, complexity, capabilities: can }) {
  /** @type {(word: string) => number} */
  const marked = (word) => ast["FunctionDefinition:" + word] ?? 0;
  return {
    "Logic Contracts": num.contracts + num.libraries + num.abstract, Interfaces: num.interfaces,
    Lines: sloc.total, nLines: nsloc.total, nSLOC: nsloc.source, "Comment Lines": sloc.comment, "Complex. Score": complexity.perceivedNaiveScore,
    Contracts: num.contracts, Libraries: num.libraries, Abstract: num.abstract,
    "Public Functions": num.functionsPublic, "Payable Functions": num.functionsPayable, "External Functions": marked("External"),
    "Internal Functions": marked("Internal"), "Private Functions": marked("Private"), "Pure Functions": marked("Pure"), "View Functions": marked("View"),
    StateVariablesTotal: num.stateVars, PublicStateVariables: num.stateVarsPublic,
    "Experimental Features": [...new Set(can.experimental)].sort().join(";") || "none",
    "Can Receive Funds": !!can.canReceiveFunds, "Uses Assembly": !!can.assembly, "Has Destroyable Contracts": !!can.destroyable,
    "Transfers ETH": !!can.explicitValueTransfer, "Low-Level Calls": !!can.lowLevelCall, DelegateCall: !!can.delegateCall,
    "Uses Hash Functions": !!can.hashFuncs, ECRecover: !!can.ecrecover, "New/Create/Create2": !!can.deploysContract,
    TryCatch: !!can.tryCatchBlocks, Unchecked: !!can.uncheckedBlocks,
  };
}

/** @type {(text: string) => (...types: string[]) => Loose[]} */
function nodesOf(text) {
  /** @type {Loose[]} */
  const nodes = [];
  /** @type {(node: Loose, parent: Loose) => void} */
  const keep = (node, parent) => void nodes.push({ ...node, parent });
  const visitor = new Proxy({}, { get: (_, name) => (String(name).endsWith(":exit") ? undefined : keep) });
  parser.visit(parser.parse(text, { range: true, tolerant: true }), visitor);
  return (...types) => nodes.filter((node) => types.includes(node.type));
}

// The parser counts code points, and strings count UTF-16 units.
/** @type {(file: string) => string} */
const read = (file) => fs.readFileSync(file, "utf8").replace(/[\u{10000}-\u{10ffff}]/gu, "?");

/** @type {(text: string, all: ReturnType<typeof nodesOf>) => Values} */
function mendLines(text, all) {
  // The line counter takes the slashes of an address in a string for a comment.
  const characters = text.split("");
  for (const { range } of all("StringLiteral")) {
    for (let at = range[0]; at <= range[1]; at++) if (characters[at] === "/") characters[at] = "-";
  }
  const whole = characters.join("");
  for (const { range, body } of all("FunctionDefinition", "AssemblyFunctionDefinition")) {
    if (text.startsWith("function", range[0])) characters.fill("", range[0] + 1, body ? body.range[0] : range[1]);
  }
  // It also takes a run of blank lines for one line and the rest for code, and overcounts some block comments.
  const comments = /\/\/.*|\/\*[^]*?\*\//g, ending = /\r\n?|\n/;
  const short = characters.join("");
  const code = short.replace(comments, (comment) => comment.replace(/[^\r\n]/g, " "));
  const marked = whole.replace(comments, (comment) => comment.split(ending).fill("\0").join("\n"));
  return {
    nLines: sloc(short, "js").total,
    nSLOC: code.split(ending).filter((line) => line.trim()).length,
    "Comment Lines": marked.split(ending).filter((line) => line.includes("\0")).length,
  };
}

/** @type {(values: Values, text: string) => Values} */
function mend(values, text) {
  const all = nodesOf(text);
  const functions = all("FunctionDefinition");
  const byDefault = functions.filter((f) => f.visibility === "default" && !f.isConstructor && f.parent.type === "ContractDefinition").length;
  /** @type {(node: Loose) => boolean} */
  const isCall = (node) => text[node.range[1]] === ")";
  const instructions = all("AssemblyCall").filter(isCall);
  const calls = all("FunctionCall");
  /** @type {(names: string[]) => boolean} */
  const runs = (names) => instructions.some((node) => names.includes(node.functionName));
  /** @type {(names: string[]) => boolean} */
  const names = (names) => runs(names) || all("MemberAccess").some((node) => names.includes(node.memberName) && node.parent.expression?.range === node.range);
  /** @type {(node: Loose) => boolean} */
  const isSome = (node) => !/^0(x0+)?$/.test(node.number ?? node.value ?? "");
  const hashes = ["keccak256", "sha3", "sha256", "ripemd160"];
  return {
    ...values, ...mendLines(text, all),
    "Complex. Score": Number(values["Complex. Score"]) - 2 * (all("AssemblyCall").length - instructions.length),
    "Public Functions": Number(values["Public Functions"]) + byDefault,
    "Internal Functions": Number(values["Internal Functions"]) - functions.filter((f) => !f.stateMutability).length,
    "View Functions": Number(values["View Functions"]) + functions.filter((f) => f.stateMutability === "constant").length,
    "Experimental Features": [...new Set(String(values["Experimental Features"]).replace(/["']/g, "").split(";"))].sort().join(";"),
    "Uses Assembly": all("InlineAssemblyStatement").length > 0,
    "Transfers ETH":
      calls.some(({ expression: e, arguments: given }) => given.length === 1 && (["transfer", "send"].includes(e.memberName) || (e.memberName === "value" && isSome(given[0])))) ||
      all("NameValueList").some((list) => list.names.includes("value") && isSome(list.arguments[list.names.indexOf("value")])) ||
      instructions.some(({ functionName: name, arguments: given }) => (/^call(code)?$/.test(name) && isSome(given[2])) || (/^create2?$/.test(name) && isSome(given[0]))),
    "Low-Level Calls": names(["call", "delegatecall", "staticcall", "callcode"]),
    DelegateCall: names(["delegatecall"]),
    "Uses Hash Functions": runs(hashes) || calls.some((call) => hashes.includes(call.expression.name)),
    "New/Create/Create2": values["New/Create/Create2"] || all("NewExpression").some((node) => node.typeName.type === "UserDefinedTypeName"),
  };
}

const files = fs.readFileSync(0, "utf8").split("\n").filter(Boolean);
console.log = console.error; // the package reports there a file that it cannot parse
if (process.argv[2] === "time") {
  const before = process.cpuUsage();
  files.forEach(analyse);
  const { user, system } = process.cpuUsage(before);
  process.stdout.write(String((user + system) / 1e6));
} else {
  for (const file of files) {
    const metrics = analyse(file);
    if (metrics) process.stdout.write(JSON.stringify({ file, published: published(metrics), mended: mend(published(metrics), read(file)) }) + "\n");
  }
}
