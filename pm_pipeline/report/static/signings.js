// Who could replace a player, and the case for one signing. The sums are those of `plusminus replace`.
const contractLength = (redraw) => remembered(choice("years", [1, 2, 3, 4, 5].map((years) => [years, counted(years, "season")])), String(core.fit.contract_years), redraw);
const pointsNote = (club) => `Points assume ${club.season_length} full matches a season, and allow for ${core.fit.has_ages ? "age and " : ""}drift. `
  + `Nothing here knows of injuries, wages, tactics or character.`;
const isKeeper = (player) => player.position === "GK";

// The goals that a player adds, and their drift. If age ends the career, a newcomer who is no better has the place.
function overContract(player, club, years) {
  const seasons = player.future.slice(0, years), total = (each) => club.season_length * sum(seasons.map(each));
  return { goals: total((year) => year.rating - Math.max(year.rating - club.newcomer, 0) * (1 - year.p_playing)), drift: total((year) => year.drift), matches: total(() => 1) };
}

function swap(entrant, leaver, club, years) {
  const [ours, theirs] = [entrant, leaver].map((player) => overContract(player, club, years)), goals = ours.goals - theirs.goals;
  return { points: club.points_per_goal * goals, doubt: () => gap(entrant, leaver, goals, ours.matches, [ours.drift, theirs.drift]) };
}

async function replacePage(id) {
  const leaver = core.player.get(id);
  if (!leaver) return null;
  await loadFutures();
  const club = core.club.get(leaver.club_id), results = h("div", { id: "candidates" }), years = contractLength(draw);
  const sieve = playerFilters(draw, { usualPosition: leaver.place ?? "", without: ["club", "stopped"] });
  const market = core.players.filter((player) => player.club_id !== club.team_id && player.comparison_group === leaver.comparison_group && isKeeper(player) === isKeeper(leaver));

  // Worked out only for the rows in view, since each needs a file of its own.
  function upgrade(_, candidate) {
    const cell = link(address("brief", candidate.player_id, { for: club.team_id, out: id, years: years.value }), "…");
    candidate.doubt().then(({ answer }) => fill(cell, answer));
    return cell;
  }

  function draw() {
    const rows = sieve.apply(market).map((player) => ({ ...player, ...swap(player, leaver, club, Number(years.value)) })).sort((a, b) => b.points - a.points);
    fill(results, rows.length ? table(rows, [...whoColumns(), number("minutes", "Minutes", whole, WIDE), number("rating", "Impact", signed(2), WIDE), valueColumn(),
      number("contract_end", "Contract", blankOr(String), WIDE), number("points", "Points added", signed(1)), number("doubt", "Chance of an upgrade", upgrade, { isUnsorted: true })],
    { page: 20, key: "sort" }) : lead("Nobody fits. Try a larger budget, or fewer filters."));
  }

  draw();
  return [
    h("h1", {}, `Replacing ${leaver.name}`),
    lead("Other clubs' players, by the points that they would add at ", clubLink(club.team_id), " in place of ", playerLink(id), ` (${signed(2)(leaver.rating)}). Each chance leads to a brief.`),
    cautions(leaver),
    filters(field("Contract of", years), sieve.fields),
    results,
    aside(pointsNote(club), " ", core.fit.has_values && core.fit.words.value_caution),
  ];
}

async function briefPage(id) {
  const entrant = core.player.get(id);
  if (!entrant) return null;
  if (!entrant.is_active) return [h("h1", {}, `Signing ${entrant.name}`), lead("There is no brief on a player who has stopped."), cautions(entrant)];
  await loadFutures();
  const results = h("div", { id: "brief" }), out = choice("out", []), redraw = () => draw().then(drawCharts), years = contractLength(redraw);
  const buyers = core.clubs.filter((club) => club.team_id !== entrant.club_id && club.comparison_group === entrant.comparison_group);
  const buyer = remembered(choice("for", clubOptions(buyers), "Choose a club"), "", () => (choose("out"), redraw()));
  out.oninput = () => (choose("out", out.value), redraw());

  async function draw() {
    const club = buyers.find((each) => each.team_id === buyer.value), members = club ? (await loadDetail("clubs", club.key)).members : [];
    const named = core.player.get(chosen("out")), squad = [...new Set([...members.map((member) => core.player.get(member.player_id)), named?.club_id === buyer.value && named])]
      .filter((player) => player && player !== entrant && isKeeper(player) === isKeeper(entrant));
    const leaver = [(player) => player === named, (player) => entrant.role && player.role === entrant.role, (player) => entrant.position && player.position === entrant.position].map((test) => squad.find(test)).find(Boolean);
    fill(out, [...choice("out", squad.map((player) => [player.player_id, player.name]), !leaver && "Choose a player").children]).value = leaver?.player_id ?? "";
    fill(results, leaver ? await theCase(entrant, leaver, club, Number(years.value)) : lead(club ? "Choose who would give way." : "Choose the club that might sign this player."));
  }

  await draw();
  return [h("h1", {}, `Signing ${entrant.name}`), filters(field("For", buyer), field("In place of", out), field("Contract of", years), h("button", { type: "button", onclick: () => print() }, "Print")), results];
}

async function theCase(entrant, leaver, club, years) {
  const pair = [entrant, leaver], { points, doubt } = swap(entrant, leaver, club, years), [found, histories] = await Promise.all([doubt(), loadHistories(pair)]);
  const inPoints = (goals) => signed(0)(goals && club.points_per_goal * goals);
  return [
    h("p", { className: "verdict" }, found.canTell
      ? `At ${club.label}, in place of ${leaver.name}, ${entrant.name} would ${points < 0 ? "cost" : "add"} about ${fixed(1)(Math.abs(points))} points over ${counted(years, "season")}. `
        + `The chance of an upgrade is ${found.answer}.`
      : `The data cannot tell whether ${entrant.name} would do better at ${club.label} than ${leaver.name}.`,
    found.low != null && ` The 95% interval runs from ${inPoints(found.low)} to ${inPoints(found.high)} points.`),
    pair.map(cautions),
    table(pair, playerColumns(pair)),
    section("Impact so far, and where it is heading", CAREER_KEY, careerChart(pair, histories)),
    aside(pointsNote(club), " ", core.fit.has_values && core.fit.words.value_caution),
  ];
}
