-- Whom a name can mean.
SELECT
    player_id AS id,
    coalesce(name, player_id) AS name,
    search_name,
    concat_ws(', ', position, team, 'born ' || year(birth_date)) AS about
FROM players
WHERE name IS NOT NULL OR player_id IN (SELECT player_id FROM ratings)
ORDER BY last_played DESC, player_id
