import { get } from "./api.js";
import { card, facts, h, link, table } from "./dom.js";
import { count, plain } from "./format.js";
import { pager } from "./pager.js";

const GROUP_COLUMNS = [
  ["Name", (group) => link("group", { name: group.name }, group.name)],
  ["Members", (group) => count(group.members), "number"],
  ["Lanes", (group) => count(group.lanes), "number"],
  ["Lag", (group) => count(group.lag), "number"],
];

export const groupsPage = (parameters, signal) => [
  h("h1", {}, "Consumer groups"),
  pager(async (after, pageSignal) => {
    const { consumer_groups: groups, next } = await get("consumer-groups", { after }, pageSignal);
    return { next, content: card(null, table(GROUP_COLUMNS, groups, "There are no consumer groups yet.")) };
  }, signal),
];

function describe(group) {
  const names = new Map(group.members.map((member) => [member.id, member.name]));
  const place = (lane) => ({
    name: lane.stream,
    streamlet: lane.streamlet,
    lane: lane.lane,
    from: lane.committed ?? "earliest",
  });
  const laneColumns = [
    ["Stream", (lane) => link("stream", place(lane), lane.stream)],
    ["Streamlet", (lane) => String(lane.streamlet), "number"],
    ["Lane", (lane) => String(lane.lane), "number"],
    ["Committed", (lane) => plain(lane.committed), "number"],
    ["End", (lane) => plain(lane.end), "number"],
    ["Lag", (lane) => count(lane.lag), "number"],
    ["Member", (lane) => plain(names.get(lane.member))],
  ];
  return [
    facts({
      Lag: count(group.lag),
      Members: count(group.members.length),
      "Hands out": group.shared ? "groups" : "lanes",
    }),
    card(
      "Members",
      table(
        [
          ["Name", (each) => each.name],
          ["Id", (each) => each.id],
        ],
        group.members,
        "None is running.",
      ),
    ),
    card("Lanes", table(laneColumns, group.lanes, "It has no lanes.")),
  ];
}

export function groupPage(parameters, signal) {
  const name = parameters.get("name") ?? "";
  return [
    h("h1", {}, name),
    pager(async (after, pageSignal) => {
      const group = await get("consumer-group", { name, after }, pageSignal);
      return { next: group.next, content: describe(group) };
    }, signal),
  ];
}
