// Choosing and editing a stored glossary. Each change is saved at once.
import { call, get } from "./api.js";
import { byId, counted, element, fill, linkTo, report } from "./dom.js";
import { state } from "./state.js";

const MOST_ROWS = 100;
const STATUSES = ["allowed", "preferred", "admitted", "forbidden"];

const chooser = byId("glossary");
const status = byId("terms-status");
let queue = Promise.resolve();

const pair = () => ({ from: state.model.from, to: state.model.to });
const ownPath = (part) => `api/glossaries/${state.glossaryId}/${part}`;
const chosenName = () => chooser.selectedOptions[0].text;

// One at a time, in their order. After a failure the page shows again what is really stored.
function perform(work) {
  queue = queue
    .then(() => report(status))
    .then(work)
    .catch((error) => load(state.glossaryId).finally(() => report(status, error)))
    .catch(() => {});
  return queue;
}

async function load(wanted) {
  const { glossaries } = await get("GET", "v3/glossaries");
  const id = glossaries.some((glossary) => glossary.glossary_id === wanted) ? wanted : "";
  const terms = id ? (await get("GET", `api/glossaries/${id}/terms`, { query: pair() })).terms : [];
  const none = new Option(state.model.terms ? "Only the server's own" : "None", "");
  fill(chooser, [none, ...glossaries.map((glossary) => new Option(glossary.name, glossary.glossary_id))]);
  localStorage.glossary = chooser.value = id;
  for (const button of ["rename", "export", "delete"]) byId(button).disabled = !id;
  state.update({ glossaryId: id, terms });
  showRows();
}

async function create(name) {
  await load((await get("POST", "v3/glossaries", { json: { name, dictionaries: [] } })).glossary_id);
}

async function change(remove, add) {
  if (!state.glossaryId) await create("My glossary");
  await call("PATCH", ownPath("terms"), { json: { ...pair(), remove, add } });
}

function rowOf(first) {
  let term = first;
  const field = (side, label) => element("input", { type: "text", dir: "auto", value: term[side], ariaLabel: label });
  const source = field("source", "Term");
  const target = field("target", "Translation");
  const standing = element("select", { ariaLabel: "Status" }, ...STATUSES.map((name) => new Option(name)));
  const exact = element("input", { type: "checkbox", checked: Boolean(term.exact) });
  const remove = element("button", { type: "button", ariaLabel: `Remove ${term.source}` }, "×");
  const help = { className: "quiet", title: "The translation must not inflect or join a compound" };
  const row = element("li", {}, source, target, standing, element("label", help, exact, " exact"), remove);
  standing.value = term.status ?? STATUSES[0];
  row.addEventListener("change", () =>
    perform(async () => {
      const sides = { source: source.value.trim(), target: target.value.trim() };
      const edited = { ...term, ...sides, status: standing.value, exact: exact.checked };
      await change([term], [edited]);
      state.update({ terms: state.terms.map((other) => (other === term ? edited : other)) });
      term = edited;
      report(status, "Saved.");
    }),
  );
  remove.addEventListener("click", () =>
    perform(async () => {
      await change([term], []);
      await load(state.glossaryId);
      const undo = element("button", { type: "button", onclick: () => add(term) }, "Undo");
      report(status, `Removed “${term.source}”. `, undo);
      undo.focus();
    }),
  );
  return row;
}

function showRows() {
  const sought = byId("filter").value.trim().toLowerCase();
  const found = state.terms.filter((term) => `${term.source}\n${term.target}`.toLowerCase().includes(sought));
  fill(byId("entries"), found.slice(0, MOST_ROWS).map(rowOf));
  byId("filter").hidden = !state.terms.length;
  const shown = Math.min(found.length, MOST_ROWS);
  byId("count").textContent =
    (shown < state.terms.length ? `${shown} of ` : "") +
    counted(state.terms.length, "term") +
    (state.model.terms ? `, over the server's own ${counted(state.model.terms, "term")}` : "");
}

function add(term, then = () => {}) {
  perform(async () => {
    await change([], [term]);
    then();
    await load(state.glossaryId);
    report(status, `Added “${term.source}”.`);
    byId("new-source").focus();
  });
}

export function importFile(file) {
  perform(async () => {
    if (!state.glossaryId) await create(file.name.replace(/(.)\.[^.]*$/, "$1"));
    const options = Array.from(byId("import-options").querySelectorAll("input"), (input) => [input.name, input.value]);
    const query = { ...pair(), name: file.name, ...Object.fromEntries(options) };
    const { imported, notes } = await get("POST", ownPath("import"), { query, body: file });
    await load(state.glossaryId);
    report(status, [`Imported ${counted(imported, "term")}.`, ...notes].join(" "));
  });
}

export function chooseModel(model) {
  return perform(() => {
    state.model = model;
    return load(state.glossaryId || localStorage.glossary);
  });
}

const onClick = (id, work) => byId(id).addEventListener("click", () => perform(work));

onClick("create", async () => {
  const name = prompt("Name of the new glossary");
  if (name) await create(name);
});
onClick("rename", async () => {
  const name = prompt("New name", chosenName());
  if (name) await call("PATCH", `v3/glossaries/${state.glossaryId}`, { json: { name } });
  await load(state.glossaryId);
});
onClick("delete", async () => {
  if (!confirm(`Delete “${chosenName()}”, in all its languages and for everyone who uses this server?`)) return;
  await call("DELETE", `v3/glossaries/${state.glossaryId}`);
  await load("");
});
onClick("export", async () => {
  const response = await call("GET", ownPath("export"), { query: pair() });
  linkTo(await response.blob(), `${chosenName()}.csv`).click();
});
byId("import").addEventListener("click", () => byId("import-file").click());
byId("import-file").addEventListener("change", ({ target }) => {
  Array.from(target.files).forEach(importFile);
  target.value = "";
});
byId("add").addEventListener("submit", (event) => {
  event.preventDefault();
  add({ source: byId("new-source").value, target: byId("new-target").value }, () => byId("add").reset());
});
byId("filter").addEventListener("input", showRows);
chooser.addEventListener("change", ({ target: { value } }) => perform(() => load(value)));
