"""Each event reader beside kloppy, on the same real match."""

import io
import json
import zipfile

from kloppy import opta, statsbomb, statsperform, wyscout

from benchmarks.common import REAL_DATA, timed
from pm_pipeline.feeds.discovery.reading import read_delivery
from pm_pipeline.feeds.source import SourceFile

REPEATS = 7


def _fastest(work):
    return min(timed(work)[0] for _ in range(REPEATS))


def _one_wyscout_match(folder):
    """Our four files for one match, and the single document that kloppy wants."""
    source = REAL_DATA / "wyscout"
    match = json.loads(zipfile.ZipFile(source / "matches.zip").read("matches_World_Cup.json"))[0]
    events = json.loads(zipfile.ZipFile(source / "events.zip").read("events_World_Cup.json"))
    people = {player["wyId"]: player for player in json.loads((source / "players.json").read_bytes())}
    teams = {
        str(t["wyId"]): t
        for t in json.loads((source / "teams.json").read_bytes())
        if str(t["wyId"]) in match["teamsData"]
    }
    squads = {
        team: [people[named["playerId"]] for part in ("lineup", "bench") for named in data["formation"][part]]
        for team, data in match["teamsData"].items()
    }
    ours = {
        "matches": [match],
        "events": [event for event in events if event["matchId"] == match["wyId"]],
        "players": [player for squad in squads.values() for player in squad],
        "teams": list(teams.values()),
    }
    for role, content in ours.items():
        (folder / f"{role}.json").write_text(json.dumps(content))
    theirs = {
        "events": ours["events"],
        "teams": {key: {"team": team} for key, team in teams.items()},
        "players": {team: [{"playerId": p["wyId"], "player": p} for p in squad] for team, squad in squads.items()},
    }
    return {role: folder / f"{role}.json" for role in ours}, json.dumps(theirs).encode()


def compare_readers(folder):
    samples = REAL_DATA / "samples"
    f24, f7 = (next((samples / "opta").glob(f"{feed}-*")) for feed in ("f24", "f7"))
    bomb = {role: samples / "statsbomb" / role / "3753978.json" for role in ("events", "lineups")}
    wyscout_files, document = _one_wyscout_match(folder)
    cases = {
        "Opta": ("opta", {"events": f24, "summary": f7}, lambda: opta.load(f7, f24)),
        "StatsBomb": (
            "statsbomb",
            bomb | {"season": samples / "statsbomb/matches/2/27.json"},
            lambda: statsbomb.load(bomb["events"], bomb["lineups"]),
        ),
        "Wyscout": ("wyscout", wyscout_files, lambda: wyscout.load(io.BytesIO(document), data_version="V2")),
    }
    for spelling in ("json", "xml"):
        ma1, ma3 = (samples / "statsperform" / f"statsperform_event_{feed}.{spelling}" for feed in ("ma1", "ma3"))
        cases[f"Stats Perform {spelling.upper()}"] = (
            "statsperform",
            {"events": ma3, "summary": ma1},
            lambda ma1=ma1, ma3=ma3: statsperform.load_event(ma1, ma3),
        )
    rows = []
    for name, (provider, files, load) in cases.items():
        delivery = {role: [SourceFile(str(path))] for role, path in files.items()}
        ours, theirs = _fastest(lambda p=provider, d=delivery: read_delivery(p, p, d)), _fastest(load)
        rows.append((name, f"{1000 * ours:.0f}", f"{1000 * theirs:.0f}", f"{theirs / ours:.1f}"))
    return rows
