-- Who may start for the given clubs, with their names.
SELECT expected_lineups.*, coalesce(name, player_id) AS name, role
FROM expected_lineups JOIN players USING (player_id)
WHERE expected_lineups.team_id IN (SELECT unnest($clubs::TEXT[]))
ORDER BY expected_lineups.team_id, p_later DESC, player_id
