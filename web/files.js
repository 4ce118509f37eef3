// Translating the files that are dropped or chosen.
import { get } from "./api.js";
import { byId, counted, element, linkTo, report } from "./dom.js";
import { importFile } from "./glossary.js";
import { state } from "./state.js";

let queue = Promise.resolve();

function summary({ report: segments, notes }) {
  const total = (list) => segments.reduce((sum, segment) => sum + (segment[list]?.length ?? 0), 0);
  const counts = [counted(segments.length, "segment"), counted(total("terms"), "term")];
  if (total("forbidden")) counts.push(counted(total("forbidden"), "forbidden term"));
  return [counts.join(", "), ...notes].map((line) => element("div", { className: "quiet" }, line));
}

function translateFile(file) {
  const query = { ...state.choice, name: file.name, report: true };
  const row = element("li", {}, `${file.name}: translating…`);
  byId("results").prepend(row);
  queue = queue.then(async () => {
    try {
      const result = await get("POST", "api/document", { query, body: file });
      const text = atob(result.file);
      const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
      // Without a type, a browser might show an HTML file as a page of this site.
      const blob = new Blob([bytes], { type: "application/octet-stream" });
      const link = linkTo(blob, file.name.replace(/(\.[^.]*)$/, `.${query.to}$1`));
      report(row, link, ...summary(result));
      link.click();
    } catch (error) {
      report(row, error.message.startsWith(file.name) ? error : new Error(`${file.name}: ${error.message}`));
    }
  });
}

byId("choose").addEventListener("click", () => byId("documents").click());
byId("documents").addEventListener("change", ({ target }) => {
  Array.from(target.files).forEach(translateFile);
  target.value = "";
});

for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind !== "drop") return;
    Array.from(event.dataTransfer.files).forEach(byId("terms").contains(event.target) ? importFile : translateFile);
  });
}
