// The shortlist. Its filters and order last while the report is open.
const shortlistState = { sortedBy: "rating", isDown: true, filters: null };
const DOWNLOADED = ["player_id", "name", "team", "league", "position", "age", "minutes", "rating", "low", "high", "offence", "defence", "comparison_group"];

function shortlistPage() {
  const filters = (shortlistState.filters ??= { minutes: String(core.fit.usual_minutes ?? 0) });
  const sorted = (rows, name) => distinct(rows, name).sort(COLLATOR.compare);
  const count = (name, step) => h("input", { name, type: "number", min: 0, step });
  const results = h("div"), tally = h("span", { id: "tally" }), clubs = choice("club", [], "All");
  let chosen = [];
  const form = h(
    "form", { className: "filters", onsubmit: (event) => event.preventDefault() },
    field("Search", h("input", { name: "search", type: "search", placeholder: "Name" })),
    field("League", choice("league", sorted(core.players, "league"), "All")),
    field("Club", clubs),
    distinct(core.players, "position").length > 0 && field("Position", choice("position", ["GK", "DF", "MF", "FW"], "All")),
    core.fit.has_ages && [field("Youngest age", count("youngest", 1)), field("Oldest age", count("oldest", 1))],
    field("Fewest minutes", count("minutes", 1)),
  );

  function listClubs() {
    const names = sorted(core.players.filter((player) => !filters.league || player.league === filters.league), "team");
    clubs.replaceChildren(...choice("club", names, "All").children);
    clubs.value = filters.club = names.includes(filters.club) ? filters.club : "";
  }

  function draw() {
    const { search = "", league, club, position, youngest, oldest, minutes } = filters, isSought = isNamed(search);
    chosen = core.players.filter((player) =>
      player.minutes >= Number(minutes) && (!league || player.league === league) && (!club || player.team === club)
      && (!position || player.position === position) && (!(youngest || oldest) || player.age != null)
      && (!youngest || player.age >= Number(youngest)) && (!oldest || player.age <= Number(oldest)) && isSought(player));
    tally.textContent = `${whole(chosen.length)} of ${whole(core.players.length)} players`;
    results.replaceChildren(chosen.length ? table(chosen, playerColumns(chosen), { state: shortlistState }) : lead("Nobody fits. Try fewer minutes, or fewer filters."));
  }

  form.oninput = ({ target }) => {
    filters[target.name] = target.value;
    if (target.name === "league") listClubs();
    draw();
  };
  listClubs();
  for (const control of form.elements) control.value = filters[control.name] ?? "";
  draw();
  return [
    h("h1", {}, "Shortlist"),
    lead("Impact is the goals per 90 minutes that a player adds over an average player. Where two bars overlap widely, the data does not settle who is better."),
    core.fit.groups > 1 && aside(GROUPS_NOTE),
    form,
    h("div", { className: "bar" }, tally, h("button", { onclick: () => download(chosen) }, "Download this list")),
    results,
  ];
}

function download(players) {
  // The apostrophe stops a spreadsheet from running a name such as =1+1.
  const cell = (value) => typeof value === "string" ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"` : value == null ? "" : +value.toFixed(4);
  const lines = [DOWNLOADED, ...players.map((player) => DOWNLOADED.map((name) => cell(player[name])))];
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\r\n")], { type: "text/csv" }));
  h("a", { href, download: core.fit.is_simulated ? "simulated-shortlist.csv" : "shortlist.csv" }).click();
}
