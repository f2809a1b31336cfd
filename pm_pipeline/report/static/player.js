// One player.
const SOURCES = { from_league: "His league", from_club: "His club", from_prior: "His play and age", from_opinion: "Outside opinion",
  from_own_minutes: "His own minutes" };

async function playerPage(id) {
  const player = core.player.get(id);
  if (!player) return null;
  const detail = await loadDetail("players", player.key), impact = detail.ratings.find((row) => row.model === "impact");
  const tile = (label, value) => h("div", {}, h("span", { className: "aside" }, label), h("b", {}, value));
  const facts = [player.league, player.role ?? player.position, player.age != null && `age ${player.age}`].filter(Boolean);
  const parts = Object.keys(SOURCES).map((name) => impact[name]), room = 0.6 * Math.max(...parts.map(Math.abs));
  const partners = detail.inseparable.map((pair, index) => [index ? ", " : "", playerLink(pair.partner_id), ` (${percent(pair.overlap)})`]);
  return [
    h("h1", {}, player.name),
    lead(clubLink(player.team_id, player.team), facts.map((fact) => ` · ${fact}`)),
    h("p", {}, `In place of an average player, he changes a team's goal difference by about ${signed(2)(player.rating)} per 90 minutes. `
      + `The truth very likely lies between ${signed(2)(player.low)} and ${signed(2)(player.high)}.`),
    h("div", { className: "tiles" }, tile("Impact", signed(2)(player.rating)), tile("Offence", signed(2)(player.offence)),
      tile("Defence", signed(2)(player.defence)), tile("Minutes", whole(player.minutes))),
    columns(
      section("Over time", "Each point knows only the matches before it. The band is its 95% interval.", historyChart(detail.history)),
      section("Where it comes from", "The parts add up to his impact. His play is his share of minutes, shots and chances made, against his role. "
        + "Outside opinion is his market value or FIFA rating, and earlier matches' odds.", chart(
        [{ type: "bar", orientation: "h", y: Object.values(SOURCES), x: parts, text: parts.map((part) => signed(3)(part)), textposition: "outside",
          cliponaxis: false, hoverinfo: "skip", marker: { color: parts.map((part) => (part < 0 ? ORANGE : BLUE)) } }],
        { x: { title: "Goals per 90", range: [parts.some((part) => part < 0) ? Math.min(...parts) - room : 0, Math.max(0, ...parts) + room] }, y: { autorange: "reversed", ticksuffix: "  " } })),
    ),
    detail.history.length > 1 && section("What changed", "Each part of his impact on two dates.", changes(detail.history)),
    section("Against other players", "Add players to see the gap, and how likely he is to be the better one.", comparison(player, detail)),
    section("On and off the pitch", "His side's raw goal difference per 90, with no allowance for team-mates or opponents.", table(detail.on_off, [
      number("season", "Season", String), text("team", "Team"), text("league", "Competition", WIDE), number("minutes", "Minutes", whole, WIDE),
      number("on_per_90", "On", signed(2)), number("off_per_90", "Off", signed(2)), number("net_per_90", "Net", signed(2))])),
    columns(
      section("Who he cannot be told apart from", partners.length
        ? ["They shared this much of their time on the pitch, so results say little about which is better: ", partners, "."]
        : "Nobody: he played enough minutes apart from each team-mate."),
      section("Other ratings", "The paper's three are plain ridge plus-minus per 90, with no league, club or role to lean on.",
        table(detail.ratings.filter((row) => row !== impact), [text("model", "Model", { show: nameOf }),
          number("rating", "Rating", signed(3)), number("std_error", "Standard error", blankOr(fixed(3)))])),
    ),
  ];
}

function historyChart(history) {
  const x = pluck(history, "rating_date"), edge = (sign) => history.map((row) => row.impact + sign * 1.96 * row.std_error);
  const band = { x, mode: "lines", line: { width: 0 }, hoverinfo: "skip", showlegend: false };
  const single = history.length === 1 && { error_y: { array: [1.96 * history[0].std_error], color: BLUE } };
  const others = core.fit.models.filter((model) => model !== "impact");
  return chart([
    { ...band, y: edge(-1) },
    { ...band, y: edge(1), fill: "tonexty", fillcolor: "rgba(31,95,168,.16)" },
    { x, y: pluck(history, "impact"), name: "impact", mode: "lines+markers", line: { color: BLUE }, text: history.map((row) => escaped(row.team)), ...single },
    ...others.map((model, index) => ({ x, y: pluck(history, model), name: model, visible: "legendonly", line: { color: PALETTE[index + 1] } })),
  ], { x: { type: single ? "category" : "date" }, y: { title: "Goals per 90", rangemode: "tozero", hoverformat: "+.3f" } });
}

function changes(history) {
  const results = h("div", { id: "changes" });
  const picker = (name, at) => h("select", { name, ariaLabel: name, onchange: draw },
    history.map((row, index) => h("option", { value: index, selected: index === at }, row.rating_date)));
  const pickers = [picker("since", Math.max(history.length - 13, 0)), picker("until", history.length - 1)];

  function draw() {
    const [before, after] = pickers.map((each) => history[each.value]);
    const rows = Object.entries({ ...SOURCES, impact: "Impact" }).map(([name, part]) => ({ part, before: before[name], after: after[name], change: after[name] - before[name] }));
    results.replaceChildren(table(rows, [text("part", "Part"), number("before", "Before", signed(3)), number("after", "After", signed(3)), number("change", "Change", signed(3))]));
  }

  draw();
  return [h("div", { className: "bar", style: "justify-content:start" }, pickers), results];
}

function comparison(player, detail) {
  const rows = [], results = h("div", { id: "compared" }), offers = h("div", { className: "bar", style: "justify-content:start" });
  const search = h("input", { name: "compare", type: "search", placeholder: "Find a player", ariaLabel: "Find a player to compare" });

  async function add(other) {
    const theirs = await loadDetail("players", other.key);
    rows.push({ ...other, ...gap(player, other, detail.draws[0].draws, theirs.draws[0].draws) });
    search.value = "";
    offers.replaceChildren();
    results.replaceChildren(table(rows, [
      text("name", "Player", { show: (_, row) => playerLink(row.player_id) }), text("team", "Club", WIDE), number("rating", "Impact", signed(2), WIDE),
      number("difference", "Gap", signed(2)), intervalColumn(rows, "difference"), number("verdict", `${player.name} is better`, String)]));
  }

  search.oninput = () => {
    const isSought = isNamed(search.value), isNew = (other) => other !== player && !rows.some((row) => row.key === other.key);
    const found = search.value.trim() ? core.players.filter((other) => isSought(other) && isNew(other)).slice(0, 6) : [];
    offers.replaceChildren(...found.map((other) => h("button", { onclick: () => add(other) }, `${other.name}, ${other.team}`)));
  };
  return [search, offers, results];
}

// As `plusminus compare`: the doubt that two players share, as about their league, drops out of their difference.
function gap(a, b, drawsA, drawsB) {
  if (a.comparison_group !== b.comparison_group) return { low: null, high: null, verdict: "not comparable" };
  const dot = (u, v) => u.reduce((sum, value, index) => sum + value * v[index], 0);
  const shared = (dot(drawsA, drawsB) / Math.sqrt(dot(drawsA, drawsA) * dot(drawsB, drawsB))) * a.std_error * b.std_error;
  const difference = a.rating - b.rating, error = Math.sqrt(a.std_error ** 2 + b.std_error ** 2 - 2 * shared), z = difference / error;
  const normalCdf = 1 / (1 + Math.exp(-1.5976 * z - 0.070566 * z ** 3)); // within 0.0002
  const [ours, theirs] = [a, b].map((player) => core.club.get(player.team_id)?.known_from);
  const isUnclear = Math.abs(z) < 1.96 && core.barely_connected.some((row) => row.league === ours && row.others.includes(theirs));
  return { difference, low: difference - 1.96 * error, high: difference + 1.96 * error, verdict: isUnclear ? "cannot tell" : percent(normalCdf) };
}
