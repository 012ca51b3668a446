import { get, latestOnly, run } from "./api.js";
import { card, h, notice, show, table } from "./dom.js";
import { bytes, time } from "./format.js";

const PAGE = 20;
const FOLLOW_MILLIS = 1000;
const MAX_FOLLOWED = 100;

function field(value) {
  if (value === null) {
    return h("span", { class: "faint" }, "–");
  }
  const notes = [
    value.size === 0 && "empty",
    value.hex !== undefined && "binary",
    value.cut && `the start of ${bytes(value.size)}`,
  ].filter(Boolean);
  return [
    h("pre", {}, value.text ?? value.hex.replace(/..(?!$)/g, "$& ")),
    notes.length > 0 && h("span", { class: "faint" }, notes.join(", ")),
  ];
}

const inLine = (value) => (value === null ? "" : (value.text ?? `0x${value.hex}`) + (value.cut ? "…" : ""));

const COLUMNS = [
  ["Offset", (record) => String(record.offset), "number"],
  ["Time (UTC)", (record) => time(record.timestamp), "short"],
  ["Key", (record) => field(record.key)],
  ["Value", (record) => field(record.value)],
  ["Headers", (record) => record.headers.map((each) => h("pre", {}, `${inLine(each.name)}: ${inLine(each.value)}`))],
];

/** Shows one lane's records from some place on, or the newest as they come. */
export function recordBrowser(stream, parameters, outer) {
  const newSignal = latestOnly(outer);
  const number = (name, count) =>
    h("input", { name, type: "number", min: 0, max: count - 1, value: parameters.get(name) ?? 0 });
  const streamlet = number("streamlet", stream.streamlets);
  const lane = number("lane", stream.active_groups);
  const from = h("input", { name: "from", size: 34, placeholder: "earliest, an offset, -N, a time or an age" });
  const follow = h("input", { name: "follow", type: "checkbox", change: () => load() });
  const more = h("button", { type: "button" }, "Next records");
  const [failure, results] = [h("div", { class: "stack" }), h("div", { class: "stack records" })];
  from.value = parameters.get("from") ?? `-${PAGE}`;

  function load() {
    const place = { streamlet: streamlet.value || 0, lane: lane.value || 0, from: from.value.trim() || "earliest" };
    history.replaceState(null, "", `#/stream?${new URLSearchParams({ name: stream.name, ...place })}`);
    const signal = newSignal();
    const read = (change) => get("records", { stream: stream.name, ...place, ...change }, signal);
    results.replaceChildren();
    more.disabled = true;
    from.disabled = follow.checked;
    failure.replaceChildren(
      follow.checked ? run(follower(read), signal, FOLLOW_MILLIS) : run(() => showPage(read), signal),
    );
  }

  async function showPage(read) {
    const page = await read({ limit: PAGE });
    more.disabled = page.next >= page.end;
    more.onclick = () => {
      from.value = page.next;
      load();
    };
    const whenEmpty = more.disabled ? "There are no records from there on." : "None came in time, but there are more.";
    draw("Records", page.records, page.notices, whenEmpty);
  }

  /** A lane that grows faster than it can be shown is taken up again at its end. */
  function follower(read) {
    let newestFirst = [];
    let next = `-${PAGE}`;
    return async () => {
      let page = await read({ from: next, limit: MAX_FOLLOWED });
      if (page.records.length === MAX_FOLLOWED && page.next < page.end) {
        page = await read({ from: `-${MAX_FOLLOWED}`, limit: MAX_FOLLOWED });
        newestFirst = [];
      }
      next = page.next;
      newestFirst = [...page.records.reverse(), ...newestFirst].slice(0, MAX_FOLLOWED);
      draw("Records, the newest first", newestFirst, page.notices, "Waiting for records.");
    };
  }

  function draw(title, records, notices, whenEmpty) {
    show(results, notice("warn", "Lost records", notices), card(title, table(COLUMNS, records, whenEmpty)));
  }

  const form = h(
    "form",
    { class: "bar" },
    stream.streamlets > 1 && h("label", {}, "Streamlet", streamlet),
    stream.active_groups > 1 && h("label", {}, "Lane", lane),
    h("label", {}, "From", from),
    h("button", {}, "Show"),
    more,
    h("label", {}, follow, "Follow the tail"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    load();
  });
  load();
  return [form, failure, results];
}
