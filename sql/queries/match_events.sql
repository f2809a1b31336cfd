-- The given matches' goals, dismissals and substitutes, in order.
WITH events AS (
    SELECT match_id, clock, side, if(is_own_goal, 'Own goal', 'Goal') AS what, player_id FROM goals
    UNION ALL
    SELECT match_id, clock, side, if(is_red_card, 'Red card', 'Off, not replaced'), player_id FROM dismissals
    UNION ALL
    SELECT appearances.match_id, start_clock, side, 'On', player_id
    FROM appearances JOIN stints ON stints.match_id = appearances.match_id AND stint = first_stint
    WHERE first_stint > 1
)
SELECT match_id, clock, side, what, name
FROM events LEFT JOIN players USING (player_id)
WHERE match_id IN (SELECT unnest($matches::TEXT[]))
ORDER BY match_id, clock, what, name
