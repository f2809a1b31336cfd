// The pieces that pages are made of. Data only ever enters the page as text nodes.
function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const blankOr = (format) => (value, ...rest) => (value == null ? "" : format(value, ...rest));
const fixed = (digits) => blankOr((value) => value.toFixed(digits).replace(/^-(?=[0.]*$)/, "").replace("-", "−"));
const signed = (digits) => blankOr((value) => (Number(value.toFixed(digits)) > 0 ? "+" : "") + fixed(digits)(value));
const whole = blankOr((value) => Math.round(value).toLocaleString("en"));
const percent = blankOr((value) => `${Math.round(100 * value)}%`);
const euros = blankOr((value) => (value >= 999500 ? `€${+(value / 1e6).toPrecision(3)}m` : `€${+(value / 1e3).toPrecision(2)}k`));
const counted = (count, what) => `${whole(count)} ${what}${count === 1 ? "" : "s"}`;
const pluck = (rows, name) => rows.map((row) => row[name]);
const distinct = (rows, name) => [...new Set(pluck(rows, name))].filter((value) => value != null);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const between = (items, separator) => items.flatMap((item, index) => (index ? [separator, item] : [item]));
const COLLATOR = new Intl.Collator("en");

const link = (href, ...text) => h("a", { href }, text);
const lead = (...text) => h("p", { className: "lead" }, text);
const aside = (...text) => h("p", { className: "aside" }, text);
const caution = (...text) => h("p", { className: "caution" }, text);
const section = (title, sentence, ...content) => h("section", {}, h("h2", {}, title), sentence && lead(sentence), content);
const columns = (...sections) => h("div", { className: "columns" }, sections);
const row = (...items) => h("div", { className: "row" }, items);
const field = (label, control) => h("label", { className: control.type === "checkbox" ? "checkbox" : "" }, label, control);
const filters = (...fields) => h("form", { className: "filters", onsubmit: (event) => event.preventDefault() }, fields);

const playerLink = (id, name) => (core.player.has(id) ? link(address("player", id), core.player.get(id).name) : (name ?? id));
const clubLink = (id, name) => (core.club.has(id) ? link(address("club", id), core.club.get(id).label) : name);

// An option is a value, or a value and its label.
function choice(name, options, everything) {
  const option = ([value, label = value]) => h("option", { value }, String(label));
  return h("select", { name }, everything && option(["", everything]), options.map((each) => option([each].flat())));
}

function cautions(player) {
  return [
    player.is_guess && caution(`${player.name} has played only ${counted(player.minutes, "minute")}, so the rating is ${core.fit.words.guess_basis}.`),
    !player.is_active && caution(`${player.name} has not played since ${player.last_played}.`),
  ];
}

const GROUPS_NOTE = "Different groups are not comparable: no match or transfer connects their leagues.";
