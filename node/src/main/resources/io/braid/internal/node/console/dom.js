// Every element is made here, from nodes and strings. A string always becomes text, so no name or record is markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, value);
    } else {
      element.setAttribute(name, value);
    }
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child !== null && child !== false);

export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Leaves an unchanged part alone, so that a refresh does not take a selection or the focus away. */
export function show(parent, ...children) {
  const fresh = present(children);
  if (
    fresh.length !== parent.childNodes.length ||
    fresh.some((child, i) => !child.isEqualNode?.(parent.childNodes[i]))
  ) {
    parent.replaceChildren(...fresh);
  }
}

export const card = (title, ...children) => h("section", { class: "card" }, title && h("h2", {}, title), children);

export const badge = (tone, text) => h("span", { class: `badge ${tone}` }, text);

export const link = (page, parameters, text) => h("a", { href: `#/${page}?${new URLSearchParams(parameters)}` }, text);

export const notice = (tone, title, sentences) =>
  sentences.length > 0 &&
  h(
    "section",
    { class: `card ${tone}` },
    h("h2", {}, title),
    h(
      "ul",
      {},
      sentences.map((each) => h("li", {}, each)),
    ),
  );

export const facts = (pairs) =>
  h(
    "dl",
    { class: "card facts" },
    Object.entries(pairs).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );

/** A column is its heading, what makes its cell from an item, and optionally its class. */
export function table(columns, items, whenEmpty) {
  if (items.length === 0) {
    return h("p", { class: "faint" }, whenEmpty);
  }
  return h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        columns.map(([heading, , kind = ""]) => h("th", { class: kind }, heading)),
      ),
    ),
    h(
      "tbody",
      {},
      items.map((item) =>
        h(
          "tr",
          {},
          columns.map(([, cell, kind = ""]) => h("td", { class: kind }, cell(item))),
        ),
      ),
    ),
  );
}
