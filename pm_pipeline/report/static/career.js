// Players' impact over time on one chart, with their moves and their projections.
const HISTORY_KEY = "Each point knows only the matches before it, and a diamond marks a move.";
const CAREER_KEY = `${HISTORY_KEY} The dashed line is the projection: its band holds the later rating 8 times in 10, if the player is still playing.`;
const Z_80 = 1.2816, MOST_BANDS = 2;

function careerChart(players, histories, height = 320) {
  const traces = players.flatMap((player, index) => careerTraces(player, histories[index], PALETTE[index % PALETTE.length], players.length));
  return chart(traces, { x: { type: "date" }, y: { title: "Goals per 90", rangemode: "tozero", hoverformat: "+.3f" }, height });
}

function careerTraces(player, history, color, company) {
  const name = escaped(player.name), shared = { name, legendgroup: player.player_id, showlegend: false };
  const past = (rows) => ({ ...shared, x: pluck(rows, "rating_date"), y: pluck(rows, "impact"), text: rows.map((row) => escaped(row.team)) });
  const moves = history.filter((row, index) => index && row.team_id !== history[index - 1].team_id);
  const years = player.future.map((_, ahead) => new Date(Date.parse(core.fit.rating_date) + ahead * 365.25 * 864e5).toISOString().slice(0, 10));
  const ahead = (z) => ({ ...shared, x: years, y: player.future.map((year) => year.rating + z * year.drift), mode: "lines" });
  const edge = { line: { width: 0 }, hoverinfo: "skip" }, isProjected = player.is_active && !player.is_guess;
  const interval = (sign) => history.map((row) => row.impact + sign * 1.96 * row.std_error), papers = core.fit.models.filter((model) => model !== "impact");
  return [
    company === 1 && [{ ...past(history), ...edge, mode: "lines", y: interval(-1) }, { ...past(history), ...edge, mode: "lines", y: interval(1), fill: "tonexty", fillcolor: `${GREY}22` }],
    isProjected && company <= MOST_BANDS && [{ ...ahead(-Z_80), ...edge }, { ...ahead(Z_80), ...edge, fill: "tonexty", fillcolor: `${color}22` }],
    isProjected && { ...ahead(0), line: { color, dash: "dash" } },
    { ...past(history), mode: history.length > 1 ? "lines" : "markers", line: { color }, marker: { color }, showlegend: true },
    { ...past(moves), meta: "moves", mode: "markers+text", textposition: moves.map((_, index) => (index % 2 ? "top center" : "bottom center")), cliponaxis: false,
      textfont: { size: 11, color }, marker: { color, symbol: "diamond", size: 11, line: { color: "#fff", width: 1 } } },
    company === 1 && papers.map((model, index) => ({ x: pluck(history, "rating_date"), y: pluck(history, model), name: model, visible: "legendonly", line: { color: PALETTE[index + 1] } })),
  ].flat().filter(Boolean);
}

const loadHistories = (players) => Promise.all(players.map(async (player) => (await loadDetail("players", player.key)).history));
