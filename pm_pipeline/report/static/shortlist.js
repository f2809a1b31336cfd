// The shortlist, and the search for players and clubs.
const DOWNLOADED = ["player_id", "name", "team", "league", "position", "role", "age", "minutes", "rating", "low", "high", "offence", "defence",
  "beyond_club", "value_eur", "usual_value_eur", "verdict", "contract_end", "last_played", "is_guess", "comparison_group"];
const NAMED = 5;

function shortlistPage() {
  const results = h("div"), tally = h("span", { id: "tally", role: "status" }), notices = h("div", { id: "notices" });
  const box = remembered(searchBox("search", "Player or club"), "", draw), sieve = playerFilters(draw);
  const orders = [["-offence", "Offence"], ["-defence", "Defence"], ["-beyond_club", "Impact beyond the club"], core.players.some((player) => player.cheapness) && ["-cheapness", "Cheapness"]];
  const order = choice("sort", orders.filter(Boolean), "Impact"), other = h("option", { hidden: true }, "A column");
  const showOrder = () => (order.value = other.value = chosen("sort") ?? "");
  order.append(other);
  showOrder();
  let listed = [];

  function draw() {
    const typed = box.value.trim(), found = findPlayers(typed), clubs = typed ? findClubs(typed) : [];
    listed = sieve.apply(found);
    const kept = new Set(listed), hidden = typed ? found.filter((player) => !kept.has(player)) : [];
    const some = (links, count) => [between(links, ", "), count > NAMED && ` and ${whole(count - NAMED)} more`, ". "];
    fill(notices,
      clubs.length > 0 && h("p", {}, "Clubs: ", some(clubs.slice(0, NAMED).map((club) => clubLink(club.team_id)), clubs.length)),
      hidden.length > 0 && caution("The filters hide ", some(hidden.slice(0, NAMED).map((player) => playerLink(player.player_id)), hidden.length),
        h("button", { onclick: () => (sieve.lift(), box.focus()) }, "Lift the filters")));
    fill(tally, `${whole(listed.length)} of ${whole(core.players.length)} players`);
    fill(results, listed.length ? table(listed, playerColumns(listed), { key: "sort", onSort: showOrder })
      : !hidden.length && !clubs.length && lead(typed ? "No player or club has that name." : "Nobody fits. Try fewer minutes, or fewer filters."));
  }

  draw();
  return [
    h("h1", {}, "Shortlist"),
    lead("Impact is the goals per 90 minutes that a player adds over an average player. Where two bars overlap widely, the data does not settle who is better."),
    core.fit.groups > 1 && aside(GROUPS_NOTE),
    filters(field("Search", box), field("Sort by", remembered(order, "", draw)), sieve.fields),
    notices,
    h("div", { className: "bar" }, tally, h("button", { onclick: () => download(inOrder(listed, "sort")) }, "Download this list")),
    results,
    aside(core.fit.words.window),
    core.fit.has_values && aside("Cheap and dear are against the usual value. ", core.fit.words.value_caution),
  ];
}

function download(players) {
  // The apostrophe stops a spreadsheet from running a name such as =1+1.
  const cell = (value) => typeof value === "string" ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`
    : typeof value === "number" ? +value.toFixed(4) : (value ?? "");
  const lines = [DOWNLOADED, ...players.map((player) => DOWNLOADED.map((name) => cell(player[name])))];
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\r\n")], { type: "text/csv" }));
  h("a", { href, download: core.fit.is_simulated ? "simulated-shortlist.csv" : "shortlist.csv" }).click();
}
