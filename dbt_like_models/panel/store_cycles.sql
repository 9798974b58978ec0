-- Each store's sales by cycle, and over the windows that end with that cycle.
-- grain: store, cycle

{{ pooled_cycles(ref('panel.series'), ['store']) }}
