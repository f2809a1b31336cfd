-- Each league's present clubs, and the length of its season.
-- A season that has just begun has not shown all its clubs, so they are the latest to play, as many as a season holds.
WITH sides AS (
    SELECT league, season, date, unnest([home_team_id, away_team_id]) AS team_id
    FROM matches, fit
    WHERE kind = 'league' AND date < rating_date
), seasons AS (
    SELECT league, count(*) AS clubs, median(played) AS played
    FROM (SELECT league, season, team_id, count(*) AS played, max(date) AS last_date FROM sides GROUP BY ALL)
    GROUP BY league, season
    QUALIFY row_number() OVER (PARTITION BY league ORDER BY max(last_date) DESC, season DESC) <= 2
), sizes AS (
    -- Up to 24 clubs that have begun to meet again are taken to meet twice.
    SELECT league, max(clubs) AS clubs,
        max(greatest(played, if(clubs <= 24 AND played >= clubs, 2 * (clubs - 1), 0)))::INTEGER AS season_length
    FROM seasons GROUP BY league
), latest AS (
    SELECT league, team_id, row_number() OVER (PARTITION BY league ORDER BY max(date) DESC, team_id) AS recency
    FROM sides GROUP BY league, team_id
)
SELECT league, team_id, season_length
FROM latest JOIN sizes USING (league) SEMI JOIN club_levels USING (league, team_id)
WHERE recency <= clubs
ORDER BY league, team_id
