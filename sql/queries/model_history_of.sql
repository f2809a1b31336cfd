-- The given players' ratings over time, in one model.
SELECT player_id, rating_date, rating
FROM rating_history
WHERE model = $model AND player_id IN (SELECT unnest($players::TEXT[]))
