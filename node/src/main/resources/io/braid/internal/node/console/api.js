import { h, notice, show } from "./dom.js";

const TIMEOUT_MILLIS = 10_000;

// Offsets go beyond what a double holds.
const keepExact = (name, value, context) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) && context ? BigInt(context.source) : value;

export async function get(route, parameters, signal) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== null));
  let response;
  let body;
  try {
    response = await fetch(`api/${route}?${query}`, {
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MILLIS)]),
    });
    body = JSON.parse(await response.text(), keepExact);
  } catch (cause) {
    throw new Error("This node does not answer. Every other node has the same console.", { cause });
  }
  if (!response.ok) {
    throw new Error(body.error);
  }
  return body;
}

/**
 * Runs `work` now, and if `millis` is given again and again, until `signal` ends it. Returns the place where its
 * failure is shown for as long as it lasts.
 */
export function run(work, signal, millis) {
  const failure = h("div", { class: "stack", role: "alert" });
  async function turn(first) {
    if (signal.aborted) {
      return;
    }
    try {
      if (first || !document.hidden) {
        await work();
        show(failure);
      }
    } catch (error) {
      show(failure, !signal.aborted && notice("bad", "Could not load this", [error.message]));
    }
    if (millis) {
      setTimeout(turn, millis);
    }
  }
  turn(true);
  return failure;
}

/** Makes signals that each end the one before, and all end with `outer`. */
export function latestOnly(outer) {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return AbortSignal.any([outer, controller.signal]);
  };
}
