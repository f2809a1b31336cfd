// Choosing the page from the address.
const CREDITS = { wyscout: "Wyscout data: Pappalardo et al., Scientific Data 6:236 (2019), CC BY 4.0.", statsbomb: "Data from StatsBomb.",
  transfermarkt: "Transfermarkt's data, through dcaribou/transfermarkt-datasets.", espn: "Data from ESPN.", "api-football": "Data from API-Football." };
const PAGES = new Map(Object.entries({
  shortlist: shortlistPage, player: playerPage, compare: comparePage, replace: replacePage, brief: briefPage, clubs: clubsPage, club: clubPage,
  leagues: leaguesPage, fixtures: fixturesPage, season: seasonPage, years: yearsPage, matches: matchesPage, match: matchPage, trust: trustPage,
}));
let latestVisit;

async function showPage() {
  const visit = (latestVisit = here()), main = document.querySelector("main");
  delete main.dataset.page;
  try {
    const content = await PAGES.get(visit.page)?.(visit.id);
    if (visit !== latestVisit) return;
    main.querySelectorAll(".js-plotly-plot").forEach((old) => Plotly.purge(old));
    fill(main, h("div", {}, content ?? notFound(visit)));
    document.title = `${main.querySelector("h1").textContent} · Plus-minus ratings`;
    for (const each of document.querySelectorAll("nav a")) each.ariaCurrent = each.hash === `#/${visit.page}` ? "page" : null;
    scrollTo(0, history.state?.scrollY ?? 0);
    await drawCharts();
    main.dataset.page = visit.page;
  } catch (error) {
    fill(main, h("p", {}, error.message));
    throw error;
  }
}

function notFound({ page, id }) {
  const what = { player: "player", replace: "player", brief: "player", club: "club", match: "match", season: "league" }[PAGES.has(page) && page];
  const near = id.trim() ? [...findPlayers(id).map((player) => playerLink(player.player_id)), ...findClubs(id).map((club) => clubLink(club.team_id))].slice(0, NAMED) : [];
  return [
    h("h1", {}, "Not found"),
    lead(what ? `This report has no ${what} “${id}”. It covers the ${core.fit.window_days} days before ${core.fit.rating_date}, so the address may be from another report.` : `This report has no page “${page}”.`),
    near.length > 0 && h("p", {}, "Did you mean ", between(near, ", "), "?"),
    h("p", {}, "Search the ", link(address("shortlist"), "players"), ", ", link(address("clubs"), "clubs"), " or ", link(address("matches"), "matches"), "."),
  ];
}

// Counted when the page is read, which may be long after it was made.
function ageOf({ feed, last_date }) {
  const days = Math.floor((Date.now() - Date.parse(last_date)) / 864e5);
  const what = { valuations: "The last market value", odds: "The last match with odds" }[feed] ?? `The last match from ${feed}`;
  return `${what} is of ${last_date}, ${new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-days, "day")}.`;
}

loadCore().then(() => {
  const { fit, troubled } = core;
  const links = { shortlist: "Shortlist", compare: "Compare", clubs: "Clubs", leagues: core.leagues.length && "Leagues", fixtures: fit.has_fixtures && "Fixtures",
    season: core.seasons.some((each) => each.is_simulated) && "Final tables", years: core.years.length && "Players of the year", matches: "Matches", trust: "Can I trust it?" };
  document.querySelector("nav").append(...Object.entries(links).filter(([, title]) => title).map(([name, title]) => h("a", { href: `#/${name}` }, title)));
  document.querySelector("#warnings").append(h("div", {},
    fit.is_simulated && h("p", {}, "Simulated data: none of these players, clubs or matches exists."),
    troubled.length > 0 && h("p", {}, `Out of date or missing, because a file could not be read: ${pluck(troubled, "partition").join(", ")}.`)));
  const made = `Made on ${fit.published_at.slice(0, 10)} by pm-pipeline ${fit.release}.`;
  const credits = Object.entries(CREDITS).filter(([feed]) => core.feeds.some((row) => row.feed === feed));
  document.querySelector("footer").append([fit.rating_date ? `Ratings from matches before ${fit.rating_date}.` : "Nothing could be rated.", ...core.feeds.map(ageOf), made, ...credits.map(([, credit]) => credit)].join(" "));
  addEventListener("click", () => history.replaceState({ scrollY }, ""), true); // for Back
  addEventListener("hashchange", showPage);
  showPage();
});
