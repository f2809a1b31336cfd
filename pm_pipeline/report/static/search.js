// Finding players, clubs and matches, whatever the case and accents.
function fold(text) {
  const plain = String(text).normalize("NFC").replace(/[^\0-\x7f]/gu, (letter) => core.fit.plain_letters[letter] ?? letter);
  return plain.toLowerCase().replace(/['’]/g, "").replace(/[\s.,\-]+/g, " ").trim();
}

// The rows that hold every word typed: the very name first, then whole words, then their starts, then the rest.
function search(typed, rows, titleOf, moreOf = () => "") {
  const sought = fold(typed), words = sought.split(" ");
  if (!sought) return rows;
  const byCloseness = [[], [], [], []];
  for (const row of rows) {
    const text = (row.folded ??= ` ${fold(titleOf(row))} | ${fold(moreOf(row))} `);
    const has = (before, after) => words.every((word) => text.includes(before + word + after));
    if (has("", "")) byCloseness[text.startsWith(` ${sought} |`) ? 0 : has(" ", " ") ? 1 : has(" ", "") ? 2 : 3].push(row);
  }
  return byCloseness.flat();
}

const findPlayers = (typed) => search(typed, core.players, (player) => player.name, (player) => player.search_name);
const findClubs = (typed, clubs = core.clubs) => search(typed, clubs, (club) => club.team, (club) => club.league ?? "");

const searchBox = (name, placeholder, ariaLabel) => h("input", { name, type: "search", placeholder, ariaLabel });
