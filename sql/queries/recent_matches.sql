-- The matches behind today's ratings, latest first.
SELECT match_id, date, league, home_team, away_team, home_goals, away_goals, home_team_id, away_team_id
FROM matches, fit
WHERE date < rating_date AND date >= rating_date - $days::INTEGER
ORDER BY date DESC, league, match_id
