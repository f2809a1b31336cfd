"""Short hand-written matches, as plain tables. Players are H1, H2, … and A1, A2, …; the first eleven start."""

import datetime as dt

import polars as pl


def match(*events, number=1, score=None, starters=11):
    """Events are (minute, type, player) or (minute, type, player, entrant)."""
    rows = [
        (str(number), str(minute), "home" if who[0] == "H" else "away", kind, who, *(rest or [None]))
        for minute, kind, who, *rest in events
    ]
    goals = [sum(kind == "goal" and who[0] == side for _, kind, who, *_ in events) for side in "HA"]
    listing = {
        "match_id": str(number),
        "league": "Simulated League",
        "season": "2023-24",
        "date": dt.date(2024, 3, number),
    }
    listing |= {"home_team": "Simulated H", "away_team": "Simulated A"} | dict(
        zip(("home_goals", "away_goals"), score or goals, strict=True)
    )
    lineups = [
        {
            "match_id": str(number),
            "side": side,
            "player_id": f"{side[0].upper()}{n}",
            "player_name": f"Simulated {side} {n}",
            "starter": True,
        }
        for side in ("home", "away")
        for n in (range(1, starters + 1) if isinstance(starters, int) else starters)
    ]
    columns = dict.fromkeys(("match_id", "minute", "side", "type", "player_id", "player_in_id"), pl.String)
    return {
        "matches": pl.DataFrame([listing]),
        "lineups": pl.DataFrame(lineups),
        "events": pl.DataFrame(rows, columns, orient="row"),
    }


def together(*matches):
    return {name: pl.concat(each[name] for each in matches) for name in matches[0]}


def changed(tables, name, where, **cells):
    """With other cells, as text, in the rows of one table that meet a condition."""
    frame = tables[name].cast(pl.String)
    frame = frame.with_columns(pl.lit(None, pl.String).alias(column) for column in cells if column not in frame)
    new = {column: cell if isinstance(cell, pl.Expr) else pl.lit(cell, pl.String) for column, cell in cells.items()}
    return tables | {
        name: frame.with_columns(
            pl.when(where).then(cell).otherwise(column).alias(column) for column, cell in new.items()
        )
    }


def reasons(frames, outcome="rejected"):
    """By match, without the feed's prefix."""
    rows = frames["rejected_matches"] if outcome == "rejected" else frames["match_findings"].filter(outcome=outcome)
    return {match_id.partition(":")[2]: reason for match_id, reason in rows.select("match_id", "reason").rows()}
