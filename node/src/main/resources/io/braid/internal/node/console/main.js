import { latestOnly } from "./api.js";
import { clusterPage, watchCluster } from "./cluster.js";
import { groupPage, groupsPage } from "./groups.js";
import { logsPage } from "./logs.js";
import { streamPage, streamsPage } from "./streams.js";

// Each page makes its elements from the address's parameters, and works until its signal ends. Beside it is its tab.
const PAGES = new Map([
  ["#/", [clusterPage, "#/"]],
  ["#/logs", [logsPage, "#/logs"]],
  ["#/streams", [streamsPage, "#/streams"]],
  ["#/stream", [streamPage, "#/streams"]],
  ["#/groups", [groupsPage, "#/groups"]],
  ["#/group", [groupPage, "#/groups"]],
]);

const newSignal = latestOnly(new AbortController().signal);

function open() {
  const [path, ...query] = location.hash.split("?");
  const [page, tab] = PAGES.get(path) ?? PAGES.get("#/");
  for (const each of document.querySelectorAll("nav a")) {
    each.ariaCurrent = each.hash === tab ? "page" : null;
  }
  document.querySelector("main").replaceChildren(...page(new URLSearchParams(query.join("?")), newSignal()));
  document.title = `${document.querySelector("h1").textContent} · Braid`;
  scrollTo(0, 0);
}

addEventListener("hashchange", open);
watchCluster(document.querySelector("#health"));
open();
