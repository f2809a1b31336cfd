// Tables, and the columns that several pages share.
const text = (name, title, more) => ({ name, title, show: blankOr(String), ...more });
const number = (name, title, show, more) => ({ name, title, show, isNumber: true, ...more });
const WIDE = { isWide: true };

// It shows `page` rows at a time, and keeps its order in the address under `key`. A column with nothing in it is left out.
// Sorting redraws only the body, so that the keyboard's focus stays where it is.
function table(rows, wanted, { page = 50, key = `sort-${wanted[0].name}`, onSort } = {}) {
  const shown = wanted.filter((column) => column && rows.some((row) => row[column.name] != null));
  const body = h("tbody"), more = h("button", { onclick: () => ((limit += 4 * page), choose(`${key}-rows`, limit), draw()) });
  let limit = Number(chosen(`${key}-rows`)) || page;

  const headings = shown.map((column) => {
    const onclick = () => {
      const isDown = chosen(key) === column.name || (chosen(key) !== `-${column.name}` && (column.isNumber || column.name === "low"));
      choose(key, (isDown ? "-" : "") + column.name);
      draw();
      onSort?.();
    };
    return h("th", {}, column.isUnsorted ? column.title : h("button", { onclick }, column.title));
  });

  function draw() {
    const [, down, name] = (chosen(key) ?? "").match(/^(-?)(.*)/s);
    const classOf = (column) => `${column.isNumber ? "number" : ""} ${column.name === name ? "" : column.isExtra ? "hidden" : column.isWide ? "wide-only" : ""}`;
    shown.forEach((column, index) => Object.assign(headings[index], { className: classOf(column), ariaSort: column.name === name ? (down ? "descending" : "ascending") : null }));
    const line = (row) => h("tr", {}, shown.map((column) => h("td", { className: classOf(column) }, column.show(row[column.name], row))));
    fill(body, inOrder(rows, key).slice(0, limit).map(line));
    Object.assign(fill(more, `Show more (${whole(rows.length - limit)} left)`), { hidden: rows.length <= limit });
  }

  draw();
  return h("div", {}, h("div", { className: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, headings)), body)), more);
}

function inOrder(rows, key) {
  const [, down, name] = (chosen(key) ?? "").match(/^(-?)(.*)/s), order = (a, b) => (typeof a === "string" ? COLLATOR.compare(a, b) : a - b);
  return name ? rows.toSorted((a, b) => (a[name] == null) - (b[name] == null) || (a[name] == null ? 0 : (down ? -1 : 1) * order(a[name], b[name]))) : rows;
}

// A column that draws each row's estimate and interval, all on one scale.
function intervalColumn(rows, value, more) {
  const least = rows.reduce((found, row) => Math.min(found, row.low ?? 0), 0);
  const span = rows.reduce((found, row) => Math.max(found, row.high ?? 0), 0) - least || 1;
  const at = (number) => (100 * (number - least)) / span;
  const show = (_, row) => row.low != null && h(
    "div", { className: "interval", role: "img", title: `${signed(3)(row.low)} to ${signed(3)(row.high)}` },
    h("i", { className: "zero", style: `left:${at(0)}%` }),
    h("i", { className: "range", style: `left:${at(row.low)}%;width:${at(row.high) - at(row.low)}%` }),
    h("i", { className: "point", style: `left:${at(row[value])}%` }),
  );
  return { name: "low", title: "95% interval", show, ...more };
}

// On a phone, the facts that lose their columns go under the name.
function whoColumns(hasClub = true) {
  const facts = (player) => [hasClub && core.club.get(player.team_id)?.label, player.place, player.age != null && `age ${player.age}`, euros(player.value_eur),
    !player.is_active && `last played ${player.last_played}`];
  const name = (_, player) => [playerLink(player.player_id), player.is_guess && h("span", { className: "tag", title: core.fit.words.guess_basis }, "guess"),
    h("span", { className: "aside narrow-only" }, facts(player).filter(Boolean).join(", "))];
  return [
    text("name", "Player", { show: name }),
    hasClub && text("team", "Club", { show: (team, player) => [clubLink(player.team_id, team), h("span", { className: "aside below" }, player.league)], ...WIDE }),
    text("place", core.fit.has_roles ? "Role" : "Position", WIDE),
    number("age", "Age", whole, WIDE),
  ];
}

const valueColumn = () => number("value_eur", "Value", (value, player) => [
  ["cheap", "dear"].includes(player.verdict) && h("span", { className: `tag ${player.verdict}`, title: `Usually ${euros(player.usual_value_eur)}` }, player.verdict), " ", euros(value)], WIDE);

function playerColumns(scale, hasClub = true) {
  return [
    ...whoColumns(hasClub),
    number("minutes", "Minutes", whole, WIDE),
    number("rating", "Impact", signed(2)),
    intervalColumn(scale, "rating"),
    number("offence", "Offence", signed(2), WIDE),
    number("defence", "Defence", signed(2), WIDE),
    number("beyond_club", "Beyond club", signed(2), { isExtra: true }),
    valueColumn(),
    number("cheapness", "Usual value", (_, player) => euros(player.usual_value_eur), { isExtra: true }),
    number("contract_end", "Contract", blankOr((day) => day.slice(0, 7)), WIDE),
    number("last_played", "Last match", String, WIDE),
    hasClub && core.fit.groups > 1 && number("comparison_group", "Group", whole),
  ];
}
