-- The given players' raw goal difference, with and without them. A rate from a few minutes is left out.
SELECT
    season, team, league, round(minutes)::INTEGER AS minutes, plus_minus,
    if(minutes >= $few, on_per_90, NULL) AS on_per_90,
    if(least(minutes, minutes_off) >= $few, off_per_90, NULL) AS off_per_90,
    if(least(minutes, minutes_off) >= $few, net_per_90, NULL) AS net_per_90,
    player_id
FROM basic_plus_minus
WHERE player_id IN (SELECT unnest($players::TEXT[]))
ORDER BY player_id, season DESC, minutes DESC, league, team
