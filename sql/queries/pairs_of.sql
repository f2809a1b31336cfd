-- Team-mates together: those of the given players, or each pair of the given clubs once.
SELECT
    coalesce(player.name, pairs.player_id) AS name, coalesce(partner.name, partner_id) AS partner,
    round(minutes)::INTEGER AS minutes, overlap, is_inseparable,
    synergy, synergy - 1.96 * std_error AS low, synergy + 1.96 * std_error AS high,
    pairs.player_id, partner_id, pairs.team_id
FROM pairs
JOIN players AS player USING (player_id)
JOIN players AS partner ON partner.player_id = partner_id
WHERE pairs.player_id IN (SELECT unnest($players::TEXT[]))
    OR (pairs.team_id IN (SELECT unnest($clubs::TEXT[])) AND pairs.player_id < partner_id)
ORDER BY synergy DESC, pairs.player_id, partner_id
