-- The best of each year.
SELECT year, rank, coalesce(name, player_id) AS name, best.team, score, round(minutes)::INTEGER AS minutes, player_id
FROM players_of_the_year AS best JOIN players USING (player_id)
WHERE rank <= $places
ORDER BY year DESC, rank
