-- The given players' raw goal difference, with and without them.
SELECT
    season, team, league, round(minutes)::INTEGER AS minutes, plus_minus, on_per_90, off_per_90, net_per_90, player_id
FROM basic_plus_minus
WHERE player_id IN (SELECT unnest($players::TEXT[]))
ORDER BY player_id, season DESC, minutes DESC, league, team
