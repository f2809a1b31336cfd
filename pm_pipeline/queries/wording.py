"""Sentences that the commands, the brief and the report share. Each claims only what the data has."""

from typing import Any

from pm_pipeline.queries.lookup import Row

ROLE_NAMES = {"GK": "goalkeeper", "CB": "centre-back", "FB": "full-back", "DM": "defensive midfield"}
ROLE_NAMES |= {"CM": "central midfield", "AM": "attacking midfield", "W": "winger", "CF": "centre-forward"}
ROLE_NAMES |= {"DF": "defence", "MF": "midfield", "FW": "attack"}


def euros(value: float | None) -> str:
    if value is None:
        return ""
    return f"€{float(f'{value / 1e6:.3g}'):g}m" if value >= 999_500 else f"€{float(f'{value / 1e3:.2g}'):g}k"


def listing(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def parts(fit: dict[str, Any]) -> dict[str, tuple[str, str]]:
    """The label and meaning of each part of impact that the home can have."""
    play = [
        "share of minutes",
        *(["shots", "chances made"] if fit["has_shots"] else ["goals"]),
        *["age"] * fit["has_ages"],
    ]
    opinions = {"values": "market value", "fifa_ratings": "FIFA's rating", "odds": "earlier matches' odds"}
    used = [words for name, words in opinions.items() if fit[f"uses_{name}"]]
    found = {
        "from_league": ("League", "the level of the league"),
        "from_club": ("Club", "the share of the club's level that moves with a player"),
        "from_prior": ("Play and age" if fit["has_ages"] else "Play", listing(play)),
        "from_opinion": ("Outside opinion", listing(used)),
        "from_own_minutes": ("Own minutes", "how the side did with the player and without"),
    }
    return {name: each for name, each in found.items() if each[1]}


def window(fit: dict[str, Any]) -> str:
    return (
        f"Ratings are as of {fit['rating_date']}, for players with a match in the {fit['window_days']} days before it. "
        "Minutes count those days; impact also remembers earlier matches."
    )


def guess_basis(fit: dict[str, Any]) -> str:
    return "only a guess from the club" + " and any market value" * fit["uses_values"]


def value_caution(fit: dict[str, Any]) -> str:
    """For wherever a player is called cheap or dear."""
    return (
        "The usual value is what players of that impact, age and role cost, in that league, at a club of that level "
        "and with as much play. A market value is an estimate, and not a fee."
        + " Impact itself leans on market values, so it is not an independent opinion of them."
        * fit["uses_values"]
    )


def cautions(player: Row, fit: dict[str, Any]) -> list[str]:
    """About one row of a list of players."""
    found = {
        f"{player['name']} has played only {player['minutes']:,} minutes, so the rating is {guess_basis(fit)}.": player[
            "is_guess"
        ],
        f"{player['name']} has not played since {player['last_played']}.": not player["is_active"],
    }
    return [words for words, applies in found.items() if applies]
