-- A warehouse of format 1, seen with the tables and columns that the questions have gained since.
CREATE TEMP VIEW models AS
FROM (VALUES ('impact', 'goals'), ('pm', 'goals'), ('xgpm', 'goals'), ('xppm', 'points')) AS known(model, unit)
SELECT *, model AS label, false AS is_baseline;
CREATE TEMP VIEW match_findings AS SELECT *, '' AS outcome FROM published.rejected_matches LIMIT 0;
CREATE TEMP VIEW league_gaps AS SELECT '' AS league, '' AS other_league, 0.0 AS std_error, false AS is_barely_connected LIMIT 0;
CREATE TEMP VIEW players AS SELECT *, NULL::TEXT AS role, NULL::DATE AS contract_end FROM published.players;
CREATE TEMP VIEW ratings AS SELECT *, NULL::DOUBLE AS from_opinion FROM published.ratings;
CREATE TEMP VIEW rating_history AS FROM published.rating_history UNION ALL BY NAME (FROM temp.ratings LIMIT 0);
CREATE TEMP VIEW clubs AS
SELECT *, 0::DOUBLE AS stays_behind, 0::DOUBLE AS level_error, 0::DOUBLE AS extra_goals, league AS known_from
FROM published.clubs;
CREATE TEMP VIEW feeds AS SELECT split_part(match_id, ':', 1) AS feed, max(date) AS last_date FROM matches GROUP BY 1;
