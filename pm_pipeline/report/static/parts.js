// The pieces that pages are made of. Data only ever enters the page as text nodes.
function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const blankOr = (format) => (value, ...rest) => (value == null ? "" : format(value, ...rest));
const fixed = (digits) => blankOr((value) => value.toFixed(digits).replace(/^-(?=[0.]*$)/, "").replace("-", "−"));
const signed = (digits) => blankOr((value) => (Number(value.toFixed(digits)) > 0 ? "+" : "") + fixed(digits)(value));
const whole = blankOr((value) => Math.round(value).toLocaleString("en"));
const percent = blankOr((value) => `${Math.round(100 * value)}%`);
const distinct = (rows, name) => [...new Set(rows.map((row) => row[name]))].filter((value) => value != null);

const address = (page, id) => `#/${page}/${encodeURIComponent(id)}`;
const lead = (...text) => h("p", { className: "lead" }, text);
const aside = (...text) => h("p", { className: "aside" }, text);
const section = (title, sentence, ...content) => h("section", {}, h("h2", {}, title), lead(sentence), content);
const columns = (...sections) => h("div", { className: "columns" }, sections);

function playerLink(id, name) {
  return core.player.has(id) ? h("a", { href: address("player", id) }, core.player.get(id).name) : (name ?? id);
}

function clubLink(id, name) {
  return core.club.has(id) ? h("a", { href: address("club", id) }, name) : name;
}

function field(label, control) {
  return h("label", {}, label, control);
}

function choice(name, values, everything) {
  const options = values.map((value) => h("option", { value }, String(value)));
  return h("select", { name }, everything && h("option", { value: "" }, everything), options);
}

// A column that draws each row's estimate and 95% interval, all on one scale.
function intervalColumn(rows, value) {
  const least = rows.reduce((found, row) => Math.min(found, row.low ?? 0), 0);
  const span = rows.reduce((found, row) => Math.max(found, row.high ?? 0), 0) - least || 1;
  const at = (number) => (100 * (number - least)) / span;
  const show = (_, row) => row.low != null && h(
    "div", { className: "interval", role: "img", title: `${signed(3)(row.low)} to ${signed(3)(row.high)}` },
    h("i", { className: "zero", style: `left:${at(0)}%` }),
    h("i", { className: "range", style: `left:${at(row.low)}%;width:${at(row.high) - at(row.low)}%` }),
    h("i", { className: "point", style: `left:${at(row[value])}%` }),
  );
  return { name: "low", title: "95% interval", show };
}

const text = (name, title, more) => ({ name, title, show: blankOr(String), ...more });
const number = (name, title, show, more) => ({ name, title, show, isNumber: true, ...more });
const WIDE = { isWide: true };

// A sortable table that shows `page` rows at a time. A column with nothing in it is left out.
function table(rows, wanted, { page = 50, state = {} } = {}) {
  const shown = wanted.filter((column) => column && rows.some((row) => row[column.name] != null));
  const classOf = (column) => `${column.isNumber ? "number" : ""} ${column.isWide ? "wide-only" : ""}`;
  const holder = h("div");
  let limit = page;

  function heading(column) {
    const onclick = () => {
      state.isDown = state.sortedBy === column.name ? !state.isDown : Boolean(column.isNumber || column.name === "low");
      state.sortedBy = column.name;
      draw();
    };
    const ariaSort = state.sortedBy === column.name ? (state.isDown ? "descending" : "ascending") : null;
    return h("th", { className: classOf(column), ariaSort }, h("button", { onclick }, column.title));
  }

  function draw() {
    if (state.sortedBy) sortRows(rows, state.sortedBy, state.isDown);
    const line = (row) => h("tr", {}, shown.map((column) => h("td", { className: classOf(column) }, column.show(row[column.name], row))));
    const more = () => ((limit += 4 * page), draw());
    holder.replaceChildren(h("div", { className: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, shown.map(heading))), h("tbody", {}, rows.slice(0, limit).map(line)))));
    if (rows.length > limit) holder.append(h("button", { onclick: more }, `Show more (${whole(rows.length - limit)} left)`));
  }

  draw();
  return holder;
}

const COLLATOR = new Intl.Collator("en");

function sortRows(rows, name, isDown) {
  const order = (a, b) => (typeof a === "string" ? COLLATOR.compare(a, b) : a - b);
  rows.sort((a, b) => (a[name] == null) - (b[name] == null) || (a[name] == null ? 0 : (isDown ? -1 : 1) * order(a[name], b[name])));
}

function playerColumns(scale, hasClub = true) {
  const below = (player) => h("span", { className: "aside narrow-only" }, [hasClub && player.team, player.position].filter(Boolean).join(", "));
  return [
    text("name", "Player", { show: (_, player) => [playerLink(player.player_id), below(player)] }),
    hasClub && text("team", "Club", { show: (team, player) => clubLink(player.team_id, team), ...WIDE }),
    hasClub && text("league", "League", WIDE),
    text("position", "Pos.", WIDE),
    number("age", "Age", whole, WIDE),
    number("minutes", "Minutes", whole),
    number("rating", "Impact", signed(2)),
    intervalColumn(scale, "rating"),
    number("offence", "Offence", signed(2), WIDE),
    number("defence", "Defence", signed(2), WIDE),
    hasClub && core.fit.groups > 1 && number("comparison_group", "Group", whole),
  ];
}

const GROUPS_NOTE = "Different groups are not comparable: no match or transfer connects their leagues.";
