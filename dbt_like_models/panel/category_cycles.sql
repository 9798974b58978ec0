-- Each category's sales by cycle, and over the windows that end with that cycle.
-- grain: category, cycle

{{ pooled_cycles(ref('panel.series'), ['category']) }}
