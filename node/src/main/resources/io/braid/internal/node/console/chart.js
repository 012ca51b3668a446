import { h, svg } from "./dom.js";

export const WINDOW_MILLIS = 120_000;

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [380, 150, 66, 8, 130];

/** A line is broken where samples are further apart than this. */
const GAP_MILLIS = 5000;

/** The least of 1, 2, 4 and 8 times a power of ten, in the value's unit, that is not below it. */
function ceiling(value, unitStep) {
  const unit = unitStep ** Math.max(0, Math.floor(Math.log(value) / Math.log(unitStep)));
  const power = unit * 10 ** Math.floor(Math.log10(value / unit));
  return power * [1, 2, 4, 8, 10].find((factor) => factor * power >= value);
}

/** `series` maps each line's name to its key in the samples, which also have their time `at`. */
export function chart(title, samples, series, format, unitStep = 1000) {
  const now = Date.now();
  const keys = Object.values(series);
  const top = ceiling(Math.max(2, ...samples.flatMap((sample) => keys.map((key) => sample[key] ?? 0))), unitStep);
  const x = (at) => WIDTH - 2 - ((now - at) / WINDOW_MILLIS) * (WIDTH - 2 - LEFT);
  const y = (value) => BOTTOM - (value / top) * (BOTTOM - TOP);
  const path = (key) =>
    samples
      .filter((sample) => sample[key] !== null)
      .map((sample, i, all) => {
        const point = `${x(sample.at).toFixed(1)} ${y(sample[key]).toFixed(1)}`;
        return i > 0 && sample.at - all[i - 1].at < GAP_MILLIS ? `L${point}` : `M${point}h0`;
      })
      .join("");
  return h(
    "section",
    { class: "card chart" },
    h("h2", {}, title),
    h(
      "div",
      { class: "bar" },
      Object.entries(series).map(([name, key], i) =>
        h("span", { class: `series-${i}` }, `${name} `, h("b", {}, format(samples.at(-1)?.[key]))),
      ),
    ),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
      [0, top / 2, top].map((value) => [
        svg("line", { x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
        svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" }, format(value)),
      ]),
      svg("text", { x: LEFT, y: HEIGHT - 4 }, "2 min ago"),
      svg("text", { x: WIDTH, y: HEIGHT - 4, "text-anchor": "end" }, "now"),
      keys.map((key, i) => svg("path", { class: `series-${i}`, d: path(key) })),
    ),
  );
}
