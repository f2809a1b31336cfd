-- What the data can support.
SELECT
    (SELECT list(DISTINCT model ORDER BY model) FROM ratings) AS models,
    (SELECT count(birth_date) > 0 FROM players) AS has_ages,
    EXISTS (FROM players WHERE role != 'GK') AS has_roles,
    EXISTS (FROM players WHERE contract_end IS NOT NULL) AS has_contracts,
    EXISTS (FROM player_values) AS has_values,
    EXISTS (FROM fifa_ratings) AS has_fifa_ratings,
    EXISTS (FROM odds) AS has_odds,
    EXISTS (FROM shots) AS has_shots,
    (SELECT count(DISTINCT comparison_group) FROM ratings) AS groups,
    -- 900 minutes, or less while nobody can have played three times that.
    (SELECT least(900, 90 * floor(max(minutes) / 270))::INTEGER FROM ratings) AS usual_minutes
