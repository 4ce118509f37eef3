// Text with some of its parts marked.
import { element } from "./dom.js";

const LONGEST_COMPARISON = 1_000_000;

// `side` is source_range or output_range. They count code points.
export function withTerms(text, result, side) {
  const characters = [...text];
  const marks = ["terms", "hints", "forbidden"]
    .flatMap((kind) => (result?.[kind] ?? []).filter((use) => use[side]).map((use) => ({ kind, use })))
    .sort((a, b) => a.use[side][0] - b.use[side][0]);
  const nodes = [];
  let done = 0;
  for (const { kind, use } of marks) {
    const [begin, end] = use[side];
    if (begin < done) continue;
    const properties = { className: kind, title: `${use.source} → ${use.target}` };
    nodes.push(characters.slice(done, begin).join(""), element("mark", properties, characters.slice(begin, end).join("")));
    done = end;
  }
  return [...nodes, characters.slice(done).join("")];
}

// Marks what is not in the longest sequence of words that the two texts have in common.
export function withChanges(text, other, language) {
  const segmenter = new Intl.Segmenter(language, { granularity: "word" });
  const [own, others] = [text, other].map((side) => Array.from(segmenter.segment(side), (word) => word.segment));
  if (text === other || own.length * others.length > LONGEST_COMPARISON) return [text];
  const common = Array.from({ length: own.length + 1 }, () => new Uint16Array(others.length + 1));
  for (let i = own.length - 1; i >= 0; i--) {
    for (let j = others.length - 1; j >= 0; j--) {
      common[i][j] = own[i] === others[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const nodes = [];
  for (let i = 0, j = 0; i < own.length; ) {
    if (own[i] === others[j]) {
      nodes.push(own[i++]);
      j++;
    } else if (j < others.length && common[i][j + 1] > common[i + 1][j]) {
      j++;
    } else {
      const word = own[i++];
      nodes.push(word.trim() ? element("mark", { className: "changed" }, word) : word);
    }
  }
  return nodes;
}
