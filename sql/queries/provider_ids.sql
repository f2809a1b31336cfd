-- Each player's name, and their id in every feed that has them.
WITH ids AS (
    SELECT player_id, player_id AS id FROM players
    UNION ALL
    SELECT same_as, id FROM links WHERE kind = 'player'
)
SELECT player_id, name, split_part(id, ':', 1) || '_id' AS feed, min(substr(id, strpos(id, ':') + 1)) AS id
FROM ids JOIN players USING (player_id)
GROUP BY ALL
ORDER BY feed
