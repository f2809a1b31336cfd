// How far the ratings can be trusted.
const TESTS = { split_half: "Alternate matches", next_year: "Next year", changed_club: "After a move" };
const PLAYER_TESTS = {
  lineups: ["Do the ratings know what team news means?", "Prices move when the line-ups come out. This is how that move correlates with the ratings of "
    + "those who came in and went out. Counting their recent starts is the figure to beat.", "Correlation"],
  signings: ["Do signings deliver what their ratings promise?", "The change in a club's level for each goal that its summer's arrivals promised. "
    + "It should be 1, within about two standard errors.", "Slope"],
};
const TERMS = {
  Backtest: "Forecasting past matches with only what was known before each.",
  "Brier score": "The squared error of the three chances given to a match, from 0 for certain and right to 2 for certain and wrong.",
  "Log loss, ranked probability": "Two other such scores. The first punishes confident misses more, and the second counts a draw as nearer to a win than a loss is.",
  "95% interval": "The range that should hold the truth 19 times in 20. A gap whose interval crosses zero is within chance.",
  "Standard error": "About a quarter of the width of a 95% interval.",
  "Base rates": "Giving every match the usual shares of home wins, draws and away wins.",
  Elo: "A rating of clubs that moves with each result, and knows nothing of players.",
  "Clubs alone": "Impact's own model, without knowing who played.",
  "pm, xgpm, xppm": "The paper's plus-minus ratings, from goals, expected goals and expected points.",
  Correlation: "How closely two things rise together, from 0 for not at all to 1 for perfectly.",
  Calibrated: "Things given a 30% chance happen 30% of the time, and likewise at every other chance.",
  "Penalty, half-life": "How hard ratings are pulled toward average, and the days after which a match counts half.",
  xG: "Expected goals: the chance that a shot like this one is scored.",
};
const spaced = (name) => name.replaceAll("_", " ");

async function trustPage() {
  const data = await loadTables("trust"), grid = data.tuning_grid.filter((point) => point.brier != null && point.penalty != null);
  const curve = (rows, x, y, name) => ({ x: pluck(rows, x), y: pluck(rows, y), name, mode: "lines+markers" });
  const bands = (model) => data.forecast_calibration.filter((band) => band.model === model && band.forecasts >= 20);
  const rejected = data.league_seasons.reduce((sum, season) => sum + season.rejected, 0);
  return [
    h("h1", {}, "Can I trust it?"),
    h("div", { className: "verdict", id: "verdict" }, verdict(data).map((words) => h("p", {}, words))),
    lead("Ratings are tested by forecasting matches that they have not seen, and by whether separate matches tell the same story about a player. The terms are explained at the end."),
    data.notes.map((row) => h("p", {}, row.note)),
    backtestSection(data.backtest_scores),
    columns(
      data.forecast_calibration.length > 0 && section("Are the forecasts calibrated?", "On the grey line, a result given 30% happens 30% of the time.",
        calibrationChart(["impact", "elo", "bet365"].filter((model) => bands(model).length).map((model) => curve(bands(model), "stated", "observed", nameOf(model))), "Chance given")),
      data.xg_calibration.length > 0 && section("Is xG calibrated?", "Each shot is scored by a model that never saw its match.",
        calibrationChart([{ ...curve(data.xg_calibration, "xg", "scored", "xG"), showlegend: false }], "xG")),
    ),
    Object.entries(PLAYER_TESTS).map(([test, words]) => playerTestSection(data.player_tests.filter((row) => row.test === test), ...words)),
    data.reliability.length > 0 && section("Do separate matches agree about a player?",
      "Correlations between two fits. Copying a club's level agrees overall, so the figure within clubs is the harder test.",
      table(data.reliability, [text("test", "Test", { show: (test) => TESTS[test] }), text("model", "Rating", { show: nameOf }), number("players", "Players", whole, WIDE),
        number("correlation", "Overall", fixed(2)), number("within_clubs", "Within clubs", fixed(2))])),
    grid.length > 0 && section("How the settings were chosen", "Brier scores by penalty, with a line for each half-life in days. The black dot is in use.",
      columns(distinct(grid, "model").map((model) => tuningChart(grid.filter((point) => point.model === model))))),
    data.xg_scores.length > 0 && xgSection(data.xg_scores),
    section("How fresh is the data?", "Each league and season, with its latest match.", table(data.league_seasons, [text("partition", "League and season"), text("state", "State"),
      number("loaded", "Loaded", whole), number("rejected", "Rejected", whole, WIDE),
      ...(data.league_seasons.some((row) => row.without_xg) ? [number("without_xg", "Shots left out", whole, WIDE)] : []),
      number("waiting", "Waiting", whole, WIDE), number("last_date", "Latest", blankOr(String))], { page: 15 })),
    section("Rejected matches", rejected ? `Left out as unsound: ${whole(rejected)}.` : "None.",
      rejected > 0 && table(data.rejected, [text("match_id", "Match"), text("league", "Competition", WIDE), text("reason", "Why")], { page: 10 })),
    section("Terms", null, h("dl", {}, Object.entries(TERMS).filter(([term]) => term !== "xG" || core.fit.has_shots).map(([term, meaning]) => [h("dt", {}, term), h("dd", {}, meaning)]))),
  ];
}

function verdict({ backtest_scores: scores, player_tests: tests }) {
  const rivals = ["base_rate", "elo", "club", "pm", "bet365", "pinnacle_closing"]
    .map((model) => scores.find((row) => row.model === model && row.scope === "all") ?? scores.find((row) => row.model === model && row.scope === "priced")).filter(Boolean);
  const named = (test) => new Intl.ListFormat("en-GB").format(rivals.filter(test).map((row) => nameOf(row.model)));
  const [beaten, ahead] = [named((row) => row.brier_gap_low > 0), named((row) => row.brier_gap_high < 0)], level = named((row) => row.brier_gap_low <= 0 && row.brier_gap_high >= 0);
  const regulars = core.players.filter((player) => player.is_active && player.minutes >= core.fit.usual_minutes), mean = (name) => sum(pluck(regulars, name)) / regulars.length;
  const [ours, counting] = ["ratings", "counting_starts"].map((measure) => tests.find((row) => row.model === "impact" && row.measure === measure));
  const margin = ours && counting && (ours.estimate - counting.estimate) / Math.hypot(ours.std_error, counting.std_error);
  return [
    rivals.length ? ["At forecasting matches: ", beaten && `impact is clearly better than ${beaten}. `, level && `${beaten ? "It" : "impact"} is level, within chance, with ${level}. `,
      ahead && `${beaten || level ? "It" : "impact"} is clearly worse than ${ahead}. `, rivals.some((row) => row.model === "bet365") && "Impact knows the line-ups here, and Bet365 does not."]
      : "There are too few matches to test the forecasts, so take these ratings as a first guess.",
    regulars.length > 0 && `At rating one player: a regular's impact is known to about ±${fixed(2)(1.96 * mean("std_error"))} goals per 90, and the best rates ${signed(2)(regulars[0].rating)}. `
      + "Use it to make a shortlist, and not to choose between neighbours on one.",
    margin != null && `At reading team news: it does ${margin > 1.96 ? "clearly better than" : margin < -1.96 ? "clearly worse than" : "about as well as"} counting each player's recent starts.`,
  ].filter(Boolean);
}

// Base rates are so far behind that they would squeeze every other gap to nothing.
function gapChart(scores) {
  const rows = scores.filter((row) => !["impact", "base_rate"].includes(row.model)), colour = (row) => (row.low > 0 ? BLUE : row.high < 0 ? ORANGE : "#5b6675");
  const trace = (row) => ({ x: [row.brier_gap], y: [escaped(nameOf(row.model))], mode: "markers", marker: { size: 10, color: colour(row) }, hoverinfo: "x",
    error_x: { array: [row.high - row.brier_gap], arrayminus: [row.brier_gap - row.low], color: colour(row), thickness: 3, width: 0 } });
  return chart(rows.map(trace), { x: { title: "Gap to impact", rangemode: "tozero", tickformat: "+.3f", hoverformat: "+.4f", zerolinecolor: "#1b2430" },
    y: { autorange: "reversed", ticksuffix: " " }, height: 70 + 34 * rows.length, showlegend: false });
}

function backtestSection(scores) {
  if (!scores.length) return section("Backtest", "There are too few matches for one yet.");
  const titles = { all: "All matches", priced: "Matches that bookmakers priced", with_shots: "Matches with shots", cups: "Cup ties" };
  const scopeOf = (scope) => scores.filter((row) => row.scope === scope).map((row) => ({ ...row, low: row.brier_gap_low, high: row.brier_gap_high }));
  const isRepeat = (scope) => scope === "all" && scopeOf("priced")[0]?.matches === scopeOf("all")[0].matches;
  return section("Backtest", "Brier scores of forecasts made before each match; lower is better. The gap is to impact: a bar wholly right of the line is a clear win for impact, and one wholly left a clear loss.",
    Object.keys(titles).filter((scope) => scopeOf(scope).length && !isRepeat(scope)).map((scope) => [
      h("h3", {}, `${titles[scope]} (${whole(scopeOf(scope)[0].matches)})`), columns(gapChart(scopeOf(scope)), table(scopeOf(scope), [
      text("model", "Forecaster", { show: nameOf }), number("brier", "Brier", fixed(4)), number("brier_gap", "Gap", signed(4)),
      number("log_loss", "Log loss", fixed(4), WIDE), number("rps", "Ranked probability", fixed(4), WIDE)]))]));
}

function playerTestSection(rows, title, words, heading) {
  return rows.length > 0 && section(title, words, table(rows, [text("model", "Rating", { show: nameOf }), text("measure", "Measure", { show: spaced }),
    number("cases", "Cases", whole, WIDE), number("estimate", heading, fixed(2)), number("std_error", "Standard error", fixed(2))]));
}

function tuningChart(points) {
  const trace = (rows, more) => ({ x: pluck(rows, "penalty"), y: pluck(rows, "brier"), ...more });
  const lines = distinct(points, "half_life_days").map((days) => trace(points.filter((point) => point.half_life_days === days), { name: String(days), mode: "lines" }));
  const chosen = trace(points.filter((point) => point.is_chosen), { mode: "markers", marker: { color: "#000", size: 9 }, showlegend: false, name: "in use" });
  const tickvals = distinct(points, "penalty").map((penalty) => +penalty.toPrecision(2));
  return chart([...lines, chosen], { x: { type: "log", title: `Penalty of ${points[0].model}`, tickvals }, height: 240 });
}

function xgSection(scores) {
  const types = distinct(scores, "shot_type"), families = distinct(scores, "family");
  const rows = families.map((family) => ({ family, ...Object.fromEntries(scores.filter((row) => row.family === family).map((row) => [row.shot_type, row.brier])) }));
  return section("The xG models", `Brier scores on unseen shots; lower is better.${families.length < 5 ? " To compare all four families, run plusminus study." : ""}`,
    table(rows, [text("family", "Family", { show: spaced }), ...types.map((type) => number(type, spaced(type), fixed(4)))]));
}
