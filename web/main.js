// Starts the page, and chooses the model.
import { get } from "./api.js";
import { byId, fill, report } from "./dom.js";
import "./files.js";
import { chooseModel } from "./glossary.js";
import "./translator.js";

const names = new Intl.DisplayNames("en", { type: "language" });
const chooser = byId("model");

function describe(model, models) {
  const rivals = models.filter((other) => other.from === model.from && other.to === model.to);
  return `${names.of(model.from)} → ${names.of(model.to)}${rivals.length > 1 ? ` (${model.name})` : ""}`;
}

function choose(model) {
  localStorage.model = chooser.value;
  byId("source-name").textContent = names.of(model.from);
  byId("target-name").textContent = names.of(model.to);
  byId("source").lang = byId("source-marks").lang = model.from;
  byId("translation").lang = byId("plain").lang = model.to;
  chooseModel(model);
}

try {
  const { models } = await get("GET", "api/models");
  const labels = models.map((model) => describe(model, models));
  fill(chooser, labels.map((label) => new Option(label)));
  chooser.selectedIndex = Math.max(0, labels.indexOf(localStorage.model));
  chooser.addEventListener("change", () => choose(models[chooser.selectedIndex]));
  choose(models[chooser.selectedIndex]);
} catch (error) {
  report(byId("translator-status"), error);
}
