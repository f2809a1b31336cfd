-- Of the matches that count: a league-season also holds those that another feed delivered better.
SELECT *
FROM new_win_probabilities
SEMI JOIN new_matches USING (match_id)
ORDER BY match_id, moment
