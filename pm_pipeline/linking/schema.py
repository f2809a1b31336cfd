"""The tables that say what is the same across feeds."""

from pm_pipeline.feeds.schema import KEEPER_SKILLS, MATCH_ID, PLAYER_ID
from pm_pipeline.table import DATE, FLOAT, INT, TEXT, Column, Table

RESULTS = ("home", "draw", "away")
OUTCOME_PROBABILITIES: dict[str, Column] = {
    "p_home": (FLOAT, "Probability of a home win"),
    "p_draw": (FLOAT, "Probability of a draw"),
    "p_away": (FLOAT, "Probability of an away win"),
}

LINKS = Table(
    "links",
    "One row per player, club, league or match that is known under another id",
    {
        "kind": (TEXT, "player, club, league or match"),
        "id": (TEXT, "The id in its own feed; for a league, its name"),
        "same_as": (TEXT, "The id that the other tables use"),
        "evidence": (TEXT, "Why the two are the same"),
    },
)
LINK_NOTES = Table("link_notes", "One row per row of links.csv that was not applied", {"note": (TEXT, "Why")})
ODDS = Table(
    "odds",
    "One row per match and bookmaker, with the margin removed",
    {"match_id": MATCH_ID, "bookmaker": (TEXT, "Who priced the match"), **OUTCOME_PROBABILITIES},
)
FIFA_LINKS = Table(
    "fifa_links",
    "One row per goalkeeper, if the home holds an EA FIFA table",
    {
        "player_id": PLAYER_ID,
        "name": (TEXT, "Their name in the match feed"),
        "status": (TEXT, "linked, doubtful (left unlinked) or not found"),
        "fifa_id": (TEXT, "The linked player, or the likeliest one if in doubt"),
        "fifa_name": (TEXT, "That player's name in the FIFA table"),
        "evidence": (TEXT, "What agrees"),
    },
)
KEEPER_RATINGS = Table(
    "keeper_ratings",
    "One row per linked goalkeeper and edition of EA FIFA",
    {
        "keeper_id": (TEXT, "The goalkeeper, under each id that a feed gives them"),
        "edition": (INT, "18 for FIFA 18, which belongs to 2017-18"),
        **{skill: (FLOAT, f"Goalkeeper {skill}, 0 to 100") for skill in KEEPER_SKILLS},
    },
)
FIFA_RATINGS = Table(
    "fifa_ratings",
    "One row per linked player and edition of EA FIFA",
    {
        "player_id": PLAYER_ID,
        "date": (DATE, "1 October of the edition's season, by when it was on sale"),
        "overall": (FLOAT, "Their overall rating, 0 to 100"),
    },
)
