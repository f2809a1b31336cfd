-- The given players' ratings over time, in every model.
SELECT rating_date, team, team_id, league, model, rating, std_error, offence, defence, COLUMNS('^from_'), player_id
FROM rating_history
WHERE player_id IN (SELECT unnest($players::TEXT[]))
