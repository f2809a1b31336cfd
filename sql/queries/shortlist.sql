-- Players by rating, today or on a date of the history. A filter that is NULL or empty lets everyone through.
WITH rated AS (
    SELECT ratings.*, team_id, team, league, (SELECT rating_date FROM fit) AS rating_date
    FROM ratings JOIN players USING (player_id)
    WHERE $as_of::DATE IS NULL
    UNION ALL BY NAME
    FROM rating_history WHERE rating_date = $as_of
), described AS (
    SELECT rated.*, coalesce(name, player_id) AS name, position, role,
        date_sub('year', birth_date, rating_date) AS age
    FROM rated JOIN players USING (player_id)
    WHERE model = $model
)
SELECT
    row_number() OVER (ORDER BY rating DESC, player_id) AS rank,
    name, team, league, position, age, round(minutes)::INTEGER AS minutes,
    rating, rating - 1.96 * std_error AS low, rating + 1.96 * std_error AS high, std_error,
    offence, defence, comparison_group, player_id, team_id, role
FROM described
WHERE round(minutes) >= $min_minutes
    AND ($leagues::TEXT[] = [] OR list_contains($leagues, league))
    AND ($clubs::TEXT[] = [] OR list_contains($clubs, team_id))
    AND ($positions::TEXT[] = [] OR list_contains($positions, position))
    AND ($min_age::INTEGER IS NULL OR age >= $min_age)
    AND ($max_age::INTEGER IS NULL OR age <= $max_age)
ORDER BY rank
