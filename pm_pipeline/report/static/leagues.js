// The leagues, and the players of the year.
function leaguesPage() {
  const groups = distinct(core.leagues, "comparison_group");
  const group = (number_) => {
    const leagues = core.leagues.filter((league) => league.comparison_group === number_), title = groups.length > 1 && h("h2", {}, `Group ${number_}`);
    if (leagues.length === 1) return [title, h("p", {}, `${leagues[0].league} is connected to no other league, so its strength is not known.`)];
    const isOpen = Math.max(...pluck(leagues, "best_rank")) <= Math.min(...pluck(leagues, "worst_rank"));
    const ranks = (best, row) => (best === row.worst_rank ? String(best) : `${best} to ${row.worst_rank}`);
    return [title, isOpen && h("p", {}, "No firm ranking: too few matches and transfers connect these leagues."), table(leagues, [
      text("league", "League"), number("strength", "Per player", signed(3)), intervalColumn(leagues, "strength"),
      number("per_team", "Per team", signed(2), WIDE), number("best_rank", "Could rank", ranks)])];
  };
  return [
    h("h1", {}, "Leagues"),
    lead("A league's strength is how many goals per 90 its average player adds over the average league's. Only cup ties and players who move can show it."),
    groups.length > 1 && aside(GROUPS_NOTE),
    groups.map(group),
  ];
}

function yearsPage() {
  const targets = core.fit.models.includes("xgpm") ? "goals, expected goals and expected points" : "goals and expected points";
  return [
    h("h1", {}, "Players of the year"),
    lead(`The paper's award: a player's plus-minus by ${targets}, each scaled from 0 to 1 and averaged, among those with 900 minutes in the year. `
      + "It compares players within their own leagues, and has no error bars."),
    columns(distinct(core.years, "year").map((year) => h("section", {}, h("h2", {}, String(year)), table(core.years.filter((row) => row.year === year), [
      number("rank", "#", whole), text("name", "Player", { show: (name, row) => playerLink(row.player_id, name) }), text("team", "Club"),
      number("score", "Score", fixed(3))], { page: 10 })))),
  ];
}
