-- A warehouse of format 1, seen with the tables and columns that the questions have gained since.
CREATE TEMP VIEW models AS
FROM (VALUES ('impact', 'goals'), ('pm', 'goals'), ('xgpm', 'goals'), ('xppm', 'points')) AS known(model, unit)
SELECT *, model AS label, false AS is_baseline;
CREATE TEMP VIEW match_findings AS SELECT *, '' AS outcome FROM published.rejected_matches LIMIT 0;
CREATE TEMP VIEW league_gaps AS SELECT '' AS league, '' AS other_league, 0::DOUBLE AS std_error, false AS is_barely_connected LIMIT 0;
CREATE TEMP VIEW players AS
SELECT *, NULL::TEXT AS role, NULL::DATE AS contract_end, last_played >= (SELECT rating_date FROM fit) - 300 AS is_active
FROM published.players;
CREATE TEMP VIEW projections AS
SELECT '' AS player_id, 0 AS years_ahead, 0::DOUBLE AS rating, 0::DOUBLE AS std_error, 0::DOUBLE AS p_playing LIMIT 0;
CREATE TEMP VIEW player_values AS
SELECT '' AS player_id, 0::DOUBLE AS value_eur, 0::DOUBLE AS usual_value_eur, '' AS verdict LIMIT 0;
CREATE TEMP VIEW fifa_ratings AS SELECT '' AS player_id LIMIT 0;
CREATE TEMP VIEW ratings AS SELECT *, NULL::DOUBLE AS from_opinion FROM published.ratings;
CREATE TEMP VIEW rating_history AS FROM published.rating_history UNION ALL BY NAME (FROM temp.ratings LIMIT 0);
CREATE TEMP VIEW clubs AS
SELECT *, 0::DOUBLE AS stays_behind, 0::DOUBLE AS level_error, 0::DOUBLE AS extra_goals, league AS known_from
FROM published.clubs;
CREATE TEMP VIEW feeds AS SELECT split_part(match_id, ':', 1) AS feed, max(date) AS last_date FROM matches GROUP BY 1;
CREATE TEMP VIEW expected_lineups AS
SELECT clubs.team_id, player_id, position, 1.0::DOUBLE AS p_next, p_next AS p_later, false AS is_suspended, rating
FROM published.clubs
JOIN matches ON match_id = latest_match_id
JOIN appearances USING (match_id)
JOIN (FROM published.ratings WHERE model = 'impact') USING (player_id)
WHERE first_stint = 1 AND clubs.team_id = if(side = 'home', home_team_id, away_team_id);
CREATE TEMP VIEW club_levels AS
SELECT *, newcomer_offence + newcomer_defence AS newcomer, false AS is_promoted,
    coalesce(total, 0) + (11 - coalesce(named, 0)) * newcomer AS strength, strength AS strength_next
FROM temp.clubs
LEFT JOIN (SELECT team_id, sum(rating) AS total, count(*) AS named FROM expected_lineups GROUP BY ALL) USING (team_id);
CREATE TEMP VIEW fixture_forecasts AS SELECT *, false AS is_next_for_home, false AS is_next_for_away FROM matches LIMIT 0;
CREATE TEMP VIEW season_formats AS SELECT league, season, false AS is_simulated, '' AS note FROM matches LIMIT 0;
