// What has not been played: fixtures, and each league's final table.
async function fixturesPage() {
  const fixtures = (await loadTables("forecasts")).fixture_forecasts, results = h("div"), box = remembered(searchBox("search", "Club or date"), "", draw);
  const league = remembered(choice("league", distinct(fixtures, "league").sort(COLLATOR.compare), "All"), "", draw);
  const clubs = (_, match) => [clubLink(match.home_team_id, match.home_team), " v ", clubLink(match.away_team_id, match.away_team),
    match.is_barely_connected && h("span", { className: "tag", title: "Few matches or transfers connect their leagues" }, "unsure"), h("span", { className: "aside narrow-only" }, match.date)];

  function draw() {
    const rows = search(box.value, fixtures, (match) => `${match.home_team} ${match.away_team} ${match.date}`).filter((match) => !league.value || match.league === league.value);
    fill(results, rows.length ? table(rows, [text("date", "Date", WIDE), text("home_team", "Match", { show: clubs }), text("league", "Competition", WIDE),
      number("p_home", "Home", percent), number("p_draw", "Draw", percent), number("p_away", "Away", percent), number("likeliest_score", "Likeliest score", String, WIDE),
      number("p_over_2_5", "3 goals or more", percent, WIDE), number("p_both_score", "Both score", percent, WIDE)], { key: "sort" }) : lead("No such match is listed."));
  }

  draw();
  return [h("h1", {}, "Fixtures"), lead(`Every listed match that has not been played, from the expected line-ups and the matches before ${core.fit.rating_date}.`),
    filters(field("Search", box), field("Competition", league)), results];
}

async function seasonPage(name) {
  const format = name ? core.seasons.find((each) => each.league === name) : (core.seasons.find((each) => each.is_simulated) ?? core.seasons[0]);
  if (!format) return null;
  const rows = (await loadTables("forecasts")).season_forecasts.filter((row) => row.league === format.league);
  const league = Object.assign(choice("league", pluck(core.seasons, "league")), { value: format.league, oninput: () => (location.hash = address("season", league.value)) });
  const places = (chances) => h("div", { className: "places", role: "img", ariaLabel: "The chance of each place" },
    chances.map((chance, place) => h("i", { title: `${place + 1}: ${percent(chance)}`, style: `opacity:${0.04 + Math.sqrt(chance)}` })));
  return [
    h("h1", {}, "The final table"),
    lead(`${format.league} ${format.season}. ${format.note}`),
    filters(field("League", league)),
    rows.length > 0 && [
      table(rows, [text("team", "Club", { show: (team, row) => clubLink(row.team_id, team) }), number("played", "Played", whole, WIDE), number("points_now", "Points now", whole, WIDE),
        number("points", "Expected", whole), number("points_low", "80% range", (low, row) => `${whole(low)}–${whole(row.points_high)}`), number("p_first", "First", percent),
        text("p_places", "Each place, from first to last", { show: places, isUnsorted: true, ...WIDE })], { key: "sort" }),
      aside("Doubt about the ratings, and their drift, are included. Deductions and play-offs are not."),
    ],
  ];
}
