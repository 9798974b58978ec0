-- The mean of the same weekday in the last eight weeks, or of the same week or month in the last three years.
-- tags: neutral
-- materialized: view

{{ same_period_mean(ref('panel.neutral_history'), seasons=8 if grain == 'day' else 3) }}
