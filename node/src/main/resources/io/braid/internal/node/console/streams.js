import { get, latestOnly } from "./api.js";
import { badge, card, facts, h, link, table } from "./dom.js";
import { bytes, count, duration, plain, time } from "./format.js";
import { pager } from "./pager.js";
import { recordBrowser } from "./records.js";

const PAGE = 50;
const TYPING_MILLIS = 250;

const retention = (stream) =>
  [stream.retention_ms && duration(stream.retention_ms), stream.retention_bytes && bytes(stream.retention_bytes)]
    .filter(Boolean)
    .join(" or ") || "for ever";

const STREAM_COLUMNS = [
  [
    "Name",
    (stream) => [link("stream", { name: stream.name }, stream.name), " ", stream.sealed && badge("faint", "sealed")],
  ],
  ["Streamlets", (stream) => count(stream.streamlets), "number"],
  ["Replicas", (stream) => count(stream.replicas), "number"],
  ["Kept", retention, "number"],
  ["Stored", (stream) => bytes(stream.stored_bytes), "number"],
  ["Last write (UTC)", (stream) => time(stream.last_write_ms), "number"],
];

/** One request searches only so many names, so a page may take several. */
async function find(search, after, signal) {
  const streams = [];
  let next = after;
  do {
    const page = await get("streams", { search, after: next, limit: PAGE - streams.length }, signal);
    streams.push(...page.streams);
    next = page.next;
  } while (next !== null && streams.length < PAGE);
  const whenEmpty = search ? "No more streams have that in their names." : "There are no streams yet.";
  return { next, content: card(null, table(STREAM_COLUMNS, streams, whenEmpty)) };
}

export function streamsPage(parameters, signal) {
  const newSignal = latestOnly(signal);
  const results = h("div");
  const box = h("input", { type: "search", placeholder: "Any part of a name", "aria-label": "Search streams" });
  function search() {
    const text = box.value.trim();
    history.replaceState(null, "", `#/streams?${new URLSearchParams(text ? { search: text } : {})}`);
    // A search may go through a million names, so it is not repeated.
    results.replaceChildren(
      pager((after, pageSignal) => find(text, after, pageSignal), newSignal(), text ? 0 : undefined),
    );
  }
  let typing;
  box.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_MILLIS);
  });
  signal.addEventListener("abort", () => clearTimeout(typing));
  box.value = parameters.get("search") ?? "";
  search();
  return [h("h1", {}, "Streams"), box, results];
}

export function streamPage(parameters, signal) {
  const name = parameters.get("name") ?? "";
  const [summary, browser] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  const laneColumns = [
    ["Streamlet", (lane) => String(lane.streamlet)],
    ["Lane", (lane) => String(lane.lane)],
    ["First offset", (lane) => plain(lane.start), "number"],
    ["Next offset", (lane) => plain(lane.end), "number"],
    ["", (lane) => link("stream", { name, streamlet: lane.streamlet, lane: lane.lane }, "Browse"), "number"],
  ];
  const lanes = pager(async (after, pageSignal) => {
    const stream = await get("stream", { name, after }, pageSignal);
    summary.replaceChildren(
      facts({
        State: stream.sealed ? "sealed" : "open",
        Streamlets: count(stream.streamlets),
        "Lanes in each": count(stream.active_groups),
        Copies: `${stream.replicas}, ${stream.durability}`,
        Kept: retention(stream),
        Stored: bytes(stream.stored_bytes),
      }),
    );
    if (!browser.hasChildNodes()) {
      browser.append(...recordBrowser(stream, parameters, signal));
    }
    return { next: stream.next, content: card("Lanes", table(laneColumns, stream.lanes, "")) };
  }, signal);
  return [h("h1", {}, name), summary, browser, lanes];
}
