-- The given matches' stints.
SELECT match_id, start_clock, start_minute, end_clock, minutes, home_goals, away_goals, home_xg, away_xg, xp_change
FROM stints
WHERE match_id IN (SELECT unnest($matches::TEXT[]))
ORDER BY match_id, stint
