-- What the data can support.
SELECT
    (SELECT list(DISTINCT model ORDER BY model) FROM ratings) AS models,
    (SELECT count(birth_date) > 0 FROM players) AS has_ages,
    (SELECT count(DISTINCT comparison_group) FROM ratings) AS groups,
    -- 900 minutes, or less while nobody can have played three times that.
    (SELECT least(900, 90 * floor(max(minutes) / 270))::INTEGER FROM ratings) AS usual_minutes
