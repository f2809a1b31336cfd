-- Each shot with its xG.
SELECT *
FROM new_placed_shots
SEMI JOIN these_matches USING (match_id)
LEFT JOIN new_shot_xg USING (match_id, shot)
ORDER BY match_id, shot
