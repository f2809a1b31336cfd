-- The given players' ratings over time, one column for each model.
SELECT
    rating_date,
    any_value(team) AS team,
    any_value(league) AS league,
    any_value(rating) FILTER (model = 'impact') AS impact,
    any_value(std_error) FILTER (model = 'impact') AS std_error,
    any_value(rating) FILTER (model = 'pm') AS pm,
    any_value(rating) FILTER (model = 'xgpm') AS xgpm,
    any_value(rating) FILTER (model = 'xppm') AS xppm,
    player_id
FROM rating_history
WHERE player_id IN (SELECT unnest($players::TEXT[]))
GROUP BY player_id, rating_date
ORDER BY player_id, rating_date
