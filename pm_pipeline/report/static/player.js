// One player.
async function playerPage(id) {
  const player = core.player.get(id), { fit } = core;
  if (!player) return null;
  const [detail] = await Promise.all([loadDetail("players", player.key), loadFutures()]), impact = detail.ratings.find((row) => row.model === "impact");
  const tile = (label, value) => value && h("div", {}, h("span", { className: "aside" }, label), h("b", {}, value));
  const facts = [player.league, fit.role_names[player.place], player.age != null && `age ${player.age}`, `last match ${player.last_played}`,
    player.contract_end && `contract to ${player.contract_end}`];
  const partners = detail.inseparable.map((pair) => [playerLink(pair.partner_id), ` (${percent(pair.overlap)})`]);
  const meanings = Object.values(fit.parts).map(([label, meaning]) => `${label}: ${meaning}.`).join(" ");
  return [
    h("h1", {}, player.name),
    lead(clubLink(player.team_id, player.team), facts.filter(Boolean).map((fact) => ` · ${fact}`)),
    cautions(player),
    !player.is_guess && h("p", {}, `In place of an average player, ${player.name} changes a team's goal difference by about ${signed(2)(player.rating)} per 90 minutes. `
      + `The truth very likely lies between ${signed(2)(player.low)} and ${signed(2)(player.high)}.`),
    h("div", { className: "tiles" }, tile(player.is_guess ? "Impact, a guess" : "Impact", signed(2)(player.rating)),
      !player.is_guess && [tile("Offence", signed(2)(player.offence)), tile("Defence", signed(2)(player.defence))],
      tile("Minutes", whole(player.minutes)), tile("Market value", euros(player.value_eur)), tile(`Usual value, so ${player.verdict}`, euros(player.usual_value_eur))),
    player.verdict && aside(fit.words.value_caution),
    h("div", { className: "row actions" }, link(address("compare", "", { player: id }), "Compare with others"),
      player.is_active && [link(address("replace", id), "Find a replacement"), link(address("brief", id), "Brief for a club")]),
    columns(
      section("Over time", `${player.is_active && !player.is_guess ? CAREER_KEY : HISTORY_KEY} The grey band is the 95% interval.`, careerChart([player], [detail.history])),
      section("Where it comes from", `The parts add up to impact. ${meanings}`, partsChart(impact)),
    ),
    !player.is_guess && [
      detail.history.length > 1 && section("What changed", "Each part of impact on two dates.", changes(detail.history)),
      section("On and off the pitch", `The side's raw goal difference per 90, with no allowance for team-mates or opponents. A rate needs ${fit.few_minutes} minutes.`,
        table(detail.on_off, [text("season", "Season"), text("team", "Team"), text("league", "Competition", WIDE), number("minutes", "Minutes", whole),
          number("on_per_90", "On", signed(2)), number("off_per_90", "Off", signed(2)), number("net_per_90", "Net", signed(2))])),
      columns(
        section("Other ratings", "The paper's are plain ridge plus-minus per 90, with no league, club or role to lean on.",
          table(detail.ratings.filter((row) => row !== impact), [text("model", "Model", { show: nameOf }), number("rating", "Rating", signed(3)), number("std_error", "Standard error", fixed(3))])),
        partners.length > 0 && section("Hard to tell apart", ["These team-mates shared so much of the time on the pitch that results say little about who is better: ", between(partners, ", "), "."]),
      ),
    ],
    aside(fit.words.window),
  ];
}

function partsChart(impact) {
  const parts = Object.keys(core.fit.parts).map((name) => impact[name]), room = 0.6 * Math.max(...parts.map(Math.abs));
  return chart(
    [{ type: "bar", orientation: "h", y: Object.values(core.fit.parts).map(([label]) => label), x: parts, text: parts.map((part) => signed(3)(part)),
      textposition: "outside", cliponaxis: false, hoverinfo: "skip", marker: { color: parts.map((part) => (part < 0 ? ORANGE : BLUE)) } }],
    { x: { title: "Goals per 90", range: [parts.some((part) => part < 0) ? Math.min(...parts) - room : 0, Math.max(0, ...parts) + room] }, y: { autorange: "reversed", ticksuffix: "  " } });
}

function changes(history) {
  const results = h("div", { id: "changes" }), dates = pluck(history, "rating_date");
  const pickers = [["since", dates.at(-13) ?? dates[0]], ["until", dates.at(-1)]].map(([name, usual]) => remembered(choice(name, dates), usual, draw));

  function draw() {
    const [before, after] = pickers.map((each) => history.findLast((row) => row.rating_date <= each.value) ?? history[0]);
    const rows = Object.entries({ ...core.fit.parts, impact: ["Impact"] }).map(([name, [part]]) => ({ part, before: before[name], after: after[name], change: after[name] - before[name] }));
    fill(results, table(rows, [text("part", "Part"), number("before", "Before", signed(3)), number("after", "After", signed(3)), number("change", "Change", signed(3))]));
  }

  draw();
  return [row(field("From", pickers[0]), field("To", pickers[1])), results];
}
