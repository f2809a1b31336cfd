// The filters that lists of players share. Each is offered only where the data can answer it.
const LINES = ["GK", "DF", "MF", "FW"], ROLES = ["CB", "FB", "DM", "CM", "AM", "W", "CF"];
const placeName = (code) => `${code}, ${core.fit.role_names[code]}`;
const clubOptions = (clubs) => clubs.map((club) => [club.team_id, club.label]).sort((a, b) => COLLATOR.compare(a[1], b[1]));

function playerFilters(redraw, { usualPosition = "", without = [] } = {}) {
  const { fit } = core, count = (name) => h("input", { name, type: "number", min: 0, step: "any" });
  const positions = [...LINES, ...(fit.has_roles ? ROLES : [])].map((code) => [code, placeName(code)]);
  const clubs = choice("club", [], "All");
  const listClubs = () => {
    const league = chosen("league"), listed = core.clubs.filter((club) => !league || club.league === league || club.team_id === chosen("club"));
    fill(clubs, [...choice("club", clubOptions(listed), "All").children]).value = chosen("club") ?? "";
  };
  listClubs();
  const all = [
    ["League", choice("league", distinct(core.players, "league").sort(COLLATOR.compare), "All"), (player, league) => player.league === league],
    ["Club", clubs, (player, id) => player.team_id === id],
    core.players.some((player) => player.position) && ["Position", choice("position", positions, "All"),
      (player, code) => (LINES.includes(code) ? player.position : player.role) === code, usualPosition],
    fit.has_ages && ["Youngest age", count("youngest"), (player, age) => player.age != null && player.age >= age],
    fit.has_ages && ["Oldest age", count("oldest"), (player, age) => player.age != null && player.age <= age],
    fit.has_values && ["Highest value, €m", count("budget"), (player, millions) => player.value_eur != null && player.value_eur <= 1e6 * millions],
    fit.has_contracts && ["Contract ends by", h("input", { name: "contract", type: "date" }), (player, day) => player.contract_end != null && player.contract_end <= day],
    ["Fewest minutes", count("minutes"), (player, minutes) => player.minutes >= minutes, String(fit.usual_minutes ?? 0)],
    ["Also those who have stopped", h("input", { name: "stopped", type: "checkbox" }), null],
  ].filter((each) => each && !without.includes(each[1].name));
  const changed = () => (listClubs(), redraw());

  return {
    fields: all.map(([label, control, , usual = ""]) => field(label, remembered(control, usual, changed))),
    apply(players) {
      const tests = all.filter(([, control, test]) => test && control.value).map(([, control, test]) => [test, control.value]), keepsAll = chosen("stopped");
      return players.filter((player) => (keepsAll || player.is_active) && tests.every(([test, value]) => test(player, value)));
    },
    lift() {
      for (const [, control] of all) {
        Object.assign(control, control.type === "checkbox" ? { checked: true } : { value: "" });
        control.dispatchEvent(new Event("input"));
      }
    },
  };
}
