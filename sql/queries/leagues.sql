-- Leagues by strength, within each group that can be compared.
SELECT
    league, strength, strength - 1.96 * std_error AS low, strength + 1.96 * std_error AS high, std_error,
    11 * strength AS per_team, scaled, best_rank, worst_rank, comparison_group
FROM league_strengths
WHERE model = $model
ORDER BY comparison_group, strength DESC, league
