// Loading the report's data. Each data file is a script that adds its tables to `received`.
const received = {};
const loading = {}, parsed = {};
let core;

function loadScript(name) {
  return (loading[name] ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = `${document.body.dataset.files}/${name}.js`;
    script.onload = resolve;
    script.onerror = () => reject(new Error("Part of the report is missing. If it was refitted just now, reload the page."));
    document.head.append(script);
  }));
}

function rowsOf(columns) {
  const names = Object.keys(columns);
  return (columns[names[0]] ?? []).map((_, index) => {
    const row = { key: index };
    for (const name of names) row[name] = columns[name][index];
    return row;
  });
}

function loadTables(name) {
  const asRows = ([table, columns]) => [table, table === "fit" ? columns : rowsOf(columns)];
  return (parsed[name] ??= loadScript(`data/${name}`).then(() => Object.fromEntries(Object.entries(received[name]).map(asRows))));
}

// The rows about one player, club or match.
async function loadDetail(kind, key) {
  const tables = await loadTables(`${kind}-${Math.floor(key / core.fit.per_file[kind])}`);
  return Object.fromEntries(Object.entries(tables).map(([name, rows]) => [name, rows.filter((row) => row.key === key)]));
}

async function loadCore() {
  core = await loadTables("core");
  const namesakes = Map.groupBy(core.clubs, (club) => club.team);
  for (const club of core.clubs) {
    const alike = namesakes.get(club.team), isAlone = alike.filter((other) => other.known_from === club.known_from).length === 1;
    club.label = alike.length > 1 ? `${club.team} (${isAlone ? club.known_from : club.team_id})` : club.team;
  }
  for (const player of core.players) {
    player.low = player.rating - 1.96 * player.std_error;
    player.high = player.rating + 1.96 * player.std_error;
    player.place = player.role ?? player.position;
    player.cheapness = player.usual_value_eur && player.usual_value_eur / player.value_eur;
  }
  core.player = new Map(core.players.map((player) => [player.player_id, player]));
  core.club = new Map(core.clubs.map((club) => [club.team_id, club]));
}

// Gives each player a `future`: today and each year ahead, with the rating, its drift from today's, and `p_playing`.
const loadFutures = () => (core.futures ??= loadTables("futures").then(({ futures }) => {
  for (const { player_id, rating, std_error, p_playing } of futures) {
    const player = core.player.get(player_id), later = rating.map((each, year) => ({ rating: each, drift: std_error[year], p_playing: p_playing[year] }));
    player.future = [{ rating: player.rating, drift: 0, p_playing: 1 }, ...later];
  }
}));

const OTHER_FORECASTERS = { bet365: "Bet365", pinnacle_closing: "Pinnacle at closing", impact_own_minutes: "Impact, own minutes alone" };
const nameOf = (name) => core.models.find((row) => row.model === name)?.label ?? OTHER_FORECASTERS[name] ?? name;
