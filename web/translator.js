// Translating as the user types. Only the lines that have changed are sent.
import { get } from "./api.js";
import { byId, element, fill, report } from "./dom.js";
import { withChanges, withTerms } from "./marks.js";
import { state } from "./state.js";

const PAUSE = 200;
const LINES_IN_REQUEST = 20;
const OUTCOMES = {
  model: "the model's own choice",
  forced: "enforced",
  hints: "probably another word, so not enforced",
  overruled: "lost to an overlapping term",
  forbidden: "forbidden",
};

const source = byId("source");
const status = byId("translator-status");
// From a line to its result.
let results = new Map();
let plainResults = new Map();
let timer;
let running;

const hasTerms = (result) => Boolean(result?.terms.length || result?.hints || result?.forbidden);
const joined = (lines, nodesOf) => lines.flatMap((line, i) => (i ? ["\n", ...nodesOf(line)] : nodesOf(line)));

function showSource() {
  const marked = joined(source.value.split("\n"), (line) => withTerms(line, results.get(line), "source_range"));
  // A last line that is empty would have no height.
  fill(byId("source-marks"), [...marked, "\n"]);
}

function showFound(lines) {
  const rows = new Map();
  for (const result of lines.map((line) => results.get(line))) {
    for (const kind of ["terms", "forbidden", "hints", "overruled"]) {
      for (const use of result?.[kind] ?? []) {
        const pair = [element("bdi", {}, use.source), " → ", element("bdi", {}, use.output || use.target)];
        const outcome = OUTCOMES[use.how ?? kind];
        const row = element("li", {}, element("span", {}, ...pair), element("span", { className: "quiet" }, outcome));
        rows.set(row.textContent, row);
      }
    }
  }
  fill(byId("found"), rows.size ? rows.values() : [element("li", { className: "quiet" }, "None")]);
}

function show(lines) {
  const textOf = (line) => results.get(line)?.text ?? (line.trim() ? "…" : line);
  const plainOf = (line) => (hasTerms(results.get(line)) ? plainResults.get(line)?.text : textOf(line));
  const compared = (line) => (plainOf(line) === undefined ? ["…"] : withChanges(plainOf(line), textOf(line), state.model.to));
  showSource();
  showFound(lines);
  fill(byId("translation"), joined(lines, (line) => withTerms(textOf(line), results.get(line), "output_range")));
  fill(byId("plain"), byId("compare").checked ? joined(lines, compared) : []);
}

async function fetchMissing(lines, known, parameters, signal) {
  const missing = [...new Set(lines)].filter((line) => line.trim() && !known.has(line));
  for (let first = 0; first < missing.length; first += LINES_IN_REQUEST) {
    const text = missing.slice(first, first + LINES_IN_REQUEST);
    const { translations } = await get("POST", "api/translate", { json: { ...parameters, text }, signal });
    signal.throwIfAborted();
    text.forEach((line, i) => known.set(line, translations[i]));
    show(source.value.split("\n"));
  }
}

async function translate() {
  const { signal } = (running = new AbortController());
  const lines = source.value.split("\n");
  const kept = (known) => new Map(lines.filter((line) => known.has(line)).map((line) => [line, known.get(line)]));
  [results, plainResults] = [kept(results), kept(plainResults)];
  try {
    await fetchMissing(lines, results, state.choice, signal);
    const compared = lines.filter((line) => byId("compare").checked && hasTerms(results.get(line)));
    await fetchMissing(compared, plainResults, { ...state.choice, glossary_id: "", use_glossary: false }, signal);
    report(status);
  } catch (error) {
    if (!signal.aborted) report(status, error);
  }
  if (signal.aborted) return;
  show(lines);
  byId("translation").ariaBusy = "false";
}

function schedule() {
  running?.abort();
  clearTimeout(timer);
  showSource();
  if (!state.model) return;
  byId("translation").ariaBusy = "true";
  timer = setTimeout(translate, PAUSE);
}

source.addEventListener("input", schedule);
byId("compare").addEventListener("change", schedule);
state.addEventListener("change", () => {
  [results, plainResults] = [new Map(), new Map()];
  schedule();
});

byId("copy").addEventListener("click", () => {
  getSelection().selectAllChildren(byId("translation"));
  // Only this way works on a page that is neither local nor encrypted.
  report(status, document.execCommand("copy") ? "Copied." : "Press Ctrl+C to copy.");
});
