-- Each style's sales by cycle, and over the windows that end with that cycle.
-- grain: style, cycle

{{ pooled_cycles(ref('panel.series'), ['style']) }}
