import { latestOnly, run } from "./api.js";
import { h, show } from "./dom.js";

const REFRESH_MILLIS = 3000;

/** Shows one page at a time, and keeps it fresh. `load(after, signal)` yields its `content`, and the `next` or null. */
export function pager(load, outer, refreshMillis = REFRESH_MILLIS) {
  const afters = [null];
  const newSignal = latestOnly(outer);
  const failure = h("div", { class: "stack" });
  const loading = h("p", { class: "faint" }, "Loading…");
  const content = h("div", { class: "stack" }, loading);
  let next = null;
  const back = h("button", { click: () => turn(() => afters.pop()) }, "Previous");
  const forth = h("button", { click: () => turn(() => afters.push(next)) }, "Next");
  const buttons = h("div", { class: "bar", hidden: "" }, back, forth);

  function turn(move) {
    move();
    back.disabled = forth.disabled = true;
    const signal = newSignal();
    failure.replaceChildren(
      run(
        async () => {
          back.disabled = afters.length === 1;
          const page = await load(afters.at(-1), signal).finally(() => loading.remove());
          next = page.next;
          forth.disabled = next === null;
          buttons.hidden = back.disabled && forth.disabled;
          show(content, page.content);
        },
        signal,
        refreshMillis,
      ),
    );
  }

  turn(() => {});
  return h("div", { class: "stack" }, failure, content, buttons);
}
