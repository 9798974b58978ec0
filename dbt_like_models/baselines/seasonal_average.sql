-- The mean of the same weekday in the last eight weeks, or of the same week or month in the last three years.
-- materialized: view

{{ same_period_mean(seasons=8 if grain == 'day' else 3) }}
