-- Who started each club's latest match. A starter who was never named counts as new to the data.
SELECT
    clubs.team_id, player_id, appearances.position,
    coalesce(offence, newcomer_offence) AS offence, coalesce(defence, newcomer_defence) AS defence
FROM clubs
JOIN matches ON match_id = latest_match_id
JOIN appearances USING (match_id)
LEFT JOIN (FROM ratings WHERE model = 'impact') USING (player_id)
WHERE first_stint = 1 AND clubs.team_id = if(side = 'home', home_team_id, away_team_id)
ORDER BY clubs.team_id, player_id
