-- Each shot with its xG.
SELECT *
FROM new_placed_shots
LEFT JOIN new_shot_xg USING (match_id, shot)
ORDER BY match_id, shot
