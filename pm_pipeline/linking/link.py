"""One corpus from all league-seasons and feeds, in which each match, player, club and league occurs once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import polars as pl

from pm_pipeline.checks.across import check_across
from pm_pipeline.checks.people import NAMESAKES, under_own_ids
from pm_pipeline.feeds.schema import FEED, MATCHES, MEMBERSHIPS, PEOPLE, PROFILES, REJECTED, SIDES, TRANSFERS, feed_in
from pm_pipeline.linking import players, squads
from pm_pipeline.linking.clusters import Link, feed_of, resolve, same_as
from pm_pipeline.linking.duplicates import duplicate_sides
from pm_pipeline.linking.fixtures import UNRATED_MATCHES, link_unrated
from pm_pipeline.linking.overrides import applicable, overrides_of
from pm_pipeline.linking.profiles import first_known, link_transfers, with_profiles, with_usual_roles
from pm_pipeline.linking.schema import LINK_NOTES, LINKS
from pm_pipeline.names import fold
from pm_pipeline.similarity import league_key
from pm_pipeline.stints.corpus import BY_MATCH, Corpus
from pm_pipeline.stints.schema import APPEARANCES, MATCH_FINDINGS, REJECTED_MATCHES, STINT_TABLES
from pm_pipeline.table import Frames

LINKED_TABLES = (
    MATCHES,
    REJECTED_MATCHES,
    MATCH_FINDINGS,
    PEOPLE,
    LINKS,
    NAMESAKES,
    LINK_NOTES,
    PROFILES,
    TRANSFERS,
    UNRATED_MATCHES,
)
# All that it needs of the stint tables, most of whose rows are about the play.
READ_TO_LINK = (
    *(table for table in STINT_TABLES if table.name not in BY_MATCH),
    APPEARANCES.part("match_id", "side", "player_id", "first_stint"),
)
PLAYER_COLUMNS = pl.selectors.by_name("player_id", "assist_player_id", require_all=False)


def link(frames: Frames, feed_preference: Sequence[str], overrides: pl.DataFrame) -> Frames:
    """The tables of `LINKED_TABLES`, from every league-season's `READ_TO_LINK`, and any profiles and memberships."""

    def rank(an_id: str) -> int:
        return [*feed_preference, feed_of(an_id)].index(feed_of(an_id))

    checked = check_across(frames)
    lineups = under_own_ids(frames["appearances"], checked.namesakes)
    corpus = Corpus.gathered(
        checked.matches, checked.people, lambda name: lineups if name == "appearances" else pl.DataFrame()
    )
    profiles, memberships, transfers = (
        frames.get(table.name, table.from_rows()) for table in (PROFILES, MEMBERSHIPS, TRANSFERS)
    )
    spells, played = (
        squads.spells_at_clubs(corpus, memberships),
        {*corpus.people["player_id"], *corpus.appearances["player_id"].unique()},
    )
    corpus = replace(corpus, people=with_profiles(corpus, profiles))
    overrides, notes = applicable(overrides, corpus, set(profiles["player_id"]))
    duplicates = duplicate_sides(corpus)
    same_players = [*players.by_lineups(corpus, duplicates), *players.by_birth_date(corpus.people)]
    alike = squads.alike_squads(corpus.people, spells, same_players)
    same_players += [link for find in (squads.by_club, squads.by_move) for link in find(corpus.people, spells, alike)]
    sides = corpus.sides()
    duplicate_clubs = duplicates.join(sides, on=["match_id", "side"]).join(
        sides, left_on=["match_id_other", "side_other"], right_on=["match_id", "side"], suffix="_other"
    )
    same_clubs = squads.same_clubs(alike, sides)
    league_ranks = dict(sides.select("league", FEED).unique().group_by("league").agg("feed").iter_rows())
    sizes = dict(sides["league"].value_counts().rows())
    leagues = resolve(
        [*_league_links(sides, duplicate_clubs), *squads.same_leagues(sides, same_clubs)],
        overrides_of(overrides, "league"),
        lambda name: (min(map(rank, league_ranks[name])), -sizes[name]),
    )
    sides = sides.with_columns(_renamed(pl.col("league"), leagues))
    same_matches = [(a, b, "date and line-ups") for a, b in duplicates.select("match_id", "match_id_other").rows()]
    same_clubs = [*_club_links(sides, duplicate_clubs), *same_clubs]
    mappings = {
        "league": leagues,
        "club": resolve(same_clubs, overrides_of(overrides, "club"), rank, one_per_feed=True),
        "player": resolve(
            same_players,
            overrides_of(overrides, "player"),
            lambda an_id: (an_id not in played, rank(an_id)),
            one_per_feed=True,
        ),
        "match": resolve(same_matches + [(a, b, "date, clubs and score") for a, b in checked.repeats], [], rank),
    }
    matches = corpus.matches.filter(~pl.col("match_id").is_in(list(mappings["match"]))).with_columns(
        _renamed(pl.col("league"), leagues), _renamed(pl.col("home_team_id", "away_team_id"), mappings["club"])
    )
    mappings["player"] = {an_id: same for an_id, same in mappings["player"].items() if same[0] in played}
    people, profiles = (_merged(rows, mappings["player"], played) for rows in (corpus.people, profiles))
    links = [(kind, an_id, *same) for kind, mapping in mappings.items() for an_id, same in sorted(mapping.items())]
    found = (
        frames["matches"]
        .select("match_id", "league", "season", listed_in="source_file", is_reused=pl.col("match_id").is_duplicated())
        .join(checked.findings, on="match_id")
        .filter(~pl.col("is_reused") | (pl.col("listed_in") == pl.col("source_file")))
        .unique()
        .sort(pl.all())
    )
    matches, all_links = (
        MATCHES.conform(_with_one_name_per_club(matches)),
        pl.DataFrame(links, LINKS.schema, orient="row"),
    )
    unrated = MATCHES.concat([frames["waiting_matches"], frames["unsound_results"]])
    return {
        "matches": matches,
        "unrated_matches": link_unrated(
            unrated, matches, same_as(all_links, "league"), same_as(all_links, "club"), rank
        ),
        "transfers": link_transfers(transfers, all_links, alike, set(sides["team_id"]), played),
        "rejected_matches": REJECTED_MATCHES.concat([frames["rejected_matches"], found.filter(outcome=REJECTED)]),
        "match_findings": MATCH_FINDINGS.concat([frames["match_findings"], found])
        .join(matches, on="match_id", how="semi")
        .sort("league", "season", pl.exclude("league", "season")),
        "namesakes": checked.namesakes,
        "link_notes": LINK_NOTES.from_rows({"note": note} for note in notes),
        "people": people,
        "profiles": profiles,
        "links": all_links,
    }


def linked_corpus(read: Callable[[str], pl.DataFrame], linked: Frames) -> Corpus:
    """`read` gives a stint table. `keeper_id` stays the feed's own, so that a league-season's xG needs no links."""
    same = same_as(linked["links"], "player")

    def renamed(name: str) -> pl.DataFrame:
        rows = under_own_ids(read(name), linked["namesakes"])
        return rows.with_columns(PLAYER_COLUMNS.as_expr().replace(same)) if same else rows

    corpus = Corpus.gathered(linked["matches"], linked["people"], renamed)
    return replace(corpus, appearances=with_usual_roles(corpus.appearances, linked["profiles"]))


def _renamed(column: pl.Expr, mapping: dict[str, tuple[str, str]]) -> pl.Expr:
    return column.replace({an_id: best for an_id, (best, _) in mapping.items()}) if mapping else column


def _league_links(sides: pl.DataFrame, duplicate_clubs: pl.DataFrame) -> Iterator[Link]:
    """Names that differ in their letters, as Italy's `Serie A` and Brazil's `Série A` do, need a club in common."""
    for a, b in duplicate_clubs.select("league", "league_other").unique().sort(pl.all()).iter_rows():
        yield a, b, "the same matches"
    alike = defaultdict(list)
    for name, teams in sides.group_by("league").agg(pl.col("team").unique()).sort("league").rows():
        alike[league_key(name) or name].append((name, set(map(fold, teams))))
    for leagues in alike.values():
        for (a, ours), (b, theirs) in combinations(leagues, 2):
            if ours & theirs or _unusual_letters(a) == _unusual_letters(b):
                yield a, b, "name"


def _unusual_letters(name: str) -> list[str]:
    return [letter for letter in name.casefold() if letter.isalpha() and not letter.isascii()]


def _club_links(sides: pl.DataFrame, duplicate_clubs: pl.DataFrame) -> Iterator[Link]:
    votes = duplicate_clubs.group_by("team_id", "team_id_other").len()
    for a, b, _ in votes.sort("len", "team_id", "team_id_other", descending=True).iter_rows():
        yield a, b, "the same matches"
    namesakes: dict[tuple[str, str], set[str]] = {}
    for league, name, team_id in sides.select("league", "team", "team_id").unique().sort(pl.all()).iter_rows():
        namesakes.setdefault((league, fold(name) or name), set()).add(team_id)
    for ids in namesakes.values():
        yield from ((a, b, "name and league") for a, b in combinations(sorted(ids), 2))


def _with_one_name_per_club(matches: pl.DataFrame) -> pl.DataFrame:
    """The name that the club's own feed gave it first, which later matches then cannot change."""
    named = pl.concat(
        matches.select("date", "match_id", team_id=f"{side}_team_id", name=f"{side}_team") for side in SIDES
    )
    is_foreign = FEED.ne(feed_in("team_id"))
    is_as_in_id = pl.col("team_id").str.ends_with(":" + pl.col("name"))
    names = dict(
        named.sort(is_foreign, ~is_as_in_id, "date", "name")
        .unique("team_id", keep="first")
        .select("team_id", "name")
        .rows()
    )
    return matches.with_columns(
        pl.col(f"{side}_team_id").replace_strict(names, return_dtype=pl.String).alias(f"{side}_team") for side in SIDES
    )


def _merged(people: pl.DataFrame, same: dict[str, tuple[str, str]], played: set[str]) -> pl.DataFrame:
    """Of those who played, with each fact from the preferred feed that has it."""
    ordered = people.sort(pl.col("player_id").is_in(list(same)), "player_id", maintain_order=True)
    renamed = ordered.with_columns(_renamed(pl.col("player_id"), same))
    return first_known(renamed.filter(pl.col("player_id").is_in(played)))
