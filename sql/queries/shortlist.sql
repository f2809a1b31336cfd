-- Every player with a rating, today or on a date of the history, as then known.
WITH rated AS (
    SELECT ratings.*, team_id, team, league, (SELECT rating_date FROM fit) AS rating_date,
        last_played, is_active, contract_end, value_eur, usual_value_eur, verdict
    FROM ratings JOIN players USING (player_id) LEFT JOIN player_values USING (player_id)
    WHERE $as_of::DATE IS NULL
    UNION ALL BY NAME
    FROM rating_history JOIN (
        SELECT player_id, max(date) AS last_played
        FROM appearances JOIN matches USING (match_id) WHERE date < $as_of GROUP BY ALL
    ) USING (player_id)
    WHERE rating_date = $as_of
)
SELECT
    coalesce(name, player_id) AS name, rated.team, rated.league, position,
    date_sub('year', birth_date, rating_date) AS age, round(minutes)::INTEGER AS minutes,
    rating, rating - 1.96 * std_error AS low, rating + 1.96 * std_error AS high, std_error,
    offence, defence, comparison_group, player_id, rated.team_id, role,
    rated.last_played, rated.is_active, rated.contract_end, value_eur, usual_value_eur, verdict
FROM rated JOIN players USING (player_id)
WHERE model = $model
ORDER BY rating DESC, player_id
