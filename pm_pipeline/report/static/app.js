// Choosing the page from the address.
const CREDITS = { wyscout: "Wyscout data: Pappalardo et al., Scientific Data 6:236 (2019), CC BY 4.0.", statsbomb: "Data from StatsBomb.",
  transfermarkt: "Transfermarkt's data, through dcaribou/transfermarkt-datasets.", espn: "Data from ESPN.", "api-football": "Data from API-Football." };
const PAGES = new Map(Object.entries({
  shortlist: shortlistPage, player: playerPage, club: clubPage, leagues: leaguesPage, years: yearsPage, matches: matchesPage, match: matchPage, trust: trustPage,
}));

async function showPage() {
  const hash = location.hash, [, name = "shortlist", id = ""] = hash.split("/"), main = document.querySelector("main");
  delete main.dataset.page;
  try {
    const content = await PAGES.get(name)?.(decodeURIComponent(id));
    if (location.hash !== hash) return;
    main.querySelectorAll(".js-plotly-plot").forEach((old) => Plotly.purge(old));
    main.replaceChildren(h("div", {}, content ?? [h("h1", {}, "Not found"), lead("This report has no such page.")]));
    document.title = `${main.querySelector("h1").textContent} · Plus-minus ratings`;
    for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
    scrollTo(0, 0);
    await drawCharts();
    main.dataset.page = name;
  } catch (error) {
    main.replaceChildren(h("p", {}, error.message));
    throw error;
  }
}

// Counted when the page is read, which may be long after it was made.
function ageOf({ feed, last_date }) {
  const days = Math.floor((Date.now() - Date.parse(last_date)) / 864e5);
  const what = { valuations: "The last market value", odds: "The last match with odds" }[feed] ?? `The last match from ${feed}`;
  return `${what} is of ${last_date}, ${new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-days, "day")}.`;
}

loadCore().then(() => {
  const { fit, troubled } = core;
  const links = { shortlist: "Shortlist", leagues: core.leagues.length && "Leagues", years: core.years.length && "Players of the year", matches: "Matches", trust: "Can I trust it?" };
  document.querySelector("nav").append(...Object.entries(links).filter(([, title]) => title).map(([name, title]) => h("a", { href: `#/${name}` }, title)));
  document.querySelector("#warnings").append(h("div", {},
    fit.is_simulated && h("p", {}, "Simulated data: none of these players, clubs or matches exists."),
    troubled.length > 0 && h("p", {}, `Out of date or missing, because a file could not be read: ${pluck(troubled, "partition").join(", ")}.`)));
  const made = `Made on ${fit.published_at.slice(0, 10)} by pm-pipeline ${fit.release}.`;
  const credits = Object.entries(CREDITS).filter(([feed]) => core.feeds.some((row) => row.feed === feed));
  document.querySelector("footer").append([fit.rating_date ? `Ratings from matches before ${fit.rating_date}.` : "Nothing could be rated.", ...core.feeds.map(ageOf), made, ...credits.map(([, credit]) => credit)].join(" "));
  addEventListener("hashchange", showPage);
  showPage();
});
