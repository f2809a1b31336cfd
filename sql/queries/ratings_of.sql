-- The given players' rating in every model.
SELECT
    coalesce(name, player_id) AS name, team, position, ratings.* EXCLUDE (player_id),
    rating - 1.96 * std_error AS low, rating + 1.96 * std_error AS high, player_id, team_id, role
FROM ratings JOIN players USING (player_id)
WHERE player_id IN (SELECT unnest($players::TEXT[]))
ORDER BY player_id, model
