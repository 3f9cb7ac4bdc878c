// Reading a typed number and comparing it with what Python embedded. Nothing here solves a problem.
// A number is a BigInt count of the last decimal place that qbank keeps, so a range's ends are exact.

const ONE = 10n ** BigInt(RULES.decimals);
const NUMBER = /^([+-]?)\s*(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,9}))?$/i;
const THOUSANDS = /^[1-9]\d{0,2}([,. '])(?:\d{2,3}\1)*\d{3}$/;
const TIMES = " ?[xX×✕*·⋅∙] ?", EXPONENT = String.raw`[-+−–]? ?\d+`, RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";
const DIVIDED_THEN_TIMES = new RegExp(String.raw`/[-+−– ]*[\d.,]+${TIMES}`);
const POWER_OF_TEN = new RegExp(
  String.raw`(?:([\d.])${TIMES}|(^,?|[^\d.,]|\D,))10 ?` +
  String.raw`(?:(?:\^|\*\*) ?(?:[({] ?(${EXPONENT}) ?[)}]|(${EXPONENT}))|([⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))(?!\d)`, "g");
const size = (value) => (value < 0n ? -value : value);

/** A plain decimal, or null if it is not one or is too long to hold. */
function decimal(text) {
  const [found, sign, whole, fraction, exponent = 0] = NUMBER.exec(text.trim()) ?? [];
  if (!found) return null;
  const digits = (whole + fraction).replace(/0+$/, "");
  if (!digits) return 0n;
  const shift = RULES.decimals + whole.length - digits.length + Number(exponent);
  return shift < 0 || shift > 3 * RULES.decimals ? null : BigInt(sign + digits) * 10n ** BigInt(shift);
}

const swapped = (text, from, to) => [...text].map((each) => to[from.indexOf(each)] ?? each).join("");

/** With full-width characters as the usual ones, single spaces, and `2.5 × 10⁻¹` as `2.5e-1`. */
function tidied(typed) {
  const text = swapped(typed, "。、ー【】", ".,-[]").replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\s+/g, " ").trim().replace(/^'/, "");
  return DIVIDED_THEN_TIMES.test(text) ? text : text.replace(POWER_OF_TEN, (_, digit, before, bracketed, bare, raised) =>
    `${digit ?? `${before}1`}e${swapped(bracketed ?? bare ?? raised, RAISED, "0123456789+-").replace(" ", "")}`);
}

/** A number as people type it (`.5`, `0,5`, `−0.2`, `1/2`, `5*10^-1`, `50%`, `a = 3`; `12,345` for a count), or null. */
function readNumber(typed, { count, percentage }) {
  let text = tidied(typed).split(/[=≈]/).pop().trim().replace(/\^?T?ᵀ?$/, "")
    .replace(/[[\](){}\s]+/g, " ").replace(/^ |[ ,;]+$/g, "");
  const grouped = count !== null && THOUSANDS.exec(text);
  const isDecimal = /^\d+[.,]\d{3}$/.test(text) && Number(count) <= 30 * parseInt(text); // whichever is nearer the key
  if (grouped && !isDecimal) text = text.replaceAll(grouped[1], "");
  const perCent = text.endsWith("%");
  text = text.replace(/ ?%$/, "").replace(/[−–—‐‑]/g, "-").replaceAll(",", ".");
  const fits = (value) => value !== null && size(value) < ONE * 10n ** BigInt(RULES.wholeDigits);
  const parts = text.split("/").map(decimal);
  if (text.length > 80 || parts.length > 2 || !parts.every(fits)) return null;
  const [above, below = ONE] = parts;
  if (!below) return null;
  const quotient = (2n * size(above) * ONE + size(below)) / (2n * size(below));
  if (!fits(quotient)) return null;
  const isTheUnit = percentage && 10n * size(decimal(percentage)) > quotient; // 75% for a key of 75
  const value = perCent && !isTheUnit ? (quotient + 50n) / 100n : quotient;
  return above < 0n === below < 0n ? value : -value;
}

function inRanges(values, ranges) {
  return ranges.split(" ").every((range, entry) => {
    const [low, high] = range.split(":").map(decimal);
    return low <= values[entry] && values[entry] <= high;
  });
}

/** The unit of a number's last decimal place, or 1. */
function lastPlace(value) {
  let unit = ONE;
  while (value % unit) unit /= 10n;
  return unit;
}

/** Whether one number is wrong, and only in its last digit. */
function isNear(values, ranges) {
  const misses = ranges.split(" ").flatMap((range, entry) => {
    const [low, high] = range.split(":").map(decimal), value = values[entry];
    return low <= value && value <= high ? [] : [[value, (low + high) / 2n, (high - low) / 2n]];
  });
  if (misses.length !== 1) return false;
  const [[value, key, tolerance]] = misses;
  const digit = tolerance || (lastPlace(value) < lastPlace(key) ? lastPlace(value) : lastPlace(key));
  return size(value - key) <= BigInt(RULES.lastDigit) * digit + tolerance;
}

function holds(values, [coefficients, constant, relation]) {
  const sum = values.reduce((total, value, entry) => total + value * decimal(coefficients[entry]), decimal(constant) * ONE);
  return { "<": sum < 0n, "<=": sum <= 0n, ">=": sum >= 0n, ">": sum > 0n }[relation];
}

/** The verdict on a prompt's numbers: whether they are right, the mistakes that give them and what to say. */
function judge(prompt, values) {
  const failed = prompt.conditions.find((condition) => !holds(values, condition));
  if (prompt.conditions.length ? !failed : inRanges(values, prompt.ranges)) return { right: true, slips: [] };
  const fitting = prompt.slips.filter(([, ranges]) => inRanges(values, ranges));
  const fresh = fitting.filter(([, , isNew]) => isNew);
  const slips = (fresh.length ? fresh : fitting).map(([mistake]) => mistake);
  const [first, ...others] = slips.map((mistake) => DATA.mistakes[mistake]);
  const near = prompt.computed && isNear(values, prompt.ranges);
  if (!first) return { right: false, slips, diagnosis: failed ? unpack(failed[3]) : said(near ? WORDS.near : WORDS.unknown) };
  const also = others.length ? [said(WORDS.also, { slips: others.map((each) => unpack(each.label)).join("; ") })] : [];
  return { right: false, slips, diagnosis: [unpack(first.advice), ...also, ...(near ? [said(WORDS.orNear)] : [])].join(" ") };
}
