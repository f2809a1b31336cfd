-- Each stint with its targets and the players on the pitch.
WITH on_pitch AS (
    SELECT match_id, side, player_id, unnest(generate_series(first_stint, last_stint)) AS stint
    FROM new_appearances
), sides AS (
    SELECT
        match_id,
        stint,
        list_sort(list(player_id) FILTER (side = 'home')) AS home_players,
        list_sort(list(player_id) FILTER (side = 'away')) AS away_players
    FROM on_pitch
    GROUP BY ALL
)
SELECT *
FROM new_stints
JOIN sides USING (match_id, stint)
LEFT JOIN new_stint_targets USING (match_id, stint)
ORDER BY match_id, stint
