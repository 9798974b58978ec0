-- The backtest's and the live forecast's examples, each with the stored model that is to predict it.
-- materialized: view

select features.*, fits.fit_origin
from {{ ref('learning.features') }} as features
inner join {{ ref('panel.folds') }} as folds on features.origin = folds.origin
inner join {{ ref('learning.fits') }} as fits on folds.fit_origin = fits.fit_origin
where features.is_scored
