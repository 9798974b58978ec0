-- The means and variances at which quantiles are tabulated.
-- grain: size_bin, spread_bin

{{ quantile_grid() }}
