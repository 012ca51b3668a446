import { get } from "./api.js";
import { badge, card, h, table } from "./dom.js";
import { bytes, count, rate } from "./format.js";
import { pager } from "./pager.js";

/** With more nodes than this on a page, a column for each would not fit. */
const MAX_NODE_COLUMNS = 8;

function placeColumns(logs) {
  const nodes = [...new Set(logs.flatMap((log) => [log.broker, ...log.backups]))].sort((a, b) => a - b);
  if (nodes.length > MAX_NODE_COLUMNS) {
    return [
      ["Broker", (log) => String(log.broker), "number"],
      ["Backups", (log) => log.backups.join(", "), "short"],
    ];
  }
  return nodes.map((id) => [
    `Node ${id}`,
    (log) => [log.broker === id && badge("series-0", "broker"), log.backups.includes(id) && badge("faint", "backup")],
    "middle",
  ]);
}

const columns = (logs) => [
  ["Log", (log) => String(log.id)],
  ["State", (log) => (log.served ? badge("good", "served") : badge("bad", "not served"))],
  ...placeColumns(logs),
  ["Copies", (log) => `${log.replicas}, ${log.durability}`, "short"],
  ["Epoch", (log) => count(log.epoch), "number"],
  ["Lanes", (log) => count(log.lanes), "number"],
  ["Writes", (log) => rate(log.bytes_per_s), "number"],
  ["Sealed segments", (log) => count(log.sealed_segments), "number"],
  ["Their size", (log) => bytes(log.sealed_bytes), "number"],
];

export const logsPage = (parameters, signal) => [
  h("h1", {}, "Virtual logs"),
  h(
    "p",
    { class: "faint" },
    "The backups are those of the segment that is being written. Each segment picks its own.",
    " Consumer groups are kept in a few fsync logs of one lane each.",
  ),
  pager(async (after, pageSignal) => {
    const { logs, next } = await get("logs", { after }, pageSignal);
    return { next, content: card(null, table(columns(logs), logs, "Logs come with the first stream.")) };
  }, signal),
];
