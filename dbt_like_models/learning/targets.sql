-- What the sampled examples then sold, where that is anything. One row per series_id and period.
-- The history is far longer than the sample, so it is narrowed here, once.

with sampled as (select distinct series_id, period from {{ ref('panel.examples') }} where is_training)

select history.series_id, history.period, history.units
from {{ ref('panel.neutral_history') }} as history
inner join sampled on {{ same(['series_id', 'period'], 'history', 'sampled') }}
