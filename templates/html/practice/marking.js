// Comparing an answer with what Python embedded. The rules are those of qbank/practice/diagnosis.py.

/** Each entry's key and tolerance. */
function keysOf(ranges) {
  return ranges.split(" ").map((range) => {
    const [low, high] = range.split(":").map(decimal);
    return { key: (low + high) / 2n, tolerance: (high - low) / 2n };
  });
}

/** The entries that are outside their ranges. */
function misses(values, ranges) {
  return keysOf(ranges).map((each, entry) => ({ ...each, entry, value: values[entry] }))
    .filter(({ value, key, tolerance }) => size(value - key) > tolerance);
}

const inRanges = (values, ranges) => !misses(values, ranges).length;

/** The unit of a number's last decimal place, or 1. */
function lastPlace(value) {
  let unit = ONE;
  while (value % unit) unit /= 10n;
  return unit;
}

function isOutInLastDigit({ value, key, tolerance }) {
  const digit = tolerance || (lastPlace(value) < lastPlace(key) ? lastPlace(value) : lastPlace(key));
  return size(value - key) <= BigInt(RULES.lastDigit) * digit + tolerance;
}

/** Whether it is the key, rounded or cut short. A lone digit such as 1 for 0.9 is too like a guess. */
function hasTooFewPlaces({ value, key }) {
  const unit = size(key) < 10n * ONE && lastPlace(value) === ONE ? ONE / 10n : lastPlace(value);
  if (!value || unit <= lastPlace(key)) return false;
  return 2n * size(value - key) <= unit || (unit < ONE / 10n && value === key - (key % unit));
}

function holds(values, [coefficients, constant, relation]) {
  const sum = values.reduce((total, value, entry) => total + value * decimal(coefficients[entry]), decimal(constant) * ONE);
  return { "<": sum < 0n, "<=": sum <= 0n, ">=": sum >= 0n, ">": sum > 0n }[relation];
}

/** The verdict on a prompt's numbers: whether they are right and, if not, the entries, the mistakes and what to say. */
function judge(prompt, values, carried = false) {
  const failed = prompt.conditions.find((condition) => !holds(values, condition));
  const missed = prompt.conditions.length ? [] : misses(values, prompt.ranges);
  if (!failed && !missed.length) return { right: true };
  const fitting = prompt.slips.filter(([, ranges]) => inRanges(values, ranges));
  const fresh = fitting.filter(([, , isNew]) => isNew);
  const slips = carried ? [] : (fresh.length ? fresh : fitting).map(([mistake]) => mistake);
  const entries = missed.map(({ entry }) => entry);
  const why = carried ? said(WORDS.carried) : explanation(prompt, slips, missed, failed);
  return { right: false, entries, slips, diagnosis: `${whichEntries(prompt, entries)} ${why}`.trim() };
}

function explanation(prompt, slips, missed, failed) {
  const [first, ...others] = slips.map((mistake) => DATA.mistakes[mistake]);
  const short = missed.length > 0 && missed.every(hasTooFewPlaces);
  const near = prompt.computed && missed.length === 1 && isOutInLastDigit(missed[0]);
  if (!first) return failed ? unpack(failed[3]) : short ? unpack(prompt.fewPlaces) : said(near ? WORDS.near : WORDS.unknown);
  const also = others.length ? [said(WORDS.also, { slips: others.map((each) => unpack(each.label)).join(WORDS.semicolon) })] : [];
  return [unpack(first.advice), ...also, ...(near || short ? [said(WORDS.orNear)] : [])].join(" ");
}

const cellOf = (entry, columns, countedFrom) =>
  ({ row: Math.floor(entry / columns) + countedFrom, column: (entry % columns) + countedFrom });

function whichEntries({ rows, columns, countedFrom }, entries) {
  if (rows * columns === 1 || !entries.length) return "";
  if (entries.length === rows * columns) return said(WORDS.allWrong);
  if (rows === 1 || columns === 1) {
    const listed = entries.map((entry) => entry + countedFrom).join(", ");
    return entries.length > 1 ? said(WORDS.someWrong, { entries: listed }) : said(WORDS.entryWrong, { entry: listed });
  }
  const cells = entries.map((entry) => cellOf(entry, columns, countedFrom));
  if (cells.length === 1) return said(WORDS.cellWrong, cells[0]);
  return said(WORDS.someWrong, { entries: cells.map((cell) => said(WORDS.cell, cell)).join(WORDS.semicolon) });
}
