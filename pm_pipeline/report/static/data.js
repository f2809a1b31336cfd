// Loading the report's data. Each data file is a script that adds its tables to `received`.
const received = {};
const loading = {};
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

async function loadTables(name) {
  await loadScript(`data/${name}`);
  return Object.fromEntries(Object.entries(received[name]).map(([table, columns]) => [table, table === "fit" ? columns : rowsOf(columns)]));
}

// The rows about one player, club or match.
async function loadDetail(kind, key) {
  const tables = await loadTables(`${kind}-${Math.floor(key / core.fit.per_file[kind])}`);
  return Object.fromEntries(Object.entries(tables).map(([name, rows]) => [name, rows.filter((row) => row.key === key)]));
}

async function loadCore() {
  core = await loadTables("core");
  for (const player of core.players) {
    player.low = player.rating - 1.96 * player.std_error;
    player.high = player.rating + 1.96 * player.std_error;
  }
  core.player = new Map(core.players.map((player) => [player.player_id, player]));
  core.club = new Map(core.clubs.map((club) => [club.team_id, club]));
}

function fold(text) {
  return text.normalize("NFD").replace(/[\u0300-\u036f'’]/g, "").toLowerCase();
}

// A test of whether every word typed is in a row's text.
function matching(typed, textOf) {
  const words = fold(typed).split(/[\s.\-]+/).filter(Boolean);
  return (row) => words.every((word) => (row.folded ??= fold(textOf(row))).includes(word));
}

const isNamed = (typed) => matching(typed, (player) => `${player.name} ${player.search_name}`);

const OTHER_FORECASTERS = { bet365: "Bet365", pinnacle_closing: "Pinnacle at closing", impact_own_minutes: "Impact, own minutes alone" };
const nameOf = (name) => core.models.find((row) => row.model === name)?.label ?? OTHER_FORECASTERS[name] ?? name;
