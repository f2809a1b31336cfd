// The list of clubs, and one club with its squad.
function clubsPage() {
  const results = h("div"), box = remembered(searchBox("search", "Club"), "", draw), clubs = core.clubs.toSorted((a, b) => b.strength - a.strength);
  const league = remembered(choice("league", distinct(clubs, "league").sort(COLLATOR.compare), "All"), "", draw);

  function draw() {
    const isListed = (club) => (league.value ? club.league === league.value : true) && (club.is_present || box.value.trim() || !core.clubs.some((each) => each.is_present));
    const found = findClubs(box.value, clubs), rows = found.filter(isListed);
    fill(results, rows.length ? table(rows, [text("label", "Club", { show: (_, club) => clubLink(club.team_id) }), text("league", "League"), number("strength", "Strength", signed(2)),
      core.fit.groups > 1 && number("comparison_group", "Group", whole)], { key: "sort" }) : lead(found.length ? "The league filter hides every such club." : "No club has that name."));
  }

  draw();
  return [
    h("h1", {}, "Clubs"),
    lead("A club's strength is the goal difference per 90 that its usual line-up would have against an average side. A search also finds clubs that have left these leagues, or are known only from cups."),
    core.fit.groups > 1 && aside(GROUPS_NOTE),
    filters(field("Search", box), field("League", league)),
    results,
  ];
}

async function clubPage(id) {
  const club = core.club.get(id);
  if (!club) return null;
  const [{ roles, members, pairs }, matches] = await Promise.all([loadDetail("clubs", club.key), loadMatches()]);
  const squad = members.map((member) => ({ ...core.player.get(member.player_id), p_start: member.p_start }));
  const clear = pairs.filter((pair) => pair.low > 0 || pair.high < 0).length, member = (name, title) => text(name, title, { show: (player) => playerLink(player) });
  return [
    h("h1", {}, club.label),
    lead(club.league ?? "Known only from cups or internationals", core.seasons.some((each) => each.league === club.league && each.is_simulated) && [" · ", link(address("season", club.league), "The final table's odds")]),
    squad.length ? [
      rolesSection(roles, squad),
      section("Squad", ["Those who have lately played for it, and have not left. ", link(address("shortlist", "", { club: id, minutes: "", stopped: "yes" }), "The shortlist has those who have stopped.")],
        table(squad.toSorted((a, b) => b.rating - a.rating), [...playerColumns(squad, false), number("p_start", "Expected starts", percent, WIDE),
          text("key", "", { show: (_, player) => link(address("replace", player.player_id), "Replace"), isUnsorted: true })])),
    ] : h("p", {}, "Nobody is still playing for it in this data."),
    pairs.length > 0 && section(
      "Pairings",
      `Synergy is what two add together beyond their own ratings, in goals per 90. ${clear || "None"} of these ${pairs.length} pairs stand clear of chance.`,
      table(pairs, [member("player_id", "Player"), member("partner_id", "With"), number("minutes", "Minutes", whole, WIDE),
        number("synergy", "Synergy", signed(3)), intervalColumn(pairs, "synergy")], { page: 10 })),
    section("Matches", "Latest first.", matchTable(matches.filter((match) => match.home_team_id === id || match.away_team_id === id), 10)),
  ];
}

// The `squad` is in order of giving way.
function rolesSection(roles, squad) {
  const weakest = roles.find((role) => role.is_weakest), leaver = weakest && squad.find((player) => player.place === weakest.role);
  return section("Where it is weak", "Each role against the same role in the league, in goals per 90 for each player. Players count by their expected share of starts, "
    + `and depth counts those with ${core.fit.few_minutes} minutes. A role is ranked among the clubs that usually field it.`,
  weakest && h("p", { className: "verdict" }, `The weakest role is ${core.fit.role_names[weakest.role]} (${weakest.role}), at ${signed(2)(weakest.gap)}. `,
    weakest.low < 0 && weakest.high > 0 && "That is within chance of the league's average. ", link(address("replace", leaver.player_id), `Who could replace ${leaver.name}?`)),
  table(roles, [text("role", "Role"), number("rating", "Impact", signed(2), WIDE), number("gap", "Gap", signed(2)), intervalColumn(roles, "gap"),
    number("rank", "In league", blankOr((rank, role) => `${rank} of ${role.clubs}`)), number("depth", "Depth", whole), number("age", "Age", whole),
    text("first_choices", "First choices", { show: (names) => names.join(", "), isUnsorted: true, ...WIDE })]));
}
