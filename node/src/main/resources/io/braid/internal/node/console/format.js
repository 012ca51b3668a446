const NONE = "–";

const orNone = (format) => (value) => (value === null || value === undefined ? NONE : format(value));

const rounded = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export const count = orNone((value) => value.toLocaleString("en-US"));

export const brief = orNone((value) =>
  value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 }),
);

export const plain = orNone(String);

export const bytes = orNone((value) => {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  let scaled = Number(value);
  let unit = 0;
  for (; scaled >= 1000 && unit < units.length - 1; unit++) {
    scaled /= 1024;
  }
  return `${rounded(scaled)} ${units[unit]}`;
});

export const rate = orNone((value) => `${bytes(value)}/s`);

export const duration = orNone((millis) => {
  const [unit, size] = [
    ["d", 864e5],
    ["h", 36e5],
    ["min", 6e4],
    ["s", 1e3],
  ].find(([, each]) => millis >= each) ?? ["ms", 1];
  return `${rounded(millis / size)} ${unit}`;
});

/** A producer may set any timestamp, also one that no date has. */
export const time = orNone((millis) => {
  const date = new Date(Number(millis));
  return Number.isNaN(date.getTime()) ? String(millis) : date.toISOString().replace("T", " ").replace("Z", "");
});
