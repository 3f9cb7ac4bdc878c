// Numbers as people type them. The rules are those of qbank/marking/typed.py.
// A number is a BigInt count of the last decimal place that qbank keeps, so a range's ends are exact.

const ONE = 10n ** BigInt(RULES.decimals);
const NUMBER = /^([+-]?)\s*(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,9}))?$/i;
const THOUSANDS = /^[-+−–]? ?([1-9]\d{0,2})([,. '])((?:\d{2,3}\2)*\d{3}(?:(?!\2)[.,]\d+)?)$/;
const ANOTHER_EQUATION = new RegExp(RULES.anotherEquation);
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

/** 25,667 is a decimal or thousands, whichever is nearer the key or a slip. Only a count is grouped by the decimal sign. */
function ungrouped(text, { whole, rows, columns, ranges, slips = [] }, entry) {
  const [grouped, first, separator, rest] = THOUSANDS.exec(text) ?? [];
  const isCount = whole && rows * columns === 1 && /^\d/.test(text);
  if (!grouped || (!isCount && separator === WORDS.decimalSign)) return text;
  if (".,".includes(separator) && rest.length === 3) {
    const known = [ranges, ...(isCount ? [] : slips.map((slip) => slip[1]))].map((each) => size(keysOf(each)[entry].key));
    const ratios = known.filter(Boolean).map((each) => Number(each) / Number(decimal(`${first}.${rest}`)));
    const distance = (ratio) => Math.min(Math.abs(Math.log(ratio)), Math.abs(Math.log(ratio / 1000))).toFixed(9);
    if (!(ratios.sort((one, other) => distance(one) - distance(other))[0] > 30)) return text;
  }
  return text.replaceAll(separator, "");
}

/** One entry of a prompt as people type it (`.5`, `0,5`, `−0.2`, `1/2`, `5*10^-1`, `50%`, `a = 3`, `12,345`), or null. */
function readNumber(typed, prompt, entry) {
  let text = tidied(typed);
  if (ANOTHER_EQUATION.test(text)) return null;
  text = text.split(/[=≈]/).pop().trim().replace(/\^?T?ᵀ?$/, "")
    .replace(/[[\](){}\s]+/g, " ").replace(/^ |[ ,;]+$/g, "");
  text = ungrouped(text, prompt, entry);
  const perCent = text.endsWith("%");
  text = text.replace(/ ?%$/, "").replace(/[−–—‐‑]/g, "-").replaceAll(",", ".");
  const fits = (value) => value !== null && size(value) < ONE * 10n ** BigInt(RULES.wholeDigits);
  const parts = text.split("/").map(decimal);
  if (text.length > 80 || parts.length > 2 || !parts.every(fits)) return null;
  const [above, below = ONE] = parts;
  if (!below) return null;
  const quotient = (2n * size(above) * ONE + size(below)) / (2n * size(below));
  if (!fits(quotient)) return null;
  const isTheUnit = prompt.percentage && 10n * size(decimal(prompt.percentage)) > quotient; // 75% for a key of 75
  const value = perCent && !isTheUnit ? (quotient + 50n) / 100n : quotient;
  return above < 0n === below < 0n ? value : -value;
}
