import { get, run } from "./api.js";
import { WINDOW_MILLIS, chart } from "./chart.js";
import { badge, card, facts, h, notice, show, table } from "./dom.js";
import { brief, bytes, count, duration, rate } from "./format.js";

const POLL_MILLIS = 1000;

const updates = new EventTarget();
let samples = [];
let status = null;
let failure = null;

/** Latency is that of the slowest broker, since percentiles cannot be added up. */
function sample(nodes) {
  const all = (name) =>
    nodes
      .filter((node) => node.up)
      .map((node) => node.metrics[`braid.recent.${name}`])
      .filter(Number.isFinite);
  const sum = (name) => all(name).reduce((total, value) => total + value, 0);
  const worstMillis = (name) => (all(name).length > 0 ? Math.max(...all(name)) / 1000 : null);
  return {
    at: Date.now(),
    records: sum("appended.records.per.second"),
    written: sum("appended.bytes.per.second"),
    read: sum("fetched.bytes.per.second"),
    p50: worstMillis("produce.p50.micros"),
    p99: worstMillis("produce.p99.micros"),
  };
}

/** Follows the cluster on every page, so that the charts have a past, and `indicator` is always true. */
export function watchCluster(indicator) {
  const forever = new AbortController().signal;
  run(
    async () => {
      try {
        status = await get("cluster", {}, forever);
        failure = null;
        samples.push(sample(status.nodes));
        show(indicator, status.healthy ? badge("good", "Healthy") : badge("bad", "Unhealthy"));
      } catch (error) {
        failure = error.message;
        show(indicator, badge("bad", "No answer"));
      }
      samples = samples.filter((each) => each.at > Date.now() - WINDOW_MILLIS);
      updates.dispatchEvent(new Event("update"));
    },
    forever,
    POLL_MILLIS,
  );
}

const having = (role, format) => (node) => format(node.roles.includes(role) ? node : {});

const NODE_COLUMNS = [
  ["Node", (node) => String(node.id)],
  [
    "State",
    (node) => [
      node.up ? badge("good", "up") : badge("bad", "down"),
      node.draining && badge("warn", node.virtual_logs + node.replicas > 0 ? "draining" : "drained"),
      node.id === status.leader && badge("faint", "leader"),
    ],
    "short",
  ],
  ["Address", (node) => node.address, "short"],
  ["Roles", (node) => node.roles.join(", ")],
  ["Rack", (node) => node.rack || "–"],
  ["Virtual logs", having("broker", (node) => count(node.virtual_logs)), "number"],
  ["Lanes", having("broker", (node) => count(node.lanes)), "number"],
  ["Writes", having("broker", (node) => rate(node.bytes_per_s)), "number"],
  ["Replicas", having("backup", (node) => count(node.replicas)), "number"],
  ["Free disk", having("backup", (node) => bytes(node.free_bytes)), "number"],
];

const summary = ({ nodes, repair, oldest_transaction: oldest }) =>
  facts({
    "Nodes up": `${nodes.filter((node) => node.up).length} of ${nodes.length}`,
    Streams: count(status.streams),
    "Virtual logs": count(status.virtual_logs),
    "Under-replicated segments": count(repair.segments_left),
    "Left to repair": bytes(repair.bytes_left),
    "Oldest transaction": duration(oldest?.age_ms),
  });

export function clusterPage(parameters, signal) {
  const [head, charts, nodes] = ["stack", "row", "stack"].map((kind) => h("div", { class: kind }));
  function draw() {
    show(
      head,
      h("div", { class: "bar" }, h("h1", {}, "Cluster"), h("span", { class: "faint" }, status?.cluster_id ?? "")),
      failure !== null && notice("bad", status ? "No answer, so what follows is old" : "No answer", [failure]),
      status && [
        notice("bad", "Problems", status.problems),
        notice("warn", "Notices", status.notices),
        summary(status),
      ],
    );
    show(
      charts,
      chart("Records per second", samples, { Written: "records" }, brief),
      chart("Throughput", samples, { Written: "written", Read: "read" }, rate, 1024),
      chart("Write latency at the slowest broker", samples, { Median: "p50", p99: "p99" }, duration),
    );
    show(nodes, status && card("Nodes", table(NODE_COLUMNS, status.nodes, "No node has registered yet.")));
  }
  updates.addEventListener("update", draw, { signal });
  draw();
  return [head, charts, nodes];
}
