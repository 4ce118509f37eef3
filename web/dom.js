// Making elements. Text always goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(name, properties = {}, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

export function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}

export function report(status, ...parts) {
  status.classList.toggle("fault", parts[0] instanceof Error);
  status.replaceChildren(...parts.map((part) => (part instanceof Error ? part.message : part)));
}

export const linkTo = (blob, name) => element("a", { href: URL.createObjectURL(blob), download: name }, name);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
