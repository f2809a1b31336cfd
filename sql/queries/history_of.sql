-- The given players' impact over time.
SELECT rating_date, team, team_id, league, rating, std_error, offence, defence, COLUMNS('^from_'), player_id
FROM rating_history
WHERE model = 'impact' AND player_id IN (SELECT unnest($players::TEXT[]))
