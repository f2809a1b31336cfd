-- The given matches' goals, dismissals and substitutions, in order. Those made together are listed together.
WITH played AS (
    SELECT match_id, side, player_id, first_stint, last_stint, coalesce(name, 'an unnamed player') AS name
    FROM appearances LEFT JOIN players USING (player_id)
    WHERE match_id IN (SELECT unnest($matches::TEXT[]))
), entrants AS (
    SELECT match_id, side, first_stint AS stint, string_agg(name, ' and ' ORDER BY name) AS name
    FROM played WHERE first_stint > 1 GROUP BY ALL
), leavers AS (
    SELECT match_id, side, last_stint + 1 AS stint, string_agg(name, ' and ' ORDER BY name) AS name
    FROM played ANTI JOIN dismissals USING (match_id, player_id) GROUP BY ALL
), events AS (
    SELECT match_id, clock, minute, side, if(is_own_goal, 'Own goal', 'Goal') AS what, name
    FROM goals LEFT JOIN players USING (player_id)
    UNION ALL
    SELECT match_id, clock, minute, side, if(is_red_card, 'Red card', 'Off, not replaced'), name
    FROM dismissals LEFT JOIN players USING (player_id)
    UNION ALL
    SELECT match_id, start_clock, start_minute, side, 'Substitution', concat_ws(', for ', entrants.name, leavers.name)
    FROM entrants JOIN stints USING (match_id, stint) LEFT JOIN leavers USING (match_id, side, stint)
)
FROM events
WHERE match_id IN (SELECT unnest($matches::TEXT[]))
ORDER BY match_id, clock, what, name
