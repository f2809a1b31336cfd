-- The latest ratings that were made on or before a day, and the earliest that there are.
SELECT max(rating_date) FILTER (rating_date <= $day) AS latest, min(rating_date) AS earliest
FROM rating_history
WHERE model = $model
