-- The given matches' shots, with the shooters' names.
SELECT match_id, minute, side, x, y, xg, is_goal, name
FROM shots LEFT JOIN players USING (player_id)
WHERE match_id IN (SELECT unnest($matches::TEXT[]))
ORDER BY match_id, shot
