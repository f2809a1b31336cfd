-- The given matches' win probabilities.
SELECT match_id, clock, p_home, p_draw
FROM win_probabilities
WHERE match_id IN (SELECT unnest($matches::TEXT[]))
ORDER BY match_id, moment
