-- The same weekday of the last week, or the same week or month of the last year.
-- materialized: view

{{ same_period_mean(ref('panel.history'), seasons=1) }}
