// Several players against the first of them, today or some years ahead.
const OFFERED = 6;

async function comparePage() {
  const box = searchBox("compare", "Add a player", "Add a player"), offers = row(), picked = row(), results = h("div", { id: "compared" }), picture = h("div");
  const year = remembered(choice("year", [["0", "Today"], ...[1, 2, 3, 4].map((ahead) => [ahead, `In ${counted(ahead, "year")}`])]), "0", draw);
  const players = () => [...new Set(here().choices.getAll("player"))].map((id) => core.player.get(id)).filter(Boolean);
  let latest;

  function pick(chosenPlayers) {
    choose("player", ...pluck(chosenPlayers, "player_id"));
    box.value = "";
    fill(offers);
    box.focus();
    draw().then(drawCharts);
  }

  async function draw() {
    const all = (latest = players()), [first, ...others] = all, ahead = Number(year.value) || 0;
    const [histories, rows] = await Promise.all([loadHistories(all), loadFutures().then(() => Promise.all(others.map((other) => against(first, other, ahead))))]);
    if (all !== latest) return;
    fill(picked, all.map((player) => h("button", { ariaLabel: `Remove ${player.name}`, onclick: () => pick(all.filter((each) => each !== player)) }, `${player.name} ×`)));
    const stays = (player) => player.future[ahead]?.p_playing ?? 1;
    const leaving = all.filter((player) => stays(player) < 0.95).map((player) => caution(`This assumes that ${player.name} still plays at this level, which is ${percent(stays(player))} likely.`));
    fill(results, all.map(cautions), leaving, others.length ? table(rows, [...whoColumns(), number("then", "Impact", signed(2), WIDE), number("difference", `${first.name}'s lead`, signed(2)),
      intervalColumn(rows, "difference", WIDE), number("chance", `Chance that ${first.name} is better`, (_, row) => row.answer)])
      : lead(first ? `Add a player to compare with ${first.name}.` : "Add two or more players."));
    if (picture.dataset.players === String(pluck(all, "key"))) return;
    picture.dataset.players = pluck(all, "key");
    fill(picture, first && section("Over time", CAREER_KEY, careerChart(all, histories, 420)));
  }

  box.oninput = () => {
    const all = players(), found = box.value.trim() ? findPlayers(box.value).filter((player) => !all.includes(player)) : [];
    fill(offers, found.slice(0, OFFERED).map((player) => h("button", { onclick: () => pick([...all, player]) }, `${player.name}, ${player.team}`)),
      box.value.trim() && !found.length && aside("No other player has that name."));
  };
  box.onkeydown = ({ key }) => key === "Enter" && offers.querySelector("button")?.click();
  await draw();
  return [h("h1", {}, "Compare"), lead("The gap between players in goals per 90, and how likely the first is to be the better."), row(box, field("When", year)), offers, picked, results, picture];
}

async function against(first, other, ahead) {
  const [ours, theirs] = [first, other].map((player) => player.future[ahead] ?? player.future[0]);
  return { ...other, then: theirs.rating, ...await gap(first, other, ours.rating - theirs.rating, 1, [ours.drift, theirs.drift]) };
}

// As `plusminus compare`: the doubt that two players share, as about their league, drops out of their difference.
// The difference is over so many `matches`, and each player adds a drift from today's rating.
async function gap(a, b, difference, matches, drifts) {
  if (a.comparison_group !== b.comparison_group) return { low: null, high: null, chance: -1, answer: "not comparable" };
  const [u, v] = await Promise.all([a, b].map(async (player) => (await loadDetail("draws", player.key)).draws[0].draws));
  const dot = (x, y) => sum(x.map((value, index) => value * y[index]));
  const shared = (dot(u, v) / Math.sqrt(dot(u, u) * dot(v, v))) * a.std_error * b.std_error;
  const error = Math.hypot(matches * Math.sqrt(a.std_error ** 2 + b.std_error ** 2 - 2 * shared), ...drifts), z = difference / error;
  const chance = 1 / (1 + Math.exp(-1.5976 * z - 0.070566 * z ** 3)); // the normal distribution, within 0.0002
  const [ours, theirs] = [a, b].map((player) => core.club.get(player.team_id)?.known_from);
  const isFar = Math.abs(z) < 1.96 && core.barely_connected.some((row) => row.league === ours && row.others.includes(theirs));
  const canTell = !(isFar || a.is_guess || b.is_guess);
  return { difference, low: difference - 1.96 * error, high: difference + 1.96 * error, chance, canTell, answer: canTell ? percent(chance) : "cannot tell" };
}
